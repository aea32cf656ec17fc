// Package checkout finds the repository around a folder, and the file that ties it to a workspace.
//
// It reads git's own files and runs no git, because every command comes through here.
package checkout

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Checkout is one working tree of a repository, or a plain folder that stands in for one.
type Checkout struct {
	Root string
	// ConfigFile is the file that names its workspace, or "" if there is none.
	ConfigFile string
	// Dir is the folder that it was found from, where the user stands.
	Dir string
}

// Find returns the checkout that holds dir. Outside any, that is dir itself, with no file.
//
// The search stops at a repository's root, so a nested repository never joins the outer one's workspace.
// A worktree with no file of its own, as before the file is committed, uses that of another.
func Find(dir string) Checkout {
	for folder := dir; ; folder = filepath.Dir(folder) {
		if exists(configIn(folder)) {
			return Checkout{Root: folder, ConfigFile: configIn(folder), Dir: dir}
		}
		if exists(filepath.Join(folder, ".git")) {
			return Checkout{Root: folder, ConfigFile: configOfOtherWorktree(folder), Dir: dir}
		}
		if folder == filepath.Dir(folder) {
			return Checkout{Root: dir, Dir: dir}
		}
	}
}

// Relative returns a path that the user typed as one from the root. It reads it as from where they stand;
// or, if only then is there such a file, as from the root.
func (c Checkout) Relative(typed string) string {
	full := typed
	if !filepath.IsAbs(typed) {
		full = filepath.Join(c.Dir, typed)
		_, notHere := os.Lstat(full)
		if _, notAtRoot := os.Lstat(filepath.Join(c.Root, typed)); notHere != nil && notAtRoot == nil {
			full = filepath.Join(c.Root, typed)
		}
	}
	if relative, err := filepath.Rel(c.Root, full); err == nil {
		return filepath.ToSlash(relative)
	}
	return typed
}

// Glob returns a glob that the user typed as one from the root. As git does, it reads it from where they stand, unless it starts with ":/".
// One that spells out the way from the root to there is taken as from the root, unless there is such a folder below too.
func (c Checkout) Glob(typed string) string {
	if fromRoot, isFromRoot := strings.CutPrefix(typed, ":/"); isFromRoot {
		return cmp.Or(fromRoot, ".")
	}
	if inside, isInside := strings.CutPrefix(typed, c.Root+"/"); isInside {
		return inside
	}
	way, err := filepath.Rel(c.Root, c.Dir)
	isSpelledOut := strings.HasPrefix(path.Clean(typed)+"/", way+"/") && !exists(filepath.Join(c.Dir, way))
	if err != nil || way == "." || strings.TrimSpace(typed) == "" || filepath.IsAbs(typed) || isSpelledOut {
		return typed
	}
	if strings.ContainsAny(typed, "*?{") {
		// The folder's own name is no part of the pattern, though it may look like one, as app/[id] does.
		way = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`).Replace(way)
	}
	joined := path.Join(way, strings.TrimSpace(typed))
	if strings.HasSuffix(typed, "/") {
		return joined + "/"
	}
	return joined
}

// ConfigName is the path of a checkout's file from its root.
const ConfigName = ".sinaris/config.toml"

func configIn(root string) string {
	return filepath.Join(root, ConfigName)
}

func configOfOtherWorktree(root string) string {
	for _, worktree := range worktrees(root) {
		if exists(configIn(worktree)) {
			return configIn(worktree)
		}
	}
	return ""
}

// InOtherWorktrees returns where a checkout's root is in each working tree of its repository, with links resolved.
func InOtherWorktrees(root string) (roots []string) {
	top := root
	for !exists(filepath.Join(top, ".git")) && top != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	for _, worktree := range worktrees(top) {
		if resolved, err := filepath.EvalSymlinks(filepath.Join(worktree, strings.TrimPrefix(root, top))); err == nil {
			roots = append(roots, resolved)
		}
	}
	return roots
}

// worktrees returns the roots of all working trees of root's repository, the main one first.
func worktrees(root string) (roots []string) {
	common := filepath.Join(root, ".git")
	if own := pathIn(common, "gitdir:"); own != "" {
		// A submodule has a .git file too, but no commondir: it is a repository of its own.
		common = pathIn(filepath.Join(own, "commondir"), "")
		if common == "" {
			return nil
		}
	}
	if filepath.Base(common) == ".git" {
		roots = append(roots, filepath.Dir(common))
	}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees")) // Absent until there is one.
	for _, entry := range linked {
		if gitFile := pathIn(filepath.Join(common, "worktrees", entry.Name(), "gitdir"), ""); gitFile != "" {
			roots = append(roots, filepath.Dir(gitFile))
		}
	}
	return roots
}

// pathIn returns the path that one of git's pointer files holds, or "" if file is no such file.
func pathIn(file, prefix string) string {
	content, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
