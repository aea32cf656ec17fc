package checkout

import (
	"os"
	"path/filepath"
)

// Local is a working tree's folder for what is never committed. It has git ignore it.
type Local string

// LocalOf returns the folder of the checkout at root.
func LocalOf(root string) Local {
	return Local(filepath.Join(root, ".sinaris", "local"))
}

// Path returns where a file of the folder is, given its name with slashes.
func (l Local) Path(name string) string {
	return filepath.Join(string(l), filepath.FromSlash(name))
}

// Prepare makes the folders that a file needs, and returns its path.
func (l Local) Prepare(name string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(l.Path(name)), 0o755); err != nil { //nolint:gosec // It belongs to the repository.
		return "", err
	}
	if ignore := l.Path(".gitignore"); !exists(ignore) {
		return l.Path(name), os.WriteFile(ignore, []byte("*\n"), 0o600)
	}
	return l.Path(name), nil
}

// Write replaces a file. It is not synced, since each can be made again or done without.
func (l Local) Write(name string, content []byte) error {
	if _, err := l.Prepare(name); err != nil {
		return err
	}
	// A link that someone has committed here must not lead the write elsewhere.
	root, err := os.OpenRoot(string(l))
	if err != nil {
		return err
	}
	defer root.Close()
	return root.WriteFile(name, content, 0o600)
}
