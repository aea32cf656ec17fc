package worktree

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// includeFile lists, in gitignore's syntax, the ignored files that each new tree gets a copy of.
const includeFile = ".worktreeinclude"

// includedFiles returns the files of the user's checkout that its includeFile matches, and that git ignores there.
func includedFiles(ctx context.Context, t Tree) (map[string]stamp, error) {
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
		if _, isNotIgnored := slices.BinarySearch(notIgnored, name); isNotIgnored || strings.Contains("/"+name, "/.sinaris/local/") {
			continue
		}
		if info, err := os.Lstat(filepath.Join(t.source, name)); err == nil && !info.IsDir() {
			included[name] = stampOf(info)
		}
	}
	return included, nil
}

func copyIncluded(ctx context.Context, t Tree, included map[string]stamp) error {
	if err := t.At(t.source, "").CopyFiles(ctx, t.Top(), slices.Sorted(maps.Keys(included))); err != nil {
		return domain.Errorf(domain.Invalid, "the set-up could not copy what %s names: %s", includeFile, err).Next("mend that file, or the one that it names")
	}
	return nil
}
