package repo

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/domain"
)

// Files returns the paths that git tracks or would add, in order. One that is ignored is left out, even if it is tracked.
func (r Repo) Files(ctx context.Context) ([]string, error) {
	var listed, ignored string
	var both errgroup.Group
	both.Go(func() (err error) {
		listed, err = r.Git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", r.scope())
		return err
	})
	both.Go(func() (err error) {
		ignored, err = r.Git(ctx, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard", "--", r.scope())
		return err
	})
	if err := both.Wait(); err != nil {
		return nil, err
	}
	unwanted := r.sortedPaths(ignored)
	return slices.DeleteFunc(r.sortedPaths(listed), func(path string) bool {
		_, isIgnored := slices.BinarySearch(unwanted, path)
		return isIgnored
	}), nil
}

func (r Repo) sortedPaths(output string) []string {
	paths := Records(output)
	for i, path := range paths {
		paths[i] = strings.TrimPrefix(path, r.prefix)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Commit is what one commit said and touched.
type Commit struct {
	ID, Subject, Body string
	Files             []string
}

// Tip returns the id of the commit that is checked out, or "" if there is none yet.
func (r Repo) Tip(ctx context.Context) string {
	id, _ := r.Git(ctx, "rev-parse", "--quiet", "--verify", "HEAD^{commit}")
	return id
}

// Ancestry returns the ids of the latest commits that lead to one, newest first and without merges.
func (r Repo) Ancestry(ctx context.Context, tip string, most int) ([]string, error) {
	ids, err := r.Git(ctx, "rev-list", "--no-merges", "--max-count="+strconv.Itoa(most), tip, "--")
	return strings.Fields(ids), err
}

// Commits reads some commits, in no order. One that touches nothing in the checkout has no files.
func (r Repo) Commits(ctx context.Context, ids []string) (commits []Commit, err error) {
	// A message can hold no NUL, and no path is empty, so two NULs in a row part the commits.
	const format = "--format=%x00%H %s%n%b"
	for batch := range slices.Chunk(ids, 1000) {
		options := []string{"log", "--no-walk", "--no-show-signature", "--no-renames", "--name-only", "-z", "--relative=" + r.prefix, format}
		log, err := r.Git(ctx, slices.Concat(options, batch, []string{"--"})...)
		if err != nil {
			return nil, err
		}
		for entry := range strings.SplitSeq(strings.TrimPrefix(log, "\x00"), "\x00\x00") {
			var commit Commit
			message, files, _ := strings.Cut(entry, "\x00")
			commit.ID, message, _ = strings.Cut(message, " ")
			commit.Subject, commit.Body, _ = strings.Cut(message, "\n")
			commit.Files = Records(strings.TrimPrefix(files, "\n"))
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

// Resolve returns the id of the commit that a branch, tag or other revision names.
func (r Repo) Resolve(ctx context.Context, revision string) (string, error) {
	id, err := r.Git(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", domain.Errorf(domain.NotFound, "git knows no commit %.100q", revision).Next("name a tag, a branch or a commit")
	}
	return id, nil
}

// LastTag returns the nearest tag that leads to what is checked out, or "".
func (r Repo) LastTag(ctx context.Context) string {
	tag, _ := r.Git(ctx, "describe", "--tags", "--abbrev=0")
	return tag
}

// Log returns a line for each of the latest commits that touch a path, and do not lead to the commit since. Either may be empty.
func (r Repo) Log(ctx context.Context, since, path string, most int) (string, error) {
	args := []string{"log", "--no-merges", "--no-show-signature", "--format=%h %as %s", "--max-count=" + strconv.Itoa(most), "HEAD"}
	if since != "" {
		args = append(args, "^"+since)
	}
	return r.Git(ctx, append(args, "--", cmp.Or(r.prefix+path, "."))...)
}

// Fetch clones the latest commit of a repository into a new folder.
func Fetch(ctx context.Context, address, folder string) error {
	_, err := Repo{top: "."}.Git(ctx, "clone", "--quiet", "--depth=1", "--template=", "--", address, folder)
	return err
}
