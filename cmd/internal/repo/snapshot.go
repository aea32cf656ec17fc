package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sinaris/sinaris/domain"
)

// largestCarried is the size of the largest uncommitted file that a snapshot stores.
const largestCarried = 256 << 20

// Snapshot is all that git would carry of a working tree, committed or not.
type Snapshot struct {
	// Tree is its id. Nothing refers to it, so git prunes it in time.
	Tree string
	// LeftOut are the uncommitted files that Tree lacks, from the working tree's top.
	LeftOut []string
}

// Snapshot stores the whole working tree's content. It leaves out a tool's cache that git has not been told to ignore,
// and a file that is very large, or that the base left out and that has not changed since.
func (r Repo) Snapshot(ctx context.Context, base State) (snapshot Snapshot, err error) {
	s, err := r.At(r.top, "").status(ctx)
	if err != nil {
		return snapshot, err
	}
	var carried []dirtyFile
	for _, f := range s.dirty {
		info, err := os.Lstat(filepath.Join(r.top, f.path))
		isLarge := err == nil && (info.Size() > largestCarried || base.Large[r.fromRoot(f.path)] == largeStamp(info))
		if isLarge || (f.mode == "" && IsInCache(r.top, f.path)) {
			snapshot.LeftOut = append(snapshot.LeftOut, f.path)
		} else {
			carried = append(carried, f)
		}
	}
	if len(carried) == 0 {
		snapshot.Tree, err = r.TreeOf(ctx, State{Commit: s.Commit})
		return snapshot, err
	}
	snapshot.Tree, err = r.storeTree(ctx, carried)
	return snapshot, err
}

// DirtyFiles returns those of the whole working tree that differ from its commit, from its top.
func (r Repo) DirtyFiles(ctx context.Context) ([]string, error) {
	s, err := r.At(r.top, "").status(ctx)
	return domain.Map(s.dirty, func(f dirtyFile) string { return f.path }), err
}

// IsInCache reports whether a path is in a folder that only a tool writes to: one with a well-known name, or tagged as a cache, as Cargo's target is.
func IsInCache(top, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		isCache := slices.Contains([]string{"__pycache__", ".next", ".nuxt", ".svelte-kit", ".turbo", ".vite", ".parcel-cache", ".nyc_output"}, path.Base(name))
		if isCache || strings.HasSuffix(name, "node_modules/.cache") || exists(filepath.Join(top, name, "CACHEDIR.TAG")) {
			return true
		}
	}
	return false
}

// largeStamp changes when a file that is too large to store does.
func largeStamp(info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// storeTree returns the id of the index's content with some files as they are now.
func (r Repo) storeTree(ctx context.Context, dirty []dirtyFile) (string, error) {
	return withIndex(func(index string) (string, error) {
		if err := r.copyIndex(index); err != nil {
			return "", err
		}
		if err := r.updateIndex(ctx, index, dirty); err != nil {
			return "", err
		}
		return r.Run(ctx, Call{Args: []string{"write-tree"}, index: index})
	})
}

// copyIndex keeps the index's time, by which git knows to look again at a file that was edited in the same instant.
func (r Repo) copyIndex(to string) error {
	info, err := os.Stat(r.indexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := copyFile(r.indexFile(), to, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

// ChangedAt returns when a file or its name last changed, which no program can set. It is zero for one that is absent.
// A folder changes with what is put in it, so for one this is when it was made, if the disk knows.
func ChangedAt(file string) time.Time {
	var stat unix.Stat_t
	if unix.Lstat(file, &stat) != nil {
		return time.Time{}
	}
	if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		if made, isKnown := madeAt(file); isKnown {
			return made
		}
	}
	return time.Unix(stat.Ctim.Unix())
}
