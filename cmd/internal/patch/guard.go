package patch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sinaris/sinaris/domain"
)

// mostFileBytes bounds a file that a patch touches, since the patch holds it whole.
const mostFileBytes = 8 << 20

// checkName refuses a path that leaves the checkout, is git's or ours, or could be mistaken for another.
func checkName(name string) error {
	// A file system may ignore case, invisible characters and a trailing dot.
	parts := domain.Map(strings.Split(strings.ToLower(name), "/"), func(part string) string { return strings.TrimRight(part, ". ") })
	isHidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) || r == '\\' }
	switch {
	case !fs.ValidPath(name) || name == "." || len(name) > domain.MaxPathBytes:
		return fmt.Errorf("%.200q is no path inside the checkout", name)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, isHidden):
		return fmt.Errorf("%.200q has a backslash, or a character that cannot be seen", name)
	case slices.Contains(parts, ".git"), slices.Contains(parts, "git~1"), slices.Contains(parts, pendingName),
		strings.HasPrefix(strings.Join(parts, "/")+"/", ".sinaris/local/"):
		return fmt.Errorf("%s belongs to git or to Sinaris", name)
	}
	return nil
}

// inspect returns a change that would leave a path as it is. It refuses all but a plain file, or none, under plain folders.
func inspect(root *os.Root, name string) (Change, error) {
	change, here := Change{Path: name}, ""
	if err := checkName(name); err != nil {
		return change, err
	}
	var info fs.FileInfo
	for part := range strings.SplitSeq(name, "/") {
		var err error
		here = path.Join(here, part)
		switch info, err = root.Lstat(here); {
		case errors.Is(err, fs.ErrNotExist) && here == name:
			return change, nil
		case errors.Is(err, fs.ErrNotExist):
			change.NewFolder = here
			return change, nil
		case err != nil:
			return change, err
		}
		if err := checkEntry(root, here, info, here == name); err != nil {
			return change, err
		}
	}
	content, err := root.ReadFile(name)
	change.Before = &File{Content: content, Mode: info.Mode().Perm()}
	change.After = change.Before
	return change, err
}

func checkEntry(root *os.Root, name string, info fs.FileInfo, isLast bool) error {
	switch _, noRepository := root.Lstat(name + "/.git"); {
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a link", name)
	case !isLast && !info.IsDir():
		return fmt.Errorf("%s is no folder", name)
	case !isLast && noRepository == nil:
		return fmt.Errorf("%s is another repository", name)
	case isLast && !info.Mode().IsRegular():
		return fmt.Errorf("%s is no plain file", name)
	case isLast && info.Size() > mostFileBytes:
		return fmt.Errorf("%s is over %d MiB", name, mostFileBytes>>20)
	}
	return nil
}
