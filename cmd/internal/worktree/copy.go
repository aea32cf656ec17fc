package worktree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// copiesSuffix ends the name of the folder of a repository's copies, which lies beside that of its worktrees.
const copiesSuffix = "-copies"

// Copy is a clean working tree that checks are run in, with any content that git has. It shares the repository's objects, branches and settings,
// but git does not list it. It stays on the disk for the next borrower, with what its set-up and its compilers have made.
type Copy struct {
	Tree
	pool *Pool
	turn *flock.Flock
}

// Loan is what a copy takes from the tree that it stands in for, of what git does not carry. Paths are from the tree's top.
type Loan struct {
	// Files are copied as those of .worktreeinclude are.
	Files []string
	// Withholds takes a file off what .worktreeinclude names, where that is read from the same tree. It may be nil.
	Withholds func(name string) bool
	from      string
}

// BorrowCopy returns a copy that no one else is using, to stand in for a working tree. target is the branch that its work is for, or "".
func (p *Pool) BorrowCopy(ctx context.Context, of repo.Repo, target string, loan Loan) (*Copy, error) {
	folder := p.folder + copiesSuffix
	if err := os.MkdirAll(filepath.Join(folder, ".notes"), 0o700); err != nil {
		return nil, domain.Errorf(domain.Invalid, "there is no folder for clean copies: %s", err).
			Next("mend that, or set SINARIS_HOME to another folder; from inside a host's sandbox, use the MCP tool")
	}
	// Git fails to list its worktrees while a copy is being taken off that list.
	unlock, err := p.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	trees, err := p.checkedOuts(ctx)
	if err != nil {
		return nil, err
	}
	loan.from = repo.Resolved(of.Top())
	for number := 1; ; number++ {
		s := slot(filepath.Join(folder, slotPrefix+strconv.Itoa(number)))
		// Copies with and without a loan are kept apart, since each would undo the other's preparation.
		if n := s.note(); n.Use == asCopy && n.HasLoan != (len(loan.Files) > 0) {
			continue
		}
		turn := flock.New(s.file(".lock"))
		isFree, err := turn.TryLock()
		if err != nil {
			return nil, err
		}
		if !isFree {
			continue
		}
		c := &Copy{Tree: p.treeAt(s.top(), s, trees, target), pool: p, turn: turn}
		if c.loan = loan; target == "" && !IsTree(loan.from) {
			c.source = loan.from
		}
		if err := s.edit(c.noteUse); err != nil {
			c.Return()
			return nil, err
		}
		return c, nil
	}
}

func (c *Copy) noteUse(n *note) {
	if n.Use != asCopy {
		n.Ports = freePorts(c.slot)
		for _, folder := range poolsBeside(c.pool.folder) {
			sweepCopies(folder, time.Now().AddDate(0, 0, -KeptDays))
		}
	}
	n.Use, n.HasLoan, n.Since = asCopy, len(c.loan.Files) > 0, time.Now()
}

// Return frees the copy for the next borrower.
func (c *Copy) Return() {
	_ = c.turn.Close() // The lock goes with the process too.
}

// Fill gives the copy a commit's content, and takes away all that earlier runs have left but what a compiler keeps up to date itself.
func (c *Copy) Fill(ctx context.Context, commit string) error {
	if exists(filepath.Join(c.Top(), ".git")) && c.refill(ctx, commit) {
		return c.slot.edit(func(n *note) { n.Commit = commit })
	}
	// A copy holds nothing that cannot be made again.
	if err := c.slot.removeCopy(); err != nil {
		return err
	}
	if err := c.create(ctx, commit); err != nil {
		return err
	}
	if err := c.checkOut(ctx, commit); err != nil {
		return err
	}
	return c.slot.edit(func(n *note) { n.Commit = commit })
}

// SetUp prepares it as a task's worktree is. What an earlier set-up made stands for as long as nothing that it depended on has changed.
func (c *Copy) SetUp(ctx context.Context, setup Setup) error {
	return c.pool.prepare(ctx, c.Tree, setup)
}

// create has git add a worktree, and then moves its admin folder out of git's list.
func (c *Copy) create(ctx context.Context, commit string) error {
	unlock, err := c.pool.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.MkdirAll(c.Top(), 0o700); err != nil {
		return err
	}
	listed, err := c.pool.register(ctx, c.Top(), head{commit: commit})
	if err != nil {
		return err
	}
	admin := c.slot.file(".git")
	if err := move(ctx, listed, admin); err != nil {
		return err
	}
	// Git has copied any patterns of a sparse checkout.
	if err := os.RemoveAll(filepath.Join(admin, "info")); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(admin, "commondir"), []byte(c.pool.common+"\n"), 0o600); err != nil {
		return err
	}
	return link(admin, c.Top())
}

// checkOut runs none of the user's hooks.
func (c *Copy) checkOut(ctx context.Context, commit string) error {
	call := inParallel("checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit, "--")
	call.Options = append(call.Options, repo.AsStored,
		"-c", "core.hooksPath=/dev/null", "-c", "core.sparseCheckout=false", "-c", "core.logAllRefUpdates=false")
	_, err := c.whole().Run(ctx, call)
	return err
}

// refill reports false if the copy has to be made anew.
func (c *Copy) refill(ctx context.Context, commit string) bool {
	if !c.pool.canMove(ctx, c.slot.note().Commit, commit) || c.checkOut(ctx, commit) != nil {
		return false
	}
	s, err := surveyOf(ctx, c.whole())
	strays := slices.Concat(s.uncommitted, s.repositories)
	if err != nil || s.isSparse || len(s.hidden) > 0 || (len(strays) > 0 && exists(filepath.Join(c.Top(), ".gitmodules"))) {
		return false
	}
	l, err := leftoversOf(c.Tree, s)
	if err != nil {
		return false
	}
	made := c.slot.made().Files
	l.built = slices.DeleteFunc(l.built, func(name string) bool { return staysUpToDate(c.Top(), name, made) })
	l.unknown = append(l.unknown, strays...)
	return removeLeftovers(ctx, c.Tree, l) == nil
}

// staysUpToDate reports whether a cache can serve other content. Python's own cannot: it takes a file of the same size and second for the same.
func staysUpToDate(top, name string, made map[string]stamp) bool {
	return hasKey(made, path.Dir(name)) || (path.Base(name) != ".pytest_cache" && exists(filepath.Join(top, name, "CACHEDIR.TAG")))
}

// Environ gives the copy a folder of its own for Cargo's builds, which go by the times of files and would be mistaken for another tree's.
func (c *Copy) Environ() []string {
	env := c.Tree.Environ()
	if os.Getenv("CARGO_TARGET_DIR") != "" {
		env = append(env, "CARGO_TARGET_DIR="+filepath.Join(c.Root(), "target"))
	}
	return env
}

func (s slot) removeCopy() error {
	for _, each := range []string{s.file(".made"), s.file(".git"), s.top()} {
		if err := removeAll(each); err != nil {
			return err
		}
	}
	return nil
}

// sweepCopies deletes those in a folder that were last used before a moment, and are not in use.
func sweepCopies(folder string, before time.Time) {
	for _, s := range slotsIn(folder) {
		if n := s.note(); n.Use == asCopy && n.Since.Before(before) {
			ifUnlocked(s.file(".lock"), func() {
				if s.removeCopy() == nil {
					s.forget()
				}
			})
		}
	}
}
