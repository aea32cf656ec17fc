package config

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Machine returns the id by which a Hub knows this home's sessions and runners to be in one place, and makes it at first use.
// A host's name would not do: it is neither unique nor lasting.
func (h Home) Machine() (string, error) {
	// A link is made whole in one step, and only if there is none, so processes that start together agree.
	path := filepath.Join(h.Data, "machine")
	id, err := os.Readlink(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return id, err
	}
	if err := h.MakeData(); err != nil {
		return "", err
	}
	if err := os.Symlink(rand.Text(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return os.Readlink(path)
}
