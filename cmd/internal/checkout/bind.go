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
)

const newFileHeader = "# Commit this file, so that every clone finds the same Sinaris workspace.\n"

// Bind makes the checkout's file name a workspace and, unless it is "", a hosted server.
// The file's other lines are kept. It returns the file's path.
func (c Checkout) Bind(workspace uuid.UUID, server string) (string, error) {
	path := configIn(c.Root)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		content = []byte(newFileHeader)
	} else if err != nil {
		return "", err
	}

	lines := strings.Split(strings.TrimRight(strings.TrimPrefix(string(content), "\ufeff"), "\r\n"), "\n")
	lines = withKey(lines, "workspace", workspace.String())
	if server != "" {
		lines = withKey(lines, "server", server)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil { //nolint:gosec // It belongs to the repository.
		return "", err
	}
	return path, renameio.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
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
