package repo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

// CommitsChanging returns the newest commits of HEAD, or of a merge under way, that changed any of some paths.
func (r Repo) CommitsChanging(ctx context.Context, paths []string, limit int) ([]string, error) {
	args := []string{"log", "--format=%H", "--no-show-signature", "--full-history", "-n", strconv.Itoa(limit), "--ignore-missing", "HEAD", "MERGE_HEAD", "--"}
	for _, path := range paths {
		args = append(args, r.prefix+path)
	}
	commits, err := r.Git(ctx, args...)
	return strings.Fields(commits), err
}

// ReadVersions hands visit each of the paths as it is in the first commit, then in the second, and so on, until visit returns false.
// A file that a commit lacks is empty. visit need not read a file to its end.
func (r Repo) ReadVersions(ctx context.Context, commits, paths []string, visit func(path string, content io.Reader) bool) error {
	var wanted strings.Builder
	for _, commit := range commits {
		for _, path := range paths {
			fmt.Fprintf(&wanted, "%s:./%s\n", commit, r.prefix+path)
		}
	}
	command := r.command(Call{Args: []string{"cat-file", "--batch=%(objectsize)"}})
	command.Stdin = strings.NewReader(wanted.String())
	return process.Stream(ctx, command, func(output io.Reader) error {
		objects := bufio.NewReader(output)
		for range commits {
			for _, path := range paths {
				wantsMore, err := visitObject(objects, func(content io.Reader) bool { return visit(path, content) })
				if err != nil || !wantsMore {
					return err
				}
			}
		}
		return nil
	})
}

// visitObject reads one answer of `git cat-file --batch`, and returns what visit says of it.
func visitObject(objects *bufio.Reader, visit func(content io.Reader) bool) (bool, error) {
	header, err := objects.ReadString('\n')
	if errors.Is(err, io.EOF) {
		return false, io.ErrUnexpectedEOF
	}
	if err != nil {
		return false, err
	}
	if strings.HasSuffix(header, " missing\n") {
		return visit(strings.NewReader("")), nil
	}
	size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
	if err != nil {
		return false, err
	}
	content := io.LimitReader(objects, size)
	if !visit(content) {
		return false, nil
	}
	// A line end follows each object.
	_, err = io.Copy(io.Discard, io.MultiReader(content, io.LimitReader(objects, 1)))
	return true, err
}
