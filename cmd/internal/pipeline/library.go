package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/assets"
	"github.com/sinaris/sinaris/cmd/internal/specialist"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

const (
	// BuiltIn is the origin of what the binary has.
	BuiltIn = "built in"

	mostFileBytes = 64 << 10
)

// Entry is one file of a library. One that has a problem troubles only the runs that need it.
type Entry struct {
	Name string `json:"name"`
	// Origin is [BuiltIn], or the file's path.
	Origin  string `json:"origin"`
	Problem string `json:"problem,omitempty"`
	Text    string `json:"-"`
}

// Library is the pipelines and specialists that a checkout has. Of two with one name, the later added wins.
type Library struct {
	pipelines, specialists map[string]Entry
}

// NewLibrary returns the built-in ones.
func NewLibrary() Library {
	l := Library{pipelines: map[string]Entry{}, specialists: map[string]Entry{}}
	l.add(assets.Pipelines, func(string) string { return BuiltIn }, filesIn(assets.Pipelines))
	return l
}

// AddCheckout adds those in a checkout's .sinaris folder.
func (l Library) AddCheckout(root string) {
	folder := filepath.Join(root, ".sinaris")
	l.add(os.DirFS(folder), func(file string) string { return ".sinaris/" + file }, filesIn(os.DirFS(folder)))
}

// AddFiles adds some files of a folder: a specialist for each .md, and a pipeline for each .toml.
func (l Library) AddFiles(folder string, files []string) {
	l.add(os.DirFS(folder), func(file string) string { return filepath.Join(folder, file) }, files)
}

func filesIn(folder fs.FS) []string {
	pipelines, _ := fs.Glob(folder, "pipelines/[^.]*.[tT][oO][mM][lL]") // Only a malformed pattern fails.
	specialists, _ := fs.Glob(folder, "specialists/[^.]*.[mM][dD]")
	return append(pipelines, specialists...)
}

// NameOf returns the name of what a file defines.
func NameOf(file string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

func (l Library) add(folder fs.FS, originOf func(file string) string, files []string) {
	for _, file := range files {
		entry := Entry{Name: NameOf(file), Origin: originOf(file)}
		var err error
		if entry.Text, err = readEntry(folder, file); err != nil {
			entry.Problem = err.Error()
		}
		if strings.EqualFold(path.Ext(file), ".md") {
			l.specialists[entry.Name] = entry
		} else {
			l.pipelines[entry.Name] = entry
		}
	}
}

// readEntry follows no link, which could have any file of the user's sent to a model.
func readEntry(folder fs.FS, file string) (string, error) {
	if name := NameOf(file); !record.IsName(name) || name == record.Checker {
		return "", errors.New("its name must be of letters, digits and hyphens, start with a letter, and not be " + record.Checker)
	}
	for part := file; part != "."; part = path.Dir(part) {
		if _, err := fs.ReadLink(folder, part); err == nil {
			return "", errors.New(part + " is a link")
		}
	}
	info, err := fs.Stat(folder, file)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > mostFileBytes {
		return "", fmt.Errorf("it is no plain file of up to %d KiB", mostFileBytes>>10)
	}
	content, err := fs.ReadFile(folder, file)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	return string(content), err
}

func find(entries map[string]Entry, noun, name string) (Entry, error) {
	entry, exists := entries[strings.ToLower(name)]
	if !exists {
		return entry, domain.Errorf(domain.NotFound, "there is no %s %.100q", noun, name).
			Next("use %s; or add a file to .sinaris/%ss", strings.Join(slices.Sorted(maps.Keys(entries)), ", "), noun)
	}
	if entry.Problem != "" {
		return entry, entry.refuse(errors.New(entry.Problem))
	}
	return entry, nil
}

// refuse says that a fault is this file's, and keeps its code and its hint.
func (e Entry) refuse(fault error) error {
	refusal := domain.Errorf(domain.Invalid, "%s cannot be used: %s", e.Origin, fault).Next("mend it, or delete it")
	if cause, isCoded := errors.AsType[*domain.Error](fault); isCoded {
		refusal.Hint = cause.Hint
		if cause.Code != domain.NotFound {
			refusal.Code = cause.Code
		}
	}
	return refusal
}

// Entries returns the files that go by a name: a pipeline's, a specialist's, or both.
func (l Library) Entries(name string) (pipeline, specialist Entry) {
	return l.pipelines[name], l.specialists[name]
}

// Specialist returns one by its name.
func (l Library) Specialist(name string) (s specialist.Specialist, err error) {
	entry, err := find(l.specialists, "specialist", name)
	if err != nil {
		return s, err
	}
	if s, err = specialist.Parse(entry.Name, entry.Text); err != nil {
		return s, entry.refuse(err)
	}
	return s, nil
}

// SpecialistItem is a specialist as it is listed.
type SpecialistItem struct {
	specialist.Specialist
	Origin  string `json:"origin"`
	Problem string `json:"problem,omitempty"`
}

// Specialists returns them all, by name.
func (l Library) Specialists() []SpecialistItem {
	return domain.Map(slices.Sorted(maps.Keys(l.specialists)), func(name string) SpecialistItem {
		s, err := l.Specialist(name)
		s.Name = name
		return SpecialistItem{s, l.specialists[name].Origin, problemOf(err)}
	})
}

// Pipelines returns them all, by name.
func (l Library) Pipelines() []Definition {
	return domain.Map(slices.Sorted(maps.Keys(l.pipelines)), func(name string) Definition {
		d, err := l.Pipeline(name)
		d.Entry = l.pipelines[name]
		d.Problem = problemOf(err)
		return d
	})
}

func problemOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
