package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// A linked working tree and its folder in the repository, its admin folder, each hold a file that names the other.
// They are written here, one pair at a time. `git worktree repair` and `prune` act on all trees at once:
// run in a copy of a repository, the first takes the original's trees, and the second forgets trees on a disk that is not mounted.

// link ties an admin folder and a working tree to each other.
func link(admin, top string) error {
	if err := os.WriteFile(filepath.Join(admin, "gitdir"), []byte(filepath.Join(top, ".git")+"\n"), 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(top, ".git"), []byte("gitdir: "+admin+"\n"), 0o600)
}

// topOf returns the working tree that an admin folder names, or "" if it is no such folder.
func topOf(admin string) string {
	content, err := os.ReadFile(filepath.Join(admin, "gitdir"))
	if err != nil {
		return ""
	}
	file := strings.TrimSpace(string(content))
	if !filepath.IsAbs(file) {
		file = filepath.Join(admin, file)
	}
	return repo.Resolved(filepath.Dir(file))
}

// adminOf returns the admin folder of this repository that names a working tree, or "".
func (p *Pool) adminOf(top string) string {
	entries, _ := os.ReadDir(filepath.Join(p.common, "worktrees")) // It is absent until there is one.
	for _, entry := range entries {
		if admin := filepath.Join(p.common, "worktrees", entry.Name()); topOf(admin) == top {
			return admin
		}
	}
	return ""
}

// register makes a folder that has files already a working tree. It has no index afterwards.
func (p *Pool) register(ctx context.Context, top string, head head) (admin string, err error) {
	// Git adds a tree only in an empty folder, and names the admin folder after it.
	empty := filepath.Join(p.folder, ".new", filepath.Base(top))
	if err := os.RemoveAll(empty); err != nil {
		return "", err
	}
	defer os.RemoveAll(empty)
	if _, err := p.here.Git(ctx, head.addArgs(empty, "--no-checkout")...); err != nil {
		return "", err
	}
	admin = repo.Resolved(p.here.At(empty, "").GitFolder())
	return admin, link(admin, top)
}

// head is what a tree is to have checked out: a branch, or a commit and no branch.
type head struct {
	branch, commit string
}

func (h head) revision() string {
	if h.branch != "" {
		return repo.HeadsPrefix + h.branch
	}
	return h.commit
}

func (h head) addArgs(top string, options ...string) []string {
	// The force is for a branch that git still has down as checked out in a folder that is gone.
	args := append([]string{"worktree", "add", "--quiet", "--force"}, options...)
	if h.branch == "" {
		return append(args, "--detach", top, h.commit)
	}
	return append(args, top, h.branch)
}
