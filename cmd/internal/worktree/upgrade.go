package worktree

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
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

// findFirstFolders tells whose each branch of the first release is, even if it has been renamed.
func (p *Pool) findFirstFolders(ctx context.Context, branches []branch) error {
	if !slices.ContainsFunc(branches, func(b branch) bool { return b.task == "" }) {
		return nil
	}
	trees, err := p.checkedOuts(ctx)
	for i, b := range branches {
		for _, tree := range trees {
			if _, name, isFirst := strings.Cut(tree.top, firstFolder); isFirst && b.task == "" && tree.branch == b.name {
				branches[i].firstFolder = path.Base(name)
			}
		}
	}
	return err
}

// firstMark is what the first release's note in this checkout says of a task's worktree.
func (p *Pool) firstMark(task Task) mark {
	var claim firstClaim
	readJSON(firstClaimFile(p.here.Root(), task.ID), &claim)
	if claim.Target == "" || !claim.TaskCreatedAt.Equal(task.CreatedAt) {
		return mark{}
	}
	return mark{Repository: p.common, Branch: repo.TaskBranchPrefix + task.ID.String()}
}

func firstClaimFile(root string, id domain.TaskID) string {
	return checkout.LocalOf(root).Path("claims/" + id.String() + ".json")
}

// firstClaim is the note that the first release left in a worktree, and in the checkout where its task was claimed.
type firstClaim struct {
	TaskCreatedAt time.Time  `json:"task_created_at"`
	Base          repo.State `json:"base"`
	Target        string     `json:"target"`
}

func (w Worktree) firstClaim() (claim firstClaim) {
	for _, root := range []string{filepath.Join(w.tree.source, w.tree.Prefix()), w.Path} {
		readJSON(firstClaimFile(root, w.Task), &claim)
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
	// Set-up could overwrite what someone has made in it by hand, so one that may have such files gets none unless that is asked for.
	found, err := surveyOf(ctx, w.tree.whole())
	hasOwnFiles := w.condition != Lost && (err != nil || slices.ContainsFunc(found.ignored, func(name string) bool { return !isOurs(name) }))
	if err := s.edit(func(n *note) { n.Use, n.IsSetUp, n.IsLast = forTask, hasOwnFiles, true }); err != nil {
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
	_ = os.Remove(firstClaimFile(w.tree.Source().Root(), w.Task)) // It may have been claimed elsewhere.
	return p.setMark(b)
}
