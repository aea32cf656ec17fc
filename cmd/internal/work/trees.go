package work

import (
	"cmp"
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/handlers/ops"
)

// trees is the repository's pool of worktrees, for the tasks of one workspace.
type trees struct {
	*worktree.Pool
	env       Env
	workspace uuid.UUID
}

func treesOf(ctx context.Context, env Env) (trees, error) {
	pool, err := poolOf(env)
	if err != nil {
		return trees{}, err
	}
	workspace, err := env.Hub.WorkspaceID(ctx)
	return trees{Pool: pool, env: env, workspace: workspace}, err
}

func poolOf(env Env) (*worktree.Pool, error) {
	here, err := env.Repo()
	if err != nil {
		return nil, err
	}
	return worktree.Open(env.Home, here, env.Warn)
}

func (ts trees) identify(t task.Task) worktree.Task {
	return worktree.Task{Workspace: ts.workspace, ID: t.ID, CreatedAt: t.CreatedAt}
}

func (ts trees) find(ctx context.Context, t task.Task) (worktree.Worktree, bool, error) {
	return ts.Find(ctx, ts.identify(t))
}

// open returns a task's worktree, mended, if it has one. It refuses a task whose work is out of reach.
func (ts trees) open(ctx context.Context, t task.Task) (w worktree.Worktree, isFound bool, err error) {
	if w, isFound, err = ts.find(ctx, t); err != nil {
		return w, false, err
	}
	if refusal := ts.outOfReach(ctx, t, isFound); refusal != nil {
		return w, false, refusal
	}
	if isFound {
		w, err = ts.Mend(ctx, w, ts.identify(t))
	}
	return w, isFound, err
}

// outOfReach says that a task's branch is gone or in another clone. It is nil for a finished task whose work is in this checkout.
func (ts trees) outOfReach(ctx context.Context, t task.Task, hasBranch bool) *domain.Error {
	refusal := ts.CheckNotElsewhere(ts.identify(t), hasBranch)
	if refusal == nil {
		return nil
	}
	if !t.Status.IsFinished() {
		return refusal.Next("%s; or go on without that work, after `sinaris task claim %s`", refusal.Hint, t.ID)
	}
	last, _ := ops.TaskDiff.Call(ctx, ts.env.Hub, t.ID.String()) // With no change on record, no commit is known.
	_, commit := last.Change.Whereabouts()
	here, err := ts.env.Repo()
	if err == nil && (last.Change.Landed != nil || (commit != "" && !here.Lacks(ctx, "", commit))) {
		return nil
	}
	hint := strings.Replace(refusal.Hint, "COMMIT", cmp.Or(commit, "COMMIT"), 1)
	return refusal.Next("%s; or if you have merged or given up that work yourself, run `sinaris worktree prune`", hint)
}

// start returns a task's worktree, set up. If that fails, what it has made is gone again.
func (ts trees) start(ctx context.Context, t task.Task, target string) (worktree.Worktree, error) {
	w, err := ts.Start(ctx, ts.identify(t), target, domain.ValueOr(t.Owner, uuid.Nil))
	if err == nil && !w.IsSetUp() {
		err = ts.setUp(ctx, w)
	}
	if err != nil {
		ts.env.WarnOf("its worktree and branch are left", ts.Abandon(ctx, w))
	}
	return w, err
}

// HasWorktree reports whether a task has a branch of its own in this repository.
func HasWorktree(ctx context.Context, env Env, t task.Task) bool {
	trees, err := treesOf(ctx, env)
	if err != nil {
		return false
	}
	_, isFound, _ := trees.find(ctx, t) // If git fails, none is known of.
	return isFound
}

// worktreeAround returns the task's worktree that the checkout is, if it is one.
func worktreeAround(ctx context.Context, env Env) (w worktree.Worktree, isInOne bool, err error) {
	if _, outsideGit := env.Repo(); outsideGit != nil {
		return w, false, nil //nolint:nilerr // It is in none.
	}
	pool, err := poolOf(env)
	if err != nil {
		return w, false, err
	}
	return pool.Around(ctx)
}

// isInTaskTree reports whether the checkout is a tree that was made for a task, even one that has since been moved or has lost its branch.
func isInTaskTree(ctx context.Context, env Env) bool {
	_, isInOne, err := worktreeAround(ctx, env)
	return isInOne || err != nil || worktree.IsTree(repo.Resolved(env.Checkout.Root))
}

// EnvironIn returns the variables for a command in a checkout. In a task's worktree they have its ports, and lead into no other tree.
func EnvironIn(ctx context.Context, env Env) ([]string, error) {
	w, isInOne, err := worktreeAround(ctx, env)
	if err != nil || !isInOne {
		return env.GitEnv, err
	}
	return w.Tree().Environ(), nil
}
