package worktree

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

// readJSON leaves target as it is if the file is absent or damaged. Each file that it reads can be done without.
func readJSON(path string, target any) {
	content, _ := os.ReadFile(path)
	_ = json.Unmarshal(content, target)
}

// writeJSON replaces a file in one step. It is not synced, since each can be done without.
func writeJSON(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft := path + "." + rand.Text()
	defer os.Remove(draft)
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// move makes the folder that is to hold the new path, which must not exist, and works between disks too.
func move(ctx context.Context, from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	err := os.Rename(from, to)
	if errors.Is(err, syscall.EXDEV) {
		return process.Run(context.WithoutCancel(ctx), process.Command{Program: "mv", Args: []string{from, to}})
	}
	return err
}

// removeAll also removes folders that are closed to writing, as Go's module cache is.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) //nolint:gosec // It is a folder, and the removal reports what stays.
		}
		return nil
	})
	return os.RemoveAll(path)
}

// stamp changes when a file does.
type stamp struct {
	Size int64 `json:"size,omitempty"`
	Time int64 `json:"time,omitempty"`
}

// stampOf gives every folder the zero value, since a folder's time changes with what is in it.
func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{}
	}
	return stamp{Size: info.Size(), Time: info.ModTime().UnixNano()}
}
