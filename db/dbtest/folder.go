package dbtest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sinaris/sinaris/db/postgres"
)

const folderPattern = "sinaris-tests-*"

// runFolder holds all the files of a run. The run keeps it locked, so one that can be locked was left by a run that was killed.
type runFolder struct {
	path string
	lock *os.File
}

func newRunFolder() (runFolder, error) {
	parent := os.TempDir()
	// A benchmark must pay for the disk, as a user does.
	if memory, isUsable := memoryFolder(); isUsable && !isBenchmarking() {
		parent = memory
	}
	removeAbandoned(parent)
	path, err := os.MkdirTemp(parent, folderPattern)
	if err != nil {
		return runFolder{}, err
	}
	// Under root, Postgres runs as another account, which must be able to pass through.
	if err := os.Chmod(path, 0o711); err != nil { //nolint:gosec // No one else can list it.
		return runFolder{}, err
	}
	return lockFolder(path)
}

func isBenchmarking() bool {
	return slices.ContainsFunc(os.Args, func(argument string) bool {
		name, _, _ := strings.Cut(argument, "=")
		return name == "-bench" || name == "-test.bench"
	})
}

func lockFolder(path string) (runFolder, error) {
	lock, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return runFolder{}, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return runFolder{}, errors.Join(err, lock.Close())
	}
	return runFolder{path: path, lock: lock}, nil
}

// removeAbandoned removes the folders of this user's runs that panicked or were killed.
func removeAbandoned(parent string) {
	paths, _ := filepath.Glob(filepath.Join(parent, folderPattern)) // The pattern is well formed.
	for _, path := range paths {
		info, err := os.Lstat(path)
		// A new folder may not have been locked yet.
		if err != nil || time.Since(info.ModTime()) < time.Minute || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
			continue
		}
		if folder, err := lockFolder(path); err == nil {
			_ = folder.remove() // The next run tries again.
		}
	}
}

// remove first stops every Postgres in the folder, since each has a socket outside it.
func (f runFolder) remove() error {
	defer f.lock.Close()
	var failures []error
	// The walk goes on past what it cannot read, which RemoveAll then reports.
	_ = filepath.WalkDir(f.path, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Base(path) == "postgres.log" {
			failures = append(failures, postgres.StopLeftover(context.Background(), filepath.Dir(path)))
		}
		return nil
	})
	return errors.Join(append(failures, os.RemoveAll(f.path))...)
}
