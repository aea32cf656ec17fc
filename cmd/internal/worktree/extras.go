package worktree

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// Extras are what a working tree has, and a clean copy of it that has been set up would lack. Paths are from the tree's top.
type Extras struct {
	// Ignored and Caches are files, and folders that stand for all in them or are empty. Only a tool writes to a cache.
	Ignored, Caches []string
	// Hidden are changes that git has been told not to see, and InSubmodules those that are not committed in one.
	Hidden, InSubmodules []string
}

// ExtrasOf looks at any working tree. In a task's, what the set-up has made is no extra.
func ExtrasOf(ctx context.Context, r repo.Repo) (Extras, error) {
	top := repo.Resolved(r.Top())
	s, err := surveyOf(ctx, r.At(top, ""))
	if err != nil {
		return Extras{}, err
	}
	var m made
	if own := slotAround(top); own.top() == top {
		m = own.made()
	}
	folders, err := untrackedFolders(ctx, Tree{Repo: r.At(top, "")}, m.Files)
	if err != nil {
		return Extras{}, err
	}
	empty := slices.DeleteFunc(folders, func(folder string) bool {
		return !isEmpty(filepath.Join(top, folder)) || slices.Contains(m.Folders, folder)
	})
	l, err := leftoversAmong(top, s.ignored, m.Files)
	ignored := slices.DeleteFunc(slices.Concat(l.unknown, s.repositories), isLocal)
	for _, folder := range empty {
		if !slices.ContainsFunc(slices.Concat(ignored, l.built), func(name string) bool { return holds(name, folder) }) && !isLocal(folder) {
			ignored = append(ignored, folder)
		}
	}
	extras := Extras{Ignored: ignored, Hidden: s.hidden, InSubmodules: s.inSubmodules}
	for _, name := range slices.DeleteFunc(l.built, isLocal) {
		// A virtualenv is tagged as a cache, and holds what the project depends on.
		if exists(filepath.Join(top, name, "pyvenv.cfg")) {
			extras.Ignored = append(extras.Ignored, name)
		} else {
			extras.Caches = append(extras.Caches, name)
		}
	}
	return extras, err
}

func isEmpty(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && len(entries) == 0
}

// FilesBelow returns the files and empty folders at or below some paths of a tree, but for the paths that hold too much to copy.
func FilesBelow(top string, names []string) (files []string) {
	const mostFiles, mostBytes = 300_000, 2 << 30
	for _, name := range names {
		var own []string
		var size int64
		err := walk(top, []string{name}, func(file string, info fs.FileInfo) error {
			if !info.IsDir() || isEmpty(filepath.Join(top, file)) {
				own, size = append(own, file), size+info.Size()
			}
			if len(files)+len(own) > mostFiles || size > mostBytes {
				return fs.ErrInvalid
			}
			return nil
		})
		if err == nil {
			files = append(files, own...)
		}
	}
	return files
}
