package worktree

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// includeFile lists, in gitignore's syntax, the ignored files that each new tree gets a copy of.
const includeFile = ".worktreeinclude"

// includedFiles returns the files that a tree gets a copy of: those that it is lent, and those that includeFile names.
func includedFiles(ctx context.Context, t Tree) (map[string]stamp, error) {
	included, err := namedFiles(ctx, t)
	if err != nil {
		return nil, err
	}
	if t.loan.Withholds != nil && t.loan.from == t.source {
		maps.DeleteFunc(included, func(name string, _ stamp) bool { return t.loan.Withholds(name) })
	}
	for _, name := range t.loan.Files {
		if info, err := os.Lstat(filepath.Join(t.loan.from, name)); err == nil {
			included[name] = stampOf(info)
		}
	}
	return included, nil
}

// namedFiles returns the files of the user's checkout that its includeFile matches, and that git ignores there.
func namedFiles(ctx context.Context, t Tree) (map[string]stamp, error) {
	source := t.At(t.source, "")
	if !exists(filepath.Join(t.source, includeFile)) && !exists(filepath.Join(t.source, t.Prefix(), includeFile)) {
		return map[string]stamp{}, nil
	}
	matching, err := source.Git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-per-directory="+includeFile)
	if err != nil {
		return nil, err
	}
	output, err := source.Git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	notIgnored := repo.Records(output)
	slices.Sort(notIgnored)
	included := map[string]stamp{}
	for _, name := range repo.Records(matching) {
		if _, isNotIgnored := slices.BinarySearch(notIgnored, name); isNotIgnored || isLocal(name) {
			continue
		}
		if info, err := os.Lstat(filepath.Join(t.source, name)); err == nil && !info.IsDir() {
			included[name] = stampOf(info)
		}
	}
	return included, nil
}

func copyIncluded(ctx context.Context, t Tree, included map[string]stamp) error {
	if err := t.At(t.loan.from, "").CopyFiles(ctx, t.Top(), t.loan.Files); err != nil {
		return err
	}
	if err := t.At(t.source, "").CopyFiles(ctx, t.Top(), slices.Sorted(maps.Keys(included))); err != nil {
		return domain.Errorf(domain.Invalid, "the set-up could not copy what %s names: %s", includeFile, err).Next("mend that file, or the one that it names")
	}
	return nil
}
