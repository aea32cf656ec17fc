package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

const (
	byteOrderMark = "\ufeff"
	mostLinks     = 40
)

// tree is a checkout's files with edits that have not been written yet. Paths that lead to one file share its edits.
type tree struct {
	root  string
	files map[string]*file
}

// file holds its text with Unix line ends and no BOM, and puts both back when it is written.
type file struct {
	// path is from the root, with every link followed.
	path           string
	text, original string
	existed        bool
	isRemoved      bool
	hasBOM, isCRLF bool
}

func newTree(root string) *tree {
	if target, err := filepath.EvalSymlinks(root); err == nil {
		root = target
	}
	return &tree{root: root, files: map[string]*file{}}
}

func (t *tree) has(path string) bool {
	_, err := os.Lstat(filepath.Join(t.root, path))
	return err == nil
}

// firstOf returns the first file that exists, or else the last.
func (t *tree) firstOf(paths ...string) string {
	for _, path := range paths {
		if t.has(path) {
			return path
		}
	}
	return paths[len(paths)-1]
}

// resolve follows links as far as they go, even to a file that does not exist yet.
func resolve(path string, linksLeft int) string {
	if path == filepath.Dir(path) || linksLeft == 0 {
		return path
	}
	path = filepath.Join(resolve(filepath.Dir(path), linksLeft), filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	return resolve(target, linksLeft-1)
}

// read never returns a nil file.
func (t *tree) read(path string) (*file, error) {
	target, err := filepath.Rel(t.root, resolve(filepath.Join(t.root, path), mostLinks))
	if first, _, _ := strings.Cut(target, "/"); err != nil || !filepath.IsLocal(target) || strings.EqualFold(first, ".git") {
		return &file{}, errors.New("it leads out of the checkout")
	}
	if known, isKnown := t.files[target]; isKnown {
		return known, nil
	}
	content, err := os.ReadFile(filepath.Join(t.root, target))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &file{}, err
	}
	if strings.ContainsRune(string(content), 0) {
		return &file{}, errors.New("it is not UTF-8 text")
	}
	f := &file{path: target, existed: err == nil}
	f.text, f.hasBOM = strings.CutPrefix(string(content), byteOrderMark)
	if lineEnds := strings.Count(f.text, "\n"); lineEnds > 0 && strings.Count(f.text, "\r\n") == lineEnds {
		f.text, f.isCRLF = strings.ReplaceAll(f.text, "\r\n", "\n"), true
	}
	f.original, t.files[target] = f.text, f
	return f, nil
}

func (f *file) isChanged() bool {
	return f.text != f.original || (f.isRemoved && f.existed)
}

func (t *tree) save(f *file) error {
	location := filepath.Join(t.root, f.path)
	if f.isRemoved {
		err := os.Remove(location)
		// Removing a folder fails once it has anything else in it.
		for dir := filepath.Dir(location); dir != t.root && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return err
	}
	text := f.text
	if f.isCRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.hasBOM {
		text = byteOrderMark + text
	}
	if err := os.MkdirAll(filepath.Dir(location), 0o755); err != nil { //nolint:gosec // It belongs to the repository.
		return err
	}
	return renameio.WriteFile(location, []byte(text), 0o644)
}
