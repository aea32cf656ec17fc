package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Worktree is a task's worktree, and how it and its work stand.
type Worktree struct {
	worktree.Worktree
	// Status is absent for one that is no task's in this workspace.
	Status    task.Status        `json:"status,omitempty"`
	Unlanded  bool               `json:"unlanded"`
	Condition worktree.Condition `json:"condition"`
	// Problem says what is wrong with it, if anything is, and Fix how to mend that.
	Problem string `json:"problem,omitempty"`
	Fix     string `json:"fix,omitempty"`
	worktree.Removal
}

// visit is what is done to each worktree that belongs to a task of the workspace.
type visit func(ctx context.Context, ts trees, w worktree.Worktree, t task.Task) (worktree.Worktree, worktree.Removal, error)

// ListWorktrees returns the worktrees of this repository, with those that are lost, moved or stranded. It changes nothing.
func ListWorktrees(ctx context.Context, env Env) ([]Worktree, error) {
	return visitWorktrees(ctx, env, false, func(_ context.Context, _ trees, w worktree.Worktree, _ task.Task) (worktree.Worktree, worktree.Removal, error) {
		return w, worktree.Removal{}, nil
	})
}

// RepairWorktrees is [ListWorktrees], after making again those that are lost, tying to git those that have moved,
// and moving out those that are inside the checkout. If asked, it runs the set-up again in those of unfinished tasks.
func RepairWorktrees(ctx context.Context, env Env, setUpAgain bool) ([]Worktree, error) {
	repair := func(ctx context.Context, ts trees, w worktree.Worktree, t task.Task) (_ worktree.Worktree, none worktree.Removal, err error) {
		if w, err = ts.Mend(ctx, w, ts.identify(t)); err != nil || t.Status.IsFinished() {
			return w, none, err
		}
		if setUpAgain {
			if err := w.AskForSetUp(); err != nil {
				return w, none, err
			}
		}
		return w, none, ts.setUp(ctx, w)
	}
	return visitWorktrees(ctx, env, false, repair)
}

// PruneWorktrees is [ListWorktrees], and removes those of done and cancelled tasks that hold nothing which their target lacks.
// It deletes kept files and spare trees whose time is up; and if asked, all of this repository's spares.
func PruneWorktrees(ctx context.Context, env Env, spares bool) ([]Worktree, error) {
	worktrees, err := visitWorktrees(ctx, env, true, prune)
	if err != nil {
		return nil, err
	}
	pool, err := poolOf(env)
	if err != nil {
		return nil, err
	}
	return worktrees, pool.Sweep(ctx, spares)
}

func prune(ctx context.Context, ts trees, w worktree.Worktree, t task.Task) (_ worktree.Worktree, removal worktree.Removal, err error) {
	if !t.Status.IsFinished() || !ts.IsLanded(ctx, w) {
		return w, removal, nil
	}
	if w, err = ts.Mend(ctx, w, ts.identify(t)); err != nil {
		return w, removal, err
	}
	removal, err = ts.Retire(ctx, w)
	return w, removal, err
}

// visitWorktrees goes on past a worktree that cannot be dealt with, and gives the failure as its problem. forgets is as for withNoBranch.
func visitWorktrees(ctx context.Context, env Env, forgets bool, do visit) ([]Worktree, error) {
	ctx, stop := env.Interruptible(ctx)
	defer stop()
	trees, err := treesOf(ctx, env)
	if err != nil {
		return nil, err
	}
	found, err := trees.All(ctx)
	if err != nil {
		return nil, err
	}
	worktrees := []Worktree{}
	for _, w := range found {
		detail, err := ops.TaskShow.Call(ctx, env.Hub, w.Task.String())
		switch {
		case err != nil && domain.CodeOf(err) != domain.NotFound:
			return nil, err
		case err != nil || !w.IsOf(trees.identify(detail.Task)):
			worktrees = append(worktrees, trees.ofAnotherWorkspace(ctx, w))
		default:
			worktrees = append(worktrees, trees.visitOne(ctx, w, detail.Task, do))
		}
	}
	if found, err = trees.All(ctx); err != nil { // The visits may have moved and removed some.
		return nil, err
	}
	gone, err := trees.withNoBranch(ctx, forgets)
	if err != nil {
		return nil, err
	}
	worktrees = append(worktrees, gone...)
	for _, folder := range trees.Strays(found) {
		worktrees = append(worktrees, Worktree{
			Worktree: worktree.Worktree{Path: folder}, Unlanded: true, Condition: worktree.Stranded,
			Problem: folder + " is no task's: its branch is gone", Fix: "take what you need from it, delete it, and run `git worktree prune`",
		})
	}
	return worktrees, nil
}

// withNoBranch returns the tasks whose branches have been deleted with work that the checkout lacks. If asked, it then forgets those that are finished.
func (ts trees) withNoBranch(ctx context.Context, forgets bool) (gone []Worktree, err error) {
	for _, id := range ts.Marked(ts.workspace) {
		detail, err := ops.TaskShow.Call(ctx, ts.env.Hub, id.String())
		if domain.CodeOf(err) == domain.NotFound {
			continue
		}
		if err != nil {
			return nil, err
		}
		t := detail.Task
		if _, hasBranch, err := ts.find(ctx, t); err != nil || hasBranch {
			continue
		}
		if problem := ts.outOfReach(ctx, t, false); problem != nil {
			gone = append(gone, Worktree{
				Worktree: worktree.Worktree{Task: id}, Status: t.Status, Unlanded: true, Condition: worktree.Stranded, Problem: problem.Message, Fix: problem.Hint,
			})
		}
		if forgets && t.Status.IsFinished() {
			ts.Forget(ts.identify(t))
		}
	}
	return gone, nil
}

func (ts trees) visitOne(ctx context.Context, w worktree.Worktree, t task.Task, do visit) Worktree {
	w, removal, err := do(ctx, ts, w, t)
	seen := Worktree{Worktree: w, Status: t.Status, Condition: w.Condition(), Removal: removal}
	if removal.Removed {
		return seen
	}
	seen.Unlanded = ts.HasUnlandedWork(ctx, w)
	problem, isRefusal := errors.AsType[*domain.Error](err)
	switch {
	case err == nil:
		problem = cmp.Or(w.Problem(), ts.TargetProblem(ctx, w))
	case !isRefusal:
		problem = domain.Errorf(domain.Invalid, "%s", err).Next("mend that, and run this again")
	}
	if problem == nil && t.Status == task.Cancelled && seen.Unlanded {
		seen.Condition = worktree.Stranded
		problem = domain.Errorf(domain.Invalid, "%s is cancelled, and its worktree has work that %s lacks", t.ID, w.Target).
			Next("reopen it; or to give the work up, %s", removalByHand(w))
	}
	if problem != nil {
		seen.Problem, seen.Fix = problem.Message, problem.Hint
	}
	return seen
}

func (ts trees) ofAnotherWorkspace(ctx context.Context, w worktree.Worktree) Worktree {
	return Worktree{
		Worktree: w, Unlanded: ts.HasUnlandedWork(ctx, w), Condition: worktree.Stranded,
		Problem: fmt.Sprintf("the branch %s is that of another workspace's %s", w.Branch, w.Task),
		Fix:     "land it with that workspace's --workspace; or to give its work up, " + removalByHand(w),
	}
}

func removalByHand(w worktree.Worktree) string {
	return fmt.Sprintf("run `git worktree remove --force %s && git branch -D %s`", w.Tree().Top(), w.Branch)
}
