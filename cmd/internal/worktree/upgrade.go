package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// firstFolder is where in a checkout the first release kept worktrees. Those that users still have are moved out.
const firstFolder = "/.sinaris/local/worktrees/"

func (p *Pool) firstPlace(main string, id domain.TaskID) string {
	return filepath.Join(main, p.here.Prefix(), firstFolder, id.String())
}

// firstClaim is the note that the first release left in a worktree, and in the checkout where its task was claimed.
type firstClaim struct {
	TaskCreatedAt time.Time  `json:"task_created_at"`
	Base          repo.State `json:"base"`
}

func (w Worktree) firstClaim() (claim firstClaim) {
	for _, root := range []string{filepath.Join(w.tree.source, w.tree.Prefix()), w.Path} {
		readJSON(checkout.LocalOf(root).Path("claims/"+w.Task.String()+".json"), &claim)
	}
	return claim
}

// adopt gives a branch of the first release a slot and a record, and moves its tree there whole. The pool is locked.
func (p *Pool) adopt(ctx context.Context, w Worktree, task Task) error {
	named, err := p.namedSlots(ctx)
	if err != nil {
		return err
	}
	s, err := p.newSlot(named)
	if err != nil {
		return err
	}
	b := branch{name: w.Branch, target: w.Target, task: task.key(), slot: s, base: w.firstClaim().Base.Commit}
	if b.base == "" {
		if b.base, err = p.here.Git(ctx, "rev-parse", "--verify", repo.HeadsPrefix+b.name); err != nil {
			return err
		}
	}
	// Set-up could overwrite what someone has made in it by hand, so one that has files gets none.
	if err := s.edit(func(n *note) { n.Use, n.IsSetUp, n.IsLast = forTask, w.condition != Lost, true }); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	admin := p.adminOf(w.tree.Top())
	if w.condition == Inside {
		// The name is all that still holds of the link, if the project's folder has been renamed.
		admin = filepath.Join(p.common, "worktrees", filepath.Base(w.tree.GitFolder()))
		if err := move(ctx, w.tree.Top(), s.top()); err != nil {
			return err
		}
		p.warn(fmt.Sprintf("the worktree of %s has been moved out of the checkout, to %s", w.Task, filepath.Join(s.top(), p.here.Prefix())))
	}
	if exists(admin) && (w.condition == Inside || w.condition == Lost) {
		if err := os.WriteFile(filepath.Join(admin, "gitdir"), []byte(filepath.Join(s.top(), ".git")+"\n"), 0o600); err != nil {
			return err
		}
	}
	if err := p.record(ctx, b); err != nil {
		return err
	}
	return p.setMark(b)
}
