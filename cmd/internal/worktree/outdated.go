package worktree

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// work is what it takes to bring a prepared tree up to date.
type work int

const (
	nothing work = iota
	// runAgain runs the command over what is there.
	runAgain
	// startAfresh first removes all that git does not track, so that nothing is left of what the command no longer makes.
	startAfresh
)

func (m made) workFor(ctx context.Context, t Tree, next made) work {
	isSame := m.Command == next.Command && maps.Equal(m.Copied, next.Copied)
	switch {
	case m.IsSpoilt || (!isSame && len(m.Files)+len(m.Folders) > 0):
		return startAfresh
	case !isSame:
		return runAgain
	case m.Command == "":
		return nothing
	}
	changes, err := changesBetween(ctx, t.Repo, m.Commit, next.Commit)
	switch {
	case err != nil || slices.ContainsFunc(changes, m.dependsOn) || m.namesOneOf(t, changes):
		return startAfresh
	case strings.Contains(m.Command, "SINARIS_MAIN_CHECKOUT"), m.Read == nil && len(changes) > 0:
		return runAgain
	}
	return nothing
}

func (m made) dependsOn(c change) bool {
	wasRead := func(name string) bool {
		_, isFound := slices.BinarySearch(m.Read, name)
		return isFound
	}
	switch {
	case c.isAddedOrDeleted() && wasRead(path.Dir(c.path)):
		return true
	case c.oldMode == folderMode || c.newMode == folderMode:
		return false
	}
	return wasRead(c.path) || isManifest(path.Base(c.path)) || c.oldMode == submoduleMode || c.newMode == submoduleMode
}

// namesOneOf reports whether the command, or a file that it read, names a path that has come, gone or changed its kind.
// To ask whether a file is there, as `test -f` does, is no read, so the disk does not tell of it.
func (m made) namesOneOf(t Tree, changes []change) bool {
	const largestScript = 1 << 20
	changes = slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return c.oldMode == c.newMode })
	names := func(text, folder string) bool {
		return slices.ContainsFunc(changes, func(c change) bool { return strings.Contains(text, strings.TrimPrefix(c.path, folder)) })
	}
	if len(changes) == 0 {
		return false
	}
	if names(m.Command, t.Prefix()) {
		return true
	}
	for _, name := range m.Read {
		file := filepath.Join(t.Top(), name)
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= largestScript && !isLockFile(path.Base(name)) {
			text, err := os.ReadFile(file)
			if err != nil || names(string(text), path.Dir(name)+"/") || names(string(text), t.Prefix()) {
				return true
			}
		}
	}
	return false
}

func isLockFile(name string) bool {
	return strings.Contains(name, ".lock") || strings.Contains(name, "-lock.") || name == "go.sum"
}

// isManifest reports whether a file is of a kind that installers look for. One that is new can matter, though nothing has read it.
func isManifest(name string) bool {
	return isLockFile(name) || strings.HasPrefix(name, "requirements") || slices.Contains([]string{
		"package.json", "npm-shrinkwrap.json", ".npmrc", ".nvmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml", "go.mod", "go.work",
		"Cargo.toml", "rust-toolchain.toml", "pyproject.toml", "uv.toml", ".python-version", "Gemfile", "composer.json", "Makefile", ".tool-versions",
	}, name)
}
