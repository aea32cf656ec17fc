package runner

import (
	"path/filepath"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
)

// foldersAround says how a working tree stands to the checkout where the user ran init.
func (h hostRun) foldersAround(root string) hosts.Folders {
	for _, c := range h.checkouts {
		r, err := repo.Open(c.Root)
		if err != nil {
			continue
		}
		worktrees := worktree.FolderOf(h.work.Home, r)
		if isInWorktree := strings.HasPrefix(root, worktrees+string(filepath.Separator)); isInWorktree || root == c.Root {
			return hosts.Folders{Checkout: c.Root, Worktrees: worktrees, IsInWorktree: isInWorktree}
		}
	}
	return hosts.Folders{}
}
