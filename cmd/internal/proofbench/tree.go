package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// tree holds the content of each file, by its path.
type tree map[string]string

// edit writes or removes one file.
type edit struct {
	path, content string
	removes       bool
}

func (t tree) has(path string) bool {
	_, found := t[path]
	return found
}

func (t tree) paths() []string {
	return slices.Sorted(maps.Keys(t))
}

// editsTo returns what turns this tree into another, in the order of the paths.
func (t tree) editsTo(other tree) []edit {
	both := maps.Clone(t)
	maps.Copy(both, other)
	var edits []edit
	for _, path := range both.paths() {
		if t.has(path) != other.has(path) || t[path] != other[path] {
			edits = append(edits, edit{path: path, content: other[path], removes: !other.has(path)})
		}
	}
	return edits
}

// take makes one file as it is in another tree, which may lack it.
func (t tree) take(path string, from tree) {
	delete(t, path)
	if from.has(path) {
		t[path] = from[path]
	}
}

func (e edit) applyIn(folder string) error {
	path := filepath.Join(folder, e.path)
	if e.removes {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(e.content), 0o600)
}
