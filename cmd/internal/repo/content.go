package repo

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task/paths"
)

// rereads is how often the content is read again because someone changed the index meanwhile.
const rereads = 5

// Content is the files of a checkout as they are now, each as git would store it. So it is the same before and after a commit.
type Content struct {
	Head
	// IsDirty says that a file which was asked for differs from the commit.
	IsDirty bool
	files   []file
}

type file struct {
	path, mode, object string
}

// Covering returns the rule for which files a task's globs stand for. With none, that is all but the plan's own.
func Covering(globs []string) func(file string) bool {
	if len(globs) == 0 {
		return func(file string) bool { return !strings.HasPrefix(file, ".sinaris/") }
	}
	return func(file string) bool { return paths.Cover(globs, file) }
}

// Matches reports whether a task's globs stand for any file.
func (c Content) Matches(globs []string) bool {
	covers := Covering(globs)
	return slices.ContainsFunc(c.files, func(f file) bool { return covers(f.path) })
}

// Fingerprint returns a digest of the files that a task's globs stand for.
// Globs that match no file, as after a typing error, stand for every file, since no edit would void a proof otherwise.
func (c Content) Fingerprint(globs []string) string {
	if !c.Matches(globs) {
		globs = nil
	}
	return c.Digest(Covering(globs))
}

// Digest returns a digest of the files that covers selects.
func (c Content) Digest(covers func(file string) bool) string {
	digest := sha256.New()
	buffered := bufio.NewWriter(digest)
	for _, f := range c.files {
		if covers(f.path) {
			_, _ = buffered.WriteString(f.mode + f.object + f.path + "\x00") // A hash takes every write.
		}
	}
	_ = buffered.Flush()
	return hex.EncodeToString(digest.Sum(nil))
}

// Fingerprint returns the present fingerprint of what a task's globs stand for.
func (r Repo) Fingerprint(ctx context.Context, globs []string) (string, error) {
	content, err := r.ContentFor(ctx, globs)
	if err != nil {
		return "", err
	}
	return content.Fingerprint(globs), nil
}

// ContentFor reads as much as the fingerprint of a task's globs needs.
func (r Repo) ContentFor(ctx context.Context, globs []string) (Content, error) {
	content, err := r.Content(ctx, Covering(globs))
	if err != nil || len(globs) == 0 || content.Matches(globs) {
		return content, err
	}
	return r.Content(ctx, Covering(nil))
}

// Content reads the files that covers selects, of those that git does not ignore. Only changed ones are opened.
func (r Repo) Content(ctx context.Context, covers func(file string) bool) (content Content, err error) {
	for range rereads {
		before, _ := os.Stat(r.indexFile()) // A new repository has none.
		content, err = r.readContent(ctx, covers)
		after, _ := os.Stat(r.indexFile())
		if (before == nil && after == nil) || (os.SameFile(before, after) && before.ModTime().Equal(after.ModTime())) {
			break
		}
	}
	return content, err
}

func (r Repo) readContent(ctx context.Context, covers func(file string) bool) (Content, error) {
	var indexed []file
	var reading errgroup.Group
	reading.Go(func() (err error) {
		indexed, err = r.listIndex(ctx, "")
		return err
	})
	s, err := r.status(ctx)
	var changed []file
	if err == nil {
		changed, err = r.hash(ctx, slices.DeleteFunc(slices.Clone(s.dirty), func(f dirtyFile) bool {
			return f.isStaged || f.mode == deletedMode || !covers(strings.TrimPrefix(f.path, r.prefix))
		}))
	}
	listingErr := reading.Wait()
	if err != nil {
		return Content{}, err
	}
	if listingErr != nil {
		return Content{}, listingErr
	}

	isOutdated := map[string]bool{}
	for _, f := range s.dirty {
		isOutdated[strings.TrimPrefix(f.path, r.prefix)] = !f.isStaged && f.mode != submoduleMode
	}
	files, err := r.withSubmodules(ctx, append(slices.DeleteFunc(indexed, func(f file) bool { return isOutdated[f.path] }), changed...), covers)
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	isDirty := slices.ContainsFunc(s.dirty, func(f dirtyFile) bool { return covers(strings.TrimPrefix(f.path, r.prefix)) })
	return Content{Head: s.Head, IsDirty: isDirty, files: slices.Compact(files)}, err
}

func (r Repo) listIndex(ctx context.Context, index string) ([]file, error) {
	output, err := r.Run(ctx, Call{Args: []string{"ls-files", "--stage", "-z", "--", r.scope()}, index: index})
	var files []file
	for record := range strings.SplitSeq(output, "\x00") {
		if entry, path, isEntry := strings.Cut(record, "\t"); isEntry {
			mode, rest, _ := strings.Cut(entry, " ")
			object, _, _ := strings.Cut(rest, " ")
			files = append(files, file{path: strings.TrimPrefix(path, r.prefix), mode: mode, object: object})
		}
	}
	return files, err
}

// hash has git name some files as it would on adding them, line ends and filters included, and store none.
func (r Repo) hash(ctx context.Context, dirty []dirtyFile) ([]file, error) {
	if len(dirty) == 0 {
		return nil, nil
	}
	modes := map[string]string{}
	for _, f := range dirty {
		modes[strings.TrimPrefix(f.path, r.prefix)] = f.mode
	}
	return withIndex(func(index string) ([]file, error) {
		// Git leaves a file's line ends alone if the index has it with CRLF, so it must see the entries that it would on adding.
		entries := make([]string, 0, len(dirty))
		for _, f := range dirty {
			if f.indexed != "" {
				entries = append(entries, f.indexed+"\t"+f.path)
			}
		}
		if len(entries) > 0 {
			if _, err := r.Run(ctx, Call{Args: []string{"update-index", "-z", "--index-info"}, index: index, Input: entries}); err != nil {
				return nil, err
			}
		}
		if err := r.updateIndex(ctx, index, dirty, "--info-only"); err != nil {
			return nil, err
		}
		files, err := r.listIndex(ctx, index)
		for i, f := range files {
			// Where the file system has no executable bit, only the real index knows it.
			files[i].mode = cmp.Or(modes[f.path], f.mode)
		}
		return files, err
	})
}

func (r Repo) updateIndex(ctx context.Context, index string, dirty []dirtyFile, options ...string) error {
	args := slices.Concat([]string{"update-index", "--add", "--remove", "--replace"}, options, []string{"-z", "--stdin"})
	_, err := r.Run(ctx, Call{Args: args, index: index, Input: domain.Map(dirty, func(f dirtyFile) string { return f.path })})
	return err
}

// withSubmodules puts the files of each submodule that is checked out in place of its commit.
func (r Repo) withSubmodules(ctx context.Context, files []file, covers func(file string) bool) ([]file, error) {
	all := make([]file, 0, len(files))
	for _, f := range files {
		if f.mode != submoduleMode {
			all = append(all, f)
			continue
		}
		submodule := r.At(filepath.Join(r.Root(), f.path), "")
		if _, err := os.Stat(filepath.Join(submodule.top, ".git")); err != nil {
			all = append(all, f)
			continue
		}
		content, err := submodule.Content(ctx, func(file string) bool { return covers(f.path + "/" + file) })
		if err != nil {
			return nil, err
		}
		for _, own := range content.files {
			all = append(all, file{path: f.path + "/" + own.path, mode: own.mode, object: own.object})
		}
	}
	return all, nil
}
