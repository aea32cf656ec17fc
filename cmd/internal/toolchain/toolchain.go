// Package toolchain tells from a project's files how it is set up and tested. It runs nothing.
package toolchain

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Files returns the text of a file, by its path from the project's root, and whether the project has it.
type Files func(name string) (text string, isPresent bool)

func (f Files) has(name string) bool {
	_, isPresent := f(name)
	return isPresent
}

// holds reports whether a file has some text. A line end at its start also matches the start of the file.
func (f Files) holds(name, part string) bool {
	text, isPresent := f(name)
	return isPresent && strings.Contains("\n"+text, part)
}

// decode fills target with what it can of a JSON file, which may have comments.
func (f Files) decode(name string, target any) {
	text, _ := f(name)
	standard, _ := hujson.Standardize([]byte(strings.TrimPrefix(text, "\ufeff")))
	_ = json.Unmarshal(standard, target)
}

// NodeManifest is a package.json.
type NodeManifest struct {
	Scripts, Dependencies, DevDependencies map[string]string
	PackageManager                         string
	Workspaces                             json.RawMessage
}

// Node returns what it can of a package.json.
func (f Files) Node(name string) (manifest NodeManifest) {
	f.decode(name, &manifest)
	return manifest
}

// nodeManager returns the package manager that the root's package.json is for.
func (f Files) nodeManager() string {
	if named, _, _ := strings.Cut(f.Node("package.json").PackageManager, "@"); slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, named) {
		return named
	}
	switch {
	case f.has("pnpm-lock.yaml") || f.has("pnpm-workspace.yaml"):
		return "pnpm"
	case f.has("yarn.lock"):
		return "yarn"
	case f.has("bun.lock") || f.has("bun.lockb"):
		return "bun"
	}
	return "npm"
}
