package checkout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/google/uuid"
	"github.com/pelletier/go-toml/v2"

	"github.com/sinaris/sinaris/domain"
)

const newFileHeader = "# Commit this file, so that every clone finds the same Sinaris workspace.\n"

// Bind makes the checkout's file name a workspace and, unless it is "", a hosted server. It returns the file's path.
func (c Checkout) Bind(workspace uuid.UUID, server string) (string, error) {
	path, err := c.Set("workspace", workspace.String())
	if err != nil || server == "" {
		return path, err
	}
	return c.Set("server", server)
}

// Set gives a key of the checkout's file a value, and keeps the file's other lines. It returns the file's path.
func (c Checkout) Set(key, value string) (string, error) {
	path := configIn(c.Root)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && c.ConfigFile != "" {
		content, err = os.ReadFile(c.ConfigFile) // A worktree has used another's so far, and its own is about to hide that.
	}
	if errors.Is(err, fs.ErrNotExist) {
		content = []byte(newFileHeader)
	} else if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimRight(strings.TrimPrefix(string(content), "\ufeff"), "\r\n"), "\n")
	edited := []byte(strings.Join(withKey(lines, key, value), "\n") + "\n")
	var read map[string]any
	if toml.Unmarshal(edited, &read) != nil || read[key] != value {
		return "", domain.Errorf(domain.Invalid, "%s in %s could not be set: its value is on several lines, or the new one has control characters", key, path).
			Next("edit the file by hand, and run `sinaris init`")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil { //nolint:gosec // It belongs to the repository.
		return "", err
	}
	return path, renameio.WriteFile(path, edited, 0o644)
}

// withKey sets a top-level key, which in TOML must stand before the first table.
func withKey(lines []string, key, value string) []string {
	assignment := fmt.Sprintf("%s = %q", key, value)
	for i, line := range lines {
		name, _, _ := strings.Cut(line, "=")
		switch name = strings.Trim(name, " \t\"'"); {
		case name == key:
			return slices.Replace(lines, i, i+1, assignment)
		case strings.HasPrefix(name, "["):
			return slices.Insert(lines, i, assignment)
		}
	}
	return append(lines, assignment)
}
