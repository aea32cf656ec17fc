// Package repo asks the git program about a checkout: its content, what has changed, and its history.
//
// Reading never writes to the user's index or stash. Work that needs an index gets a temporary one.
package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// Repo is a checkout in a git working tree. Paths that its methods take and give are from the checkout's root.
type Repo struct {
	// top is the working tree's own root. prefix leads from there to the checkout, and is empty or ends in a slash.
	top, prefix string
	// env is the environment of git and its hooks, or nil for the process's own.
	env []string
}

// Open returns the repository around a checkout's root. It runs no git.
func Open(root string) (Repo, error) {
	for top, prefix := root, ""; ; top, prefix = filepath.Dir(top), filepath.Base(top)+"/"+prefix {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return Repo{top: top, prefix: prefix}, nil
		}
		if top == filepath.Dir(top) {
			return Repo{}, domain.Errorf(domain.Invalid, "%s is not in a git repository, and only git can say what content is being proved", root).
				Next("run `git init` there; nothing has to be committed")
		}
	}
}

// WithEnv returns the same repository, in which git and its hooks run with another environment. That holds for its worktrees too.
func (r Repo) WithEnv(env []string) Repo {
	r.env = env
	return r
}

// At returns another working tree, in which git runs as it does here.
func (r Repo) At(top, prefix string) Repo {
	return Repo{top: top, prefix: prefix, env: r.env}
}

// Environ returns the environment for git, and for whatever else runs in this working tree.
func (r Repo) Environ() []string {
	env := slices.Clone(r.env)
	if r.env == nil {
		env = os.Environ()
	}
	// A git hook that calls us has these set, for what may be another working tree.
	return slices.DeleteFunc(env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
}

// Top returns the working tree's own root.
func (r Repo) Top() string {
	return r.top
}

// Root returns the checkout's root.
func (r Repo) Root() string {
	return filepath.Join(r.top, r.prefix)
}

// Prefix returns the path from the working tree's root to the checkout's, which is empty or ends in a slash.
func (r Repo) Prefix() string {
	return r.prefix
}

// scope is the pathspec of the whole checkout.
func (r Repo) scope() string {
	return cmp.Or(r.prefix, ".")
}

// GitFolder returns where git keeps this working tree's own state.
func (r Repo) GitFolder() string {
	dir := filepath.Join(r.top, ".git")
	if pointer, err := os.ReadFile(dir); err == nil {
		if dir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")); !filepath.IsAbs(dir) {
			dir = filepath.Join(r.top, dir)
		}
	}
	return dir
}

// CommonFolder returns where git keeps what all working trees of the repository share, with links resolved.
func (r Repo) CommonFolder() string {
	dir := r.GitFolder()
	if pointer, err := os.ReadFile(filepath.Join(dir, "commondir")); err == nil {
		if common := strings.TrimSpace(string(pointer)); filepath.IsAbs(common) {
			dir = common
		} else {
			dir = filepath.Join(dir, common)
		}
	}
	return Resolved(dir)
}

// Resolved returns a path with no links in it. Of one that does not exist, it resolves the part that does.
func Resolved(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return resolved
}

func (r Repo) indexFile() string {
	return filepath.Join(r.GitFolder(), "index")
}

// withIndex calls work with the path of an index that does not exist yet, and removes it afterwards.
func withIndex[T any](work func(index string) (T, error)) (result T, err error) {
	dir, err := os.MkdirTemp("", "sinaris-index-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(dir)
	return work(filepath.Join(dir, "index"))
}

// Records splits what git prints under -z.
func Records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
