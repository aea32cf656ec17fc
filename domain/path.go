package domain

import (
	"io/fs"
	"path"
	"strings"
)

// CleanPath returns a path from a checkout's root as git writes it.
func CleanPath(field, typed string) (string, error) {
	if err := RequireText(field, typed, MaxPathBytes); err != nil {
		return "", err
	}
	clean := path.Clean(strings.TrimSpace(typed))
	if !fs.ValidPath(clean) || clean == "." {
		return "", Errorf(Invalid, "%q is not a path inside the checkout", typed).
			Next("write it from the checkout's root, such as src/main.go").With(Details{Field: field})
	}
	return clean, nil
}
