package worktree

import (
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

const (
	absentMode    = "000000"
	submoduleMode = "160000"
	folderMode    = "040000"
)

// change is a file or a folder that differs between two commits.
type change struct {
	path             string
	oldMode, newMode string
	// oldObject and newObject are commits, for a submodule.
	oldObject, newObject string
}

// isAddedOrDeleted reports whether it changes what its folder lists.
func (c change) isAddedOrDeleted() bool {
	return c.oldMode == absentMode || c.newMode == absentMode
}

// isUnlinking reports whether a submodule is one no longer. Git leaves its files where they are.
func (c change) isUnlinking() bool {
	return c.oldMode == submoduleMode && c.newMode != submoduleMode
}

func changesBetween(ctx context.Context, r repo.Repo, from, to string) (changes []change, err error) {
	output, err := r.Git(ctx, "diff-tree", "-r", "-t", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--")
	for pair := range slices.Chunk(repo.Records(output), 2) {
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		changes = append(changes, change{path: pair[1], oldMode: fields[0], newMode: fields[1], oldObject: fields[2], newObject: fields[3]})
	}
	return changes, err
}
