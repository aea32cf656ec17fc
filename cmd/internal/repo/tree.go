package repo

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

// largestRead is the size of the largest file whose text a [Tree] gives.
const largestRead = 32 << 20

// Entry is a file or a submodule as git stores it. The zero value is one that is absent.
type Entry struct {
	Mode, Object string
}

// IsLink reports whether it is a symbolic link, whose text is its target.
func (e Entry) IsLink() bool {
	return e.Mode == "120000"
}

// Tree is some content as git stores it. Its paths are from the working tree's top, whatever the checkout's root.
type Tree struct {
	ID      string
	Entries map[string]Entry
	repo    Repo
	texts   map[string]string
}

// ReadTree lists a tree, by its id.
func (r Repo) ReadTree(ctx context.Context, id string) (Tree, error) {
	output, err := r.Git(ctx, "ls-tree", "-r", "-z", "--full-tree", id)
	tree := Tree{ID: id, Entries: map[string]Entry{}, repo: r, texts: map[string]string{}}
	for _, record := range Records(output) {
		about, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		tree.Entries[path] = Entry{Mode: fields[0], Object: fields[2]}
	}
	return tree, err
}

// Has reports whether there is a file at a path.
func (t Tree) Has(path string) bool {
	return t.Entries[path] != Entry{}
}

// ChangedFrom returns the paths at which it differs from another, in order.
func (t Tree) ChangedFrom(other Tree) (paths []string) {
	for path, entry := range t.Entries {
		if other.Entries[path] != entry {
			paths = append(paths, path)
		}
	}
	for path := range other.Entries {
		if !t.Has(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Text returns that of a file. It is empty for one that is absent or very large, and for a submodule.
func (t Tree) Text(ctx context.Context, path string) (string, error) {
	err := t.Load(ctx, []string{path})
	return t.texts[t.Entries[path].Object], err
}

// Load reads some files with one run of git, so that [Tree.Text] needs none for them.
func (t Tree) Load(ctx context.Context, paths []string) error {
	var wanted []string
	for _, path := range paths {
		if _, isLoaded := t.texts[t.Entries[path].Object]; t.Has(path) && !isLoaded && t.Entries[path].Mode != submoduleMode {
			wanted = append(wanted, t.Entries[path].Object)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	command := t.repo.command(Call{Args: []string{"cat-file", "--batch"}, Text: strings.Join(wanted, "\n") + "\n"})
	return process.Stream(ctx, command, func(output io.Reader) error {
		buffered := bufio.NewReader(output)
		for _, object := range wanted {
			text, err := readObject(buffered)
			if err != nil {
				return fmt.Errorf("git could not read the object %s: %w", object, err)
			}
			t.texts[object] = text
		}
		return nil
	})
}

func readObject(batch *bufio.Reader) (string, error) {
	header, err := batch.ReadString('\n')
	if err != nil {
		return "", err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndex(header, " ")+1:]))
	if err != nil {
		return "", err
	}
	if size > largestRead {
		_, err := batch.Discard(size + 1)
		return "", err
	}
	text := make([]byte, size+1)
	_, err = io.ReadFull(batch, text)
	return string(text[:size]), err
}

// FilesWith returns the files that have some text as a whole word.
func (t Tree) FilesWith(ctx context.Context, word string) []string {
	output, _ := t.repo.Git(ctx, "grep", "-z", "--files-with-matches", "--fixed-strings", "--word-regexp", "-I", "-e", word, t.ID) // It fails if none has.
	files := Records(output)
	for i, file := range files {
		files[i] = strings.TrimPrefix(file, t.ID+":")
	}
	return files
}

// With returns a tree in which some paths have other entries, and stores it.
func (t Tree) With(ctx context.Context, entries map[string]Entry) (Tree, error) {
	edited := Tree{ID: t.ID, Entries: maps.Clone(t.Entries), repo: t.repo, texts: t.texts}
	var removals, additions []string
	for path, entry := range entries {
		switch entry {
		case t.Entries[path]:
		case Entry{}:
			delete(edited.Entries, path)
			removals = append(removals, "0 "+t.Entries[path].Object+"\t"+path)
		default:
			edited.Entries[path] = entry
			additions = append(additions, entry.Mode+" "+entry.Object+"\t"+path)
		}
	}
	if len(removals)+len(additions) == 0 {
		return t, nil
	}
	var err error
	edited.ID, err = withIndex(func(index string) (string, error) {
		if _, err := t.repo.Run(ctx, Call{Args: []string{"read-tree", "--no-sparse-checkout", t.ID}, index: index}); err != nil {
			return "", err
		}
		update := Call{Args: []string{"update-index", "--replace", "-z", "--index-info"}, index: index, Input: slices.Concat(removals, additions)}
		if _, err := t.repo.Run(ctx, update); err != nil {
			return "", err
		}
		return t.repo.Run(ctx, Call{Args: []string{"write-tree"}, index: index})
	})
	return edited, err
}

// Store returns the entry for a file with some text, and the mode of another entry.
func (r Repo) Store(ctx context.Context, text string, like Entry) (Entry, error) {
	object, err := r.Run(ctx, Call{Args: []string{"hash-object", "-w", "--no-filters", "--stdin"}, Text: text})
	return Entry{Mode: cmp.Or(like.Mode, "100644"), Object: object}, err
}

// CommitOf returns a commit that has a tree: the one that is checked out, or else a child of that on no branch.
func (r Repo) CommitOf(ctx context.Context, tree string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Content to run checks on", tree}
	// There is none before the first commit.
	if output, err := r.Git(ctx, "rev-parse", "HEAD", "HEAD^{tree}"); err == nil {
		tip, own, _ := strings.Cut(output, "\n")
		if own == tree {
			return tip, nil
		}
		args = append(args, "-p", tip)
	}
	return r.Run(ctx, Call{Options: []string{"-c", "user.name=Sinaris", "-c", "user.email=sinaris@localhost"}, Args: args})
}
