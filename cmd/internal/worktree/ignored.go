package worktree

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// stampsOf returns the stamp of each file and folder at or below some paths of a tree.
func stampsOf(top string, names []string) (map[string]stamp, error) {
	stamps := map[string]stamp{}
	return stamps, walk(top, names, func(name string, info fs.FileInfo) error {
		if !isOurs(name) {
			stamps[name] = stampOf(info)
		}
		return nil
	})
}

// walk visits what is at or below some paths of a tree, by its path from the top. It follows no link.
func walk(top string, names []string, visit func(name string, info fs.FileInfo) error) error {
	for _, start := range names {
		err := filepath.Walk(filepath.Join(top, start), func(full string, info fs.FileInfo, err error) error {
			if err != nil {
				return err
			}
			return visit(strings.TrimPrefix(full, top+"/"), info)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// removeUntracked leaves a tree and its submodules with only what git tracks.
func removeUntracked(ctx context.Context, tree repo.Repo) error {
	s, err := surveyOf(ctx, tree)
	if err != nil {
		return err
	}
	if err := removeEach(tree.Top(), s.ignored); err != nil {
		return err
	}
	_, err = tree.Git(ctx, "clean", "--quiet", "--force", "--force", "-d")
	return err
}

func removeEach(top string, names []string) error {
	for _, name := range names {
		if err := removeAll(filepath.Join(top, name)); err != nil {
			return err
		}
	}
	return nil
}

// untrackedFolders returns the folders that hold no tracked file and that git does not ignore, in order. An empty one shows in no survey.
func untrackedFolders(ctx context.Context, t Tree, files map[string]stamp) (folders []string, err error) {
	output, err := t.whole().Git(ctx, "ls-files", "-z", "--others", "--directory", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	err = walk(t.Top(), repo.Records(output), func(name string, info fs.FileInfo) error {
		if info.IsDir() && hasKey(files, name) {
			return filepath.SkipDir
		}
		if info.IsDir() {
			folders = append(folders, name)
		}
		return nil
	})
	slices.Sort(folders)
	return folders, err
}

// removeNewFolders removes the empty folders that set-up did not make, and reports whether all that it did are still there.
func removeNewFolders(ctx context.Context, t Tree) (hasAll bool, err error) {
	m := t.slot.made()
	folders, err := untrackedFolders(ctx, t, m.Files)
	for _, folder := range slices.Backward(folders) {
		if !slices.Contains(m.Folders, folder) {
			_ = os.Remove(filepath.Join(t.Top(), folder)) // One that holds what set-up made stays.
		}
	}
	return !slices.ContainsFunc(m.Folders, func(folder string) bool { return !exists(filepath.Join(t.Top(), folder)) }), err
}

// leftovers are the ignored files of a tree that are not as its set-up left them. A folder stands for all in it.
type leftovers struct {
	// built can be made again, and unknown may be someone's only copy.
	built, unknown []string
	// isSpoilt says that something which set-up made has been changed or removed.
	isSpoilt bool
}

func leftoversOf(t Tree, s survey) (leftovers, error) {
	return leftoversAmong(t.Top(), s.ignored, t.slot.made().Files)
}

func leftoversAmong(top string, ignored []string, files map[string]stamp) (l leftovers, err error) {
	intact := 0
	err = walk(top, ignored, func(name string, info fs.FileInfo) error {
		if made, isMade := files[name]; isMade && made == stampOf(info) {
			intact++
			return nil
		}
		if isOurs(name) || repo.IsInCache(top, name) {
			l.built = append(l.built, name)
		} else {
			l.unknown = append(l.unknown, name)
		}
		if info.IsDir() {
			return filepath.SkipDir
		}
		return nil
	})
	l.isSpoilt = intact < len(files)
	return l, err
}

// removeLeftovers notes it if the set-up then has to start afresh.
func removeLeftovers(ctx context.Context, t Tree, l leftovers) error {
	if err := removeEach(t.Top(), slices.Concat(l.built, l.unknown)); err != nil {
		return err
	}
	hasAllFolders, err := removeNewFolders(ctx, t)
	if err != nil || (!l.isSpoilt && hasAllFolders) {
		return err
	}
	return writeJSON(t.slot.file(".made"), made{IsSpoilt: true})
}

// isLocal reports whether a path is in the folder where Sinaris keeps what belongs to one checkout.
func isLocal(name string) bool {
	return strings.Contains("/"+name+"/", "/.sinaris/local/")
}

// isOurs reports whether Sinaris has written a file, and can again.
func isOurs(name string) bool {
	_, inside, _ := strings.Cut("/"+name, "/.sinaris/local/")
	first, _, _ := strings.Cut(inside, "/")
	return slices.Contains([]string{".gitignore", "packets", "claims", "held"}, first)
}

// repositoryAmong returns a repository that is among some leftovers, or has one of its own files among them. It returns "" if there is none.
func repositoryAmong(top string, names []string) (found string, err error) {
	err = walk(top, names, func(name string, _ fs.FileInfo) error {
		if folder, _, isInside := strings.Cut(name+"/", "/.git/"); isInside {
			found = folder
			return filepath.SkipAll
		}
		return nil
	})
	return found, err
}

// LeftOut returns the ignored files that someone has put in a worktree, and that another tree lacks. A large folder stands for all in it.
func (w Worktree) LeftOut(ctx context.Context, other Tree) ([]string, error) {
	const mostOfAFolder = 200
	s, err := surveyOf(ctx, w.tree.whole())
	if err != nil {
		return nil, err
	}
	l, err := leftoversOf(w.tree, s)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, unknown := range l.unknown {
		var files []string
		err := walk(w.tree.Top(), []string{unknown}, func(name string, info fs.FileInfo) error {
			if !info.IsDir() && (other.Top() == "" || !exists(filepath.Join(other.Top(), name))) {
				files = append(files, name)
			}
			if len(files) > mostOfAFolder {
				files = []string{unknown + "/"}
				return filepath.SkipAll
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		all = append(all, files...)
	}
	return all, nil
}

// requireWhole refuses work that names a source file which git ignores, since it would land without that file whatever its checks say.
// merged is the tree that the checks ran in, if they did: what they or the set-up made there is not missing.
func (w Worktree) requireWhole(ctx context.Context, merged Tree, from, to string) error {
	leftOut, err := w.LeftOut(ctx, merged)
	sources := slices.DeleteFunc(leftOut, func(name string) bool { return !isSource(name) })
	if err != nil || len(sources) == 0 {
		return err
	}
	var used []string
	for _, name := range sources {
		// Imports name a file by its last folder and its stem, with a slash or a dot between; or by that folder alone, in Go.
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		pattern := regexp.QuoteMeta(path.Base(name))
		if folder := path.Dir(name); folder != "." {
			pattern += "|" + regexp.QuoteMeta(path.Base(folder)) + "([/.]|::| import )" + regexp.QuoteMeta(stem) + "|/" + regexp.QuoteMeta(folder) + `['"]`
		}
		naming, err := w.tree.whole().Git(ctx, "diff-tree", "-r", "-z", "--name-only", "-G"+pattern, from, to, "--")
		if err != nil {
			return err
		}
		if slices.ContainsFunc(repo.Records(naming), func(file string) bool { return !strings.HasSuffix(file, "ignore") && path.Ext(file) != ".md" }) {
			used = append(used, name)
		}
	}
	if len(used) == 0 {
		return nil
	}
	return domain.Errorf(domain.ProofRequired, "the work of %s uses %s, which git ignores, so it would land without that", w.Task, Listed(used)).
		Next("commit it with `git add --force` in %s; or if it is not needed, move it out", w.Path).With(domain.Details{Files: used})
}

// isSource reports whether a file looks like code that someone has written, and not like a build's output or one machine's settings.
func isSource(name string) bool {
	generated := []string{"dist", "build", "out", "target", "coverage", "node_modules", "vendor", "venv", ".venv", "generated", "tmp"}
	isGenerated := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return slices.Contains(generated, part) })
	if isGenerated || strings.Contains(path.Base(name), "local") {
		return false
	}
	extensions := ".sh .bash .go .rs .py .rb .php .js .jsx .mjs .cjs .ts .tsx .vue .svelte .java .kt .scala .swift .c .h .cc .cpp .hpp .cs .ex .exs .lua .pl .sql"
	return slices.Contains(strings.Fields(extensions), path.Ext(name))
}
