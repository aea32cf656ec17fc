package install

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const (
	sandboxTable = "sandbox_workspace_write"
	rootsKey     = "writable_roots"
)

// writableRoot edits one folder among those that Codex's sandbox may write in, and leaves every other byte of its settings as it was.
//
// TOML can spell that list in many ways, and no library edits it in place. So each edit that might do is tried,
// and the first is taken after which the file says the same as before, but for that folder.
type writableRoot string

// codexSettings is what a config.toml says.
type codexSettings struct {
	roots []string
	rest  map[string]any
}

func parseCodexSettings(text string) (codexSettings, error) {
	var known struct {
		Sandbox struct {
			Roots []string `toml:"writable_roots"`
		} `toml:"sandbox_workspace_write"`
	}
	rest := map[string]any{}
	for _, target := range []any{&known, &rest} {
		if err := toml.Unmarshal([]byte(text), target); err != nil {
			return codexSettings{}, err
		}
	}
	sandbox, _ := rest[sandboxTable].(map[string]any)
	if delete(sandbox, rootsKey); len(sandbox) == 0 {
		delete(rest, sandboxTable)
	}
	return codexSettings{known.Sandbox.Roots, rest}, nil
}

// usesProfiles reports whether Codex takes its permissions from a profile, and so reads no writable roots.
func (s codexSettings) usesProfiles() bool {
	return s.rest["default_permissions"] != nil && s.rest["sandbox_mode"] == nil
}

// firstThatSays returns the first text that has these settings.
func (s codexSettings) firstThatSays(texts []string) (string, error) {
	for _, text := range texts {
		said, err := parseCodexSettings(text)
		if err == nil && slices.Equal(said.roots, s.roots) && reflect.DeepEqual(said.rest, s.rest) {
			return text, nil
		}
	}
	return "", fmt.Errorf("its %s is written in a way that cannot be edited; give it a [%[1]s] table", sandboxTable)
}

func (w writableRoot) quoted() string { return encode(string(w)) }
func (w writableRoot) line() string   { return rootsKey + " = [" + w.quoted() + "]\n" }
func (w writableRoot) table() string  { return "[" + sandboxTable + "]\n" + w.line() }

func (w writableRoot) read(text string) (string, error) {
	settings, err := parseCodexSettings(text)
	isInProfile := settings.usesProfiles() && strings.Contains(text, string(w))
	if isInProfile || slices.Contains(settings.roots, string(w)) {
		return string(w), nil
	}
	return "", err
}

func (w writableRoot) write(text string) (string, error) {
	settings, err := parseCodexSettings(text)
	if err != nil {
		return "", err
	}
	if settings.usesProfiles() {
		return "", errors.New("it uses a permission profile, whose workspace_roots lack " + string(w))
	}
	var edits []string
	insertAfter := func(pattern, added string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringIndex(text, -1) {
			edits = append(edits, text[:match[1]]+added+text[match[1]:])
		}
	}
	insertAfter(rootsKey+`["']?\s*=\s*\[`, w.quoted()+", ")
	insertAfter(sandboxTable+`["']?\s*\].*\n`, w.line())
	insertAfter(`^\z`, w.table())
	insertAfter(`\z`, "\n"+w.table())
	insertAfter(`^`, sandboxTable+"."+w.line())
	settings.roots = slices.Insert(settings.roots, 0, string(w))
	return settings.firstThatSays(edits)
}

func (w writableRoot) remove(text string) (string, error) {
	settings, err := parseCodexSettings(text)
	if err != nil {
		return "", err
	}
	var edits []string
	for _, added := range []string{
		"\n" + w.table(), w.table(), sandboxTable + "." + w.line(), w.line(),
		w.quoted() + ", ", ", " + w.quoted(), w.quoted() + ",", w.quoted(),
	} {
		edits = append(edits, strings.Replace(text, added, "", 1))
	}
	settings.roots = slices.DeleteFunc(settings.roots, func(root string) bool { return root == string(w) })
	return settings.firstThatSays(edits)
}
