// Package planfiles reads and writes a checkout's plan documents, and knows which published revisions it has held.
package planfiles

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// Checkout is the root of a working tree.
type Checkout string

func (c Checkout) locate(file string) string {
	return filepath.Join(string(c), filepath.FromSlash(file))
}

// ReadNamed returns the document in a file that a user has named, from the working folder or else from the root.
// A file outside the checkout goes by its name alone.
func (c Checkout) ReadNamed(kind document.Kind, name string) (document.Files, error) {
	location, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(location); err != nil && filepath.IsLocal(name) {
		location = c.locate(name)
	}
	if _, err := os.Stat(location); errors.Is(err, fs.ErrNotExist) {
		return nil, domain.Errorf(domain.NotFound, "there is no file %s", name).Next("look in %s, or start one with `%s new`", kind.Folder(), kind.Commands())
	}
	file, err := filepath.Rel(string(c), location)
	if err != nil || !filepath.IsLocal(file) {
		file = filepath.Base(location)
	}
	content, err := readFile(os.Open, location, file)
	if err != nil {
		return nil, err
	}
	return document.Files{{Path: filepath.ToSlash(file), Content: content}}.Clean()
}

// ReadGuide returns every file of the guide.
func (c Checkout) ReadGuide() (document.Files, error) {
	paths, err := c.List(document.GuideKind)
	if err != nil {
		return nil, err
	}
	return c.read(paths)
}

func (c Checkout) read(paths []string) (document.Files, error) {
	if err := domain.CheckCount("files", len(paths), domain.MaxGuideFiles); err != nil {
		return nil, err
	}
	// No one has named these files, so a link among them must not lead out of the checkout.
	root, err := os.OpenRoot(string(c))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files := make(document.Files, len(paths))
	for i, file := range paths {
		content, err := readFile(root.Open, file, file)
		if err != nil {
			return nil, err
		}
		files[i] = document.File{Path: file, Content: content}
	}
	return files.Clean()
}

// List returns the paths of the Markdown files in a kind's folder.
func (c Checkout) List(kind document.Kind) (paths []string, err error) {
	entries, err := os.ReadDir(c.locate(kind.Folder()))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		// Editors keep lock files and backups under names that start with a dot.
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && strings.EqualFold(path.Ext(name), ".md") {
			paths = append(paths, path.Join(kind.Folder(), name))
		}
	}
	return paths, err
}

func readFile(open func(string) (*os.File, error), location, name string) (content string, err error) {
	file, err := open(location)
	if err == nil {
		defer file.Close()
		content, err = decode(file)
	}
	switch {
	case err != nil:
		return "", domain.Errorf(domain.Invalid, "%s cannot be read: %s", name, err).Next("put a Markdown file there, and no folder or link to elsewhere")
	case len(content) > domain.MaxDocumentBytes:
		return "", document.TooLarge(name)
	}
	return content, nil
}

// decode reads text up to one byte past the limit of a document.
func decode(source io.Reader) (string, error) {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), domain.MaxDocumentBytes+1))
	return string(content), err
}

// Create writes a new file, and fails with [fs.ErrExist] if there is one at its path.
func (c Checkout) Create(file document.File) error {
	// The path comes from the Hub, so it is kept inside the checkout.
	root, err := os.OpenRoot(string(c))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
		return err
	}
	created, err := root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = created.WriteString(file.Content)
	return errors.Join(err, created.Close())
}
