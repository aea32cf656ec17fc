package repo

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// CopyTo makes a repository in a new folder, with this one's history and its files as they are now, less what git ignores.
// The copy borrows objects and has no remote, so git commands in it change nothing here.
func (r Repo) CopyTo(ctx context.Context, folder string) (Repo, error) {
	clone := r.At(folder, r.prefix)
	if _, err := r.Git(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", "--template=", "--", r.top, folder); err != nil {
		return clone, err
	}
	_, err := clone.Git(ctx, "remote", "remove", "origin")
	if err == nil && clone.Tip(ctx) != "" {
		_, err = clone.Git(ctx, "read-tree", "HEAD")
	}
	if err != nil {
		return clone, err
	}
	if err := (copier{from: r.top, to: folder}).copyFiles(ctx, "."); err != nil {
		return clone, err
	}
	return clone, os.MkdirAll(clone.Root(), 0o700)
}

// CopyFiles copies some files of this working tree to the same places in another. What is there already stays.
func (r Repo) CopyFiles(ctx context.Context, top string, names []string) error {
	for _, name := range names {
		if err := (copier{from: r.top, to: top, keepsOutsideLinks: true}).copyEntry(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// copier copies files from the top of one repository to that of another.
type copier struct {
	from, to string
	// keepsOutsideLinks has a relative link that leads out of the repository lead to the same place from the copy.
	keepsOutsideLinks bool
}

// copyFiles copies those of the repository that is in a folder: the top itself, or a submodule.
func (c copier) copyFiles(ctx context.Context, folder string) error {
	listed, err := Repo{top: filepath.Join(c.from, folder)}.Git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for _, name := range (Repo{}).sortedPaths(listed) {
		if err := c.copyEntry(ctx, filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

// retarget keeps a link with an absolute path from leading back into the original, where a check would then write.
func (c copier) retarget(target string) string {
	top, _ := filepath.EvalSymlinks(c.from) // It has just been listed.
	for above := target; filepath.IsAbs(above) && above != "/"; above = filepath.Dir(above) {
		resolved, _ := filepath.EvalSymlinks(above) // What does not exist yet goes by the folder above it.
		if inside, err := filepath.Rel(top, resolved); err == nil && filepath.IsLocal(inside) {
			below, _ := filepath.Rel(above, target)
			return filepath.Join(c.to, inside, below)
		}
	}
	return target
}

func (c copier) copyEntry(ctx context.Context, name string) error {
	from, to := filepath.Join(c.from, name), filepath.Join(c.to, name)
	info, err := os.Lstat(from)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil // It is tracked, and deleted.
	}
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	switch {
	case exists(to): // A folder has become a link, through which a tracked file is still seen.
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		if c.keepsOutsideLinks && !filepath.IsAbs(target) && !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
			target = filepath.Join(filepath.Dir(from), target)
		}
		return os.Symlink(c.retarget(target), to)
	case info.IsDir() && exists(filepath.Join(from, ".git")):
		return c.copyFiles(ctx, name)
	case info.IsDir():
		return os.Mkdir(to, 0o700)
	case info.Mode().IsRegular():
		if err := copyFile(from, to, info.Mode().Perm()); err != nil {
			return err
		}
		return os.Chtimes(to, time.Time{}, info.ModTime()) // Otherwise make would take an old build for a new one.
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer target.Close()
	if _, err := io.Copy(target, source); err != nil {
		return err
	}
	return target.Close()
}
