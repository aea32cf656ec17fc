package importer

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/domain"
)

// maxPartBytes bounds a line of JSON, and a Markdown file.
const maxPartBytes = 16 << 20

func decoded(input io.Reader) io.Reader {
	return transform.NewReader(input, unicode.BOMOverride(transform.Nop))
}

func isFolder(path ...string) bool {
	info, err := os.Stat(filepath.Join(path...))
	return err == nil && info.IsDir()
}

func tooLarge(name string, limit int) error {
	return domain.Errorf(domain.TooLarge, "%s is over the limit of %d MiB", name, limit>>20).
		Next("split it, and import each part; nothing was stored").With(domain.Details{Limit: limit})
}

func unreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return domain.Errorf(domain.NotFound, "%s", err).Next("check the path")
	}
	return domain.Errorf(domain.Invalid, "%s", err).Next("check the path and its permissions; nothing was stored")
}

// parseFile reads a backlog that is one file: path, or if that is a folder, the first of some in it.
func parseFile(path string, inFolder []string, whenMissing string, progress Progress, parse func(io.Reader) (Backlog, error)) (Backlog, error) {
	candidates := []string{path}
	if isFolder(path) {
		candidates = domain.Map(inFolder, func(name string) string { return filepath.Join(path, name) })
	}
	for _, candidate := range candidates {
		info, err := os.Stat(candidate)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err == nil && info.Size() > domain.MaxImportBytes {
			return Backlog{}, tooLarge(candidate, domain.MaxImportBytes)
		}
		file, err := os.Open(candidate)
		if err != nil {
			return Backlog{}, unreadable(err)
		}
		defer file.Close()
		return parse(&watched{input: file, name: candidate, advance: progress(info.Size())})
	}
	return Backlog{}, domain.Errorf(domain.NotFound, "there is no file %s", strings.Join(candidates, " or ")).Next("%s", whenMissing)
}

// watched keeps to the limit even for a pipe, which has no size.
type watched struct {
	input   io.Reader
	name    string
	advance func(int)
	total   int
}

func (w *watched) Read(buffer []byte) (int, error) {
	n, err := w.input.Read(buffer)
	if w.advance(n); w.total+n > domain.MaxImportBytes {
		return 0, tooLarge(w.name, domain.MaxImportBytes)
	}
	w.total += n
	return n, err
}

// tree reads a backlog that is a folder of Markdown.
type tree struct {
	Backlog
	files fs.FS
	// only, if set, is the file or folder that was asked for.
	only  string
	total int64
}

// parseTree follows no link out of the folder, which could bring any file of the user's to a Hub.
func parseTree(folder, only string, parse func(*tree) error) (Backlog, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return Backlog{}, unreadable(err)
	}
	defer root.Close()
	t := &tree{files: root.FS(), only: only}
	err = parse(t)
	return t.Backlog, err
}

func (t *tree) isWanted(name string) bool {
	return t.only == "" || strings.HasPrefix(name+"/", t.only+"/")
}

// list returns a folder's entries in byte order, and none if there is no such folder.
func (t *tree) list(folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(t.files, folder)
	if _, isNoLink := fs.ReadLink(t.files, strings.Split(folder, "/")[0]); err != nil && isNoLink == nil {
		t.warn("%s is behind a link that leads elsewhere; left out", folder)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(err)
	}
	return entries, nil
}

// find returns the path of a folder's file by its name in any case, or "".
func (t *tree) find(folder, name string) (found string) {
	entries, _ := fs.ReadDir(t.files, folder) // A loose file has none.
	for _, entry := range entries {
		if entry.Name() == name || (found == "" && strings.EqualFold(entry.Name(), name)) {
			found = path.Join(folder, entry.Name())
		}
	}
	return found
}

// read returns a file's text with plain line ends. With no name, that is "".
func (t *tree) read(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	info, err := fs.Stat(t.files, name)
	if err != nil || !info.Mode().IsRegular() {
		t.warn("%s is no plain file, or is a link that leads elsewhere; left out", name)
		return "", nil //nolint:nilerr // The rest is imported.
	}
	if t.total += info.Size(); info.Size() > maxPartBytes {
		return "", tooLarge(name, maxPartBytes)
	} else if t.total > domain.MaxImportBytes {
		return "", tooLarge("the backlog", domain.MaxImportBytes)
	}
	content, err := fs.ReadFile(t.files, name)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		return "", unreadable(err)
	}
	if text := string(content); !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", domain.Errorf(domain.Invalid, "%s is not UTF-8 text", name).Next("save it as UTF-8, and import again; nothing was stored")
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n"), nil
}

// locate returns the absolute path of something that exists.
func locate(typed string) (string, error) {
	if _, err := os.Stat(typed); err != nil {
		return "", unreadable(err)
	}
	return filepath.Abs(typed)
}
