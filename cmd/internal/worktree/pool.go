package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// lockPoll is how often a lock that is taken is tried again.
const lockPoll = 10 * time.Millisecond

// Pool is the worktrees of one repository, as seen from one of its checkouts.
type Pool struct {
	here repo.Repo
	// common is git's folder for the whole repository.
	common string
	folder string
	warn   func(warning string)
}

// Open returns the pool of the repository that a checkout is in. warn is told of whatever is mended along the way.
// It refuses a worktree that git no longer takes for what it was, and records the new place of one that was moved by hand.
func Open(home config.Home, here repo.Repo, warn func(string)) (*Pool, error) {
	here = here.At(repo.Resolved(here.Top()), here.Prefix())
	p := &Pool{here: here, common: here.CommonFolder(), folder: FolderOf(home, here), warn: warn}
	admin := here.GitFolder()
	if !exists(admin) {
		return nil, domain.Errorf(domain.NotFound, "%s is a worktree of a repository that has been moved or has forgotten it: %s is gone", here.Top(), admin).
			Next("run `sinaris worktree repair` in the project's folder")
	}
	recorded := topOf(admin)
	if recorded == "" || recorded == here.Top() || !isSlotName(filepath.Base(admin)) {
		return p, nil
	}
	if exists(filepath.Join(recorded, ".git")) {
		return nil, domain.Errorf(domain.Invalid, "%s is a copy of the worktree %s, and what is not committed in it belongs to no task", here.Top(), recorded).
			Next("copy what you need there, and run this there")
	}
	return p, link(admin, here.Top())
}

// lock makes changes to the pool take turns, since git refuses to write its settings for two at once.
func (p *Pool) lock(ctx context.Context) (unlock func(), err error) {
	return lockFile(ctx, filepath.Join(p.folder, ".lock"))
}

func lockFile(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, domain.Errorf(domain.Invalid, "there is no folder for worktrees: %s", err).Next("mend that, or set SINARIS_HOME to another folder")
	}
	turn := flock.New(path)
	if _, err := turn.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	return func() { _ = turn.Close() }, nil
}

// checkedOut is a working tree that git lists. Its folder may be gone.
type checkedOut struct {
	top, branch      string
	isBare, isLocked bool
}

// checkedOuts returns every working tree of the repository, the main one first.
func (p *Pool) checkedOuts(ctx context.Context) (trees []checkedOut, err error) {
	output, err := p.here.Git(ctx, "worktree", "list", "--porcelain")
	for line := range strings.SplitSeq(output, "\n") {
		switch name, value, _ := strings.Cut(line, " "); name {
		case "worktree":
			trees = append(trees, checkedOut{top: repo.Resolved(value)})
		case "branch":
			trees[len(trees)-1].branch = strings.TrimPrefix(value, repo.HeadsPrefix)
		case "bare":
			trees[len(trees)-1].isBare = true
		case "locked":
			trees[len(trees)-1].isLocked = true
		}
	}
	if len(trees) > 0 && trees[0].top == p.common && !trees[0].isBare {
		// Git lists its own folder for a repository that keeps it elsewhere, as a submodule does.
		trees[0].top = p.mainTop(ctx)
	}
	return trees, err
}

func (p *Pool) mainTop(ctx context.Context) string {
	if repo.Resolved(p.here.GitFolder()) == p.common {
		return p.here.Top()
	}
	top, _ := p.here.At(p.common, "").Git(ctx, "rev-parse", "--show-toplevel") // Only a submodule records it.
	return cmp.Or(top, p.common)
}

// sourceOf returns the user's own checkout that a new tree copies from: the one on the target, or else the first.
func sourceOf(trees []checkedOut, target string) string {
	own := slices.DeleteFunc(slices.Clone(trees), func(t checkedOut) bool { return t.isBare || IsTree(t.top) || !exists(t.top) })
	if i := slices.IndexFunc(own, func(t checkedOut) bool { return t.branch == target }); i >= 0 {
		return own[i].top
	}
	if len(own) > 0 {
		return own[0].top
	}
	return trees[0].top
}
