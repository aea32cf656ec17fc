package repo

import (
	"context"
	"os"
	"path/filepath"
)

// WouldExclude reports whether an exclude pattern would keep a file of the checkout out of commits.
// It would not if the file is tracked, or if a .gitignore asks for it.
func (r Repo) WouldExclude(ctx context.Context, pattern, path string) (bool, error) {
	dir, err := os.MkdirTemp("", "sinaris-exclude-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	patterns := filepath.Join(dir, "exclude")
	if err := os.WriteFile(patterns, []byte(pattern+"\n"), 0o600); err != nil {
		return false, err
	}
	_, notIgnored := r.Run(ctx, Call{
		Options: []string{"--no-literal-pathspecs", "-c", "core.excludesFile=" + patterns},
		Args:    []string{"check-ignore", "--quiet", "./" + r.prefix + path},
	})
	return notIgnored == nil, nil
}
