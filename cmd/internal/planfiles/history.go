package planfiles

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/sinaris/sinaris/domain/plan/document"
)

// searchedCommits is how many of the commits that changed a document are looked at, newest first.
const searchedCommits = "1000"

// isInHistory reports whether some commit of HEAD, or of a merge under way, has the revision's content at its paths.
// With no git, or no repository, there is no history to find it in.
func (c Checkout) isInHistory(ctx context.Context, revision Revision) bool {
	log := []string{"log", "--format=%H", "--no-show-signature", "--full-history", "-n", searchedCommits, "--ignore-missing", "HEAD", "MERGE_HEAD", "--"}
	commits, err := c.git(ctx, append(log, revision.Paths...)...).Output()
	if err != nil {
		return false
	}
	var wanted strings.Builder
	for commit := range strings.FieldsSeq(string(commits)) {
		for _, file := range revision.Paths {
			fmt.Fprintf(&wanted, "%s:./%s\n", commit, file)
		}
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	reader := c.git(ctx, "cat-file", "--batch=%(objectsize)")
	reader.Stdin = strings.NewReader(wanted.String())
	objects, err := reader.StdoutPipe()
	if err != nil || reader.Start() != nil {
		return false
	}
	isFound := holds(bufio.NewReader(objects), revision)
	stop()
	_ = reader.Wait() // It may have been stopped, with more to say.
	return isFound
}

func (c Checkout) git(ctx context.Context, arguments ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "git", append([]string{"-C", string(c), "--literal-pathspecs"}, arguments...)...)
}

// holds reads one commit's files after another, until they are the revision.
func holds(objects *bufio.Reader, revision Revision) bool {
	for len(revision.Paths) > 0 {
		files := make(document.Files, len(revision.Paths))
		for i, file := range revision.Paths {
			content, err := nextObject(objects)
			if err != nil {
				return false
			}
			files[i] = document.File{Path: file, Content: content}
		}
		if files, err := files.Clean(); err == nil && files.Digest() == revision.Digest {
			return true
		}
	}
	return false
}

// nextObject reads one answer of `git cat-file --batch`. A missing file is empty.
func nextObject(objects *bufio.Reader) (string, error) {
	header, err := objects.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") {
		return "", err
	}
	var size int64
	if _, err := fmt.Sscan(header, &size); err != nil {
		return "", err
	}
	object := io.LimitReader(objects, size)
	content, err := decode(object)
	if err != nil {
		return "", err
	}
	// What is past the limit goes unread, and a line end follows each object.
	_, err = io.Copy(io.Discard, io.MultiReader(object, io.LimitReader(objects, 1)))
	return content, err
}
