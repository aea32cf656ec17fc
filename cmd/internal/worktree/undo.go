package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// undo is a way back from a fast-forward that stops halfway, as on a full disk, where git leaves what it has written.
// It holds a hard link to each file that is to change. Git replaces a file and never writes into one, and a link needs no room to be moved back.
type undo struct {
	folder string
	// saved gives the link of each file, by the file's whole path.
	saved map[string]string
	// folders and absent are the paths that were folders, and those at which there was nothing.
	folders, absent []string
}

func prepareUndo(ctx context.Context, checkout repo.Repo, changes []change) (u undo, err error) {
	defer func() {
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
			err = repo.DiskFull(checkout.Top(), "nothing was landed")
		}
	}()
	u.saved = map[string]string{}
	if u.folder, err = os.MkdirTemp(checkout.GitFolder(), "sinaris-undo-"); err != nil {
		return u, err
	}
	files := domain.Map(changes, func(c change) string { return filepath.Join(checkout.Top(), c.path) })
	for _, file := range append(files, filepath.Join(repo.Resolved(checkout.GitFolder()), "index")) {
		if err := u.save(ctx, file); err != nil {
			u.discard()
			return u, err
		}
	}
	return u, nil
}

// entryAt returns what is at a path, or nil. It follows no link on the way, as git does not.
func entryAt(file string) fs.FileInfo {
	info, err := os.Lstat(file)
	if err != nil || repo.Resolved(filepath.Dir(file)) != filepath.Dir(file) {
		return nil
	}
	return info
}

func (u *undo) save(ctx context.Context, file string) error {
	switch info := entryAt(file); {
	case info == nil:
		u.absent = append(u.absent, file)
		return nil
	case info.IsDir():
		u.folders = append(u.folders, file)
		return nil
	case u.saved[file] != "":
		return nil
	}
	saved := filepath.Join(u.folder, strconv.Itoa(len(u.saved)))
	u.saved[file] = saved
	if unix.Linkat(unix.AT_FDCWD, file, unix.AT_FDCWD, saved, 0) == nil {
		return nil
	}
	// The disk has no hard links, or git's folder is on another.
	return process.Run(ctx, process.Command{Program: "cp", Args: []string{"-pP", file, saved}})
}

// restore removes what git has added, which makes room, and then puts back each file that git has replaced.
func (u undo) restore(ctx context.Context) error {
	for _, file := range slices.Backward(slices.Sorted(slices.Values(u.absent))) {
		if entryAt(file) != nil {
			_ = os.Remove(file) // A folder with someone else's file in it stays.
		}
	}
	var failures []error
	for _, folder := range u.folders {
		if now := entryAt(folder); now != nil && !now.IsDir() {
			failures = append(failures, os.Remove(folder))
		}
	}
	for file, saved := range u.saved {
		now := entryAt(file)
		if then, err := os.Lstat(saved); err == nil && now != nil && stampOf(now) == stampOf(then) && now.Mode() == then.Mode() {
			continue
		}
		if now != nil && now.IsDir() {
			failures = append(failures, os.Remove(file))
		}
		failures = append(failures, os.MkdirAll(filepath.Dir(file), 0o755), move(ctx, saved, file)) //nolint:gosec // It belongs to the repository.
	}
	return errors.Join(failures...)
}

func (u undo) discard() {
	_ = os.RemoveAll(u.folder) // Links that stay take no room until their files change.
}
