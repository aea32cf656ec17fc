package patch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// pendingName is where a file is written before it takes its place. It is always the same, so that one left by a kill is found.
const pendingName = ".sinaris-pending"

// CopyOnto makes a scratch copy of a checkout in a new folder, with the patch in it. It returns the copy's root.
func (p Patch) CopyOnto(ctx context.Context, place repo.Repo, folder string) (string, error) {
	scratch, err := place.CopyTo(ctx, folder)
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(scratch.Root())
	if err != nil {
		return "", err
	}
	defer root.Close()
	return scratch.Root(), p.write(root)
}

// write leaves each file either as it was or as it should be, on disk.
func (p Patch) write(root *os.Root) error {
	for _, change := range p {
		act := change.put
		if change.After == nil {
			act = change.remove
		}
		if err := act(root); err != nil {
			return err
		}
	}
	return nil
}

func (c Change) pending() string {
	return path.Join(path.Dir(c.Path), pendingName)
}

func (c Change) put(root *os.Root) error {
	if err := root.MkdirAll(path.Dir(c.Path), 0o777); err != nil {
		return err
	}
	_ = root.Remove(c.pending()) // There is seldom one.
	file, err := root.OpenFile(c.pending(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(c.After.Content); err != nil {
		return err
	}
	if err := file.Chmod(c.After.Mode); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	if err := root.Rename(c.pending(), c.Path); err != nil {
		return err
	}
	return syncFolder(root, path.Dir(c.Path))
}

func (c Change) remove(root *os.Root) error {
	if err := root.Remove(c.Path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return syncFolder(root, path.Dir(c.Path))
}

// cleanUp removes what a change that has been taken out may have left: a file half written, and folders that were made for it.
func (c Change) cleanUp(root *os.Root) {
	_ = root.Remove(c.pending()) // There is seldom one.
	for folder := path.Dir(c.Path); c.NewFolder != "" && strings.HasPrefix(folder+"/", c.NewFolder+"/"); folder = path.Dir(folder) {
		if info, err := root.Lstat(folder); err == nil && info.IsDir() {
			_ = root.Remove(folder) // It fails for one that is in use.
		}
	}
}

func syncFolder(root *os.Root, name string) error {
	folder, err := root.Open(name)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
