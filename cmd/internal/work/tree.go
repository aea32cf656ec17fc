package work

import (
	"context"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// taskTree is where a task's files are: its worktree if it has a branch, and otherwise the checkout in which it was claimed.
type taskTree struct {
	repo.Repo
	// own is set for a tree of the pool, and worktree too if that is the task's.
	own      *worktree.Tree
	worktree *worktree.Worktree
	note     claimNote
}

// noGitError wraps the refusal for a checkout that is in no repository.
type noGitError struct{ error }

func (e noGitError) Unwrap() error { return e.error }

// treeOf finds a task's tree, and mends it if it is lost or has moved. No other tree ever stands in for it: it refuses instead.
func treeOf(ctx context.Context, env Env, t task.Task) (taskTree, error) {
	if _, err := env.Repo(); err != nil {
		return taskTree{}, noGitError{err}
	}
	trees, err := treesOf(ctx, env)
	if err != nil {
		return taskTree{}, err
	}
	w, isFound, err := trees.open(ctx, t)
	if err != nil {
		return taskTree{}, err
	}
	if isFound {
		if problem := w.Problem(); problem != nil {
			return taskTree{}, problem
		}
		own := w.Tree()
		return taskTree{Repo: own.Repo, own: &own, worktree: &w}, nil
	}
	root, note := findClaim(env, t)
	if root == env.Checkout.Root && isInTaskTree(ctx, env) {
		return taskTree{}, domain.Errorf(domain.Invalid, "%s has no worktree, and %s is another task's", t.ID, root).
			Next("run this in the checkout that has its work")
	}
	opened, err := env.repoAt(root)
	return taskTree{Repo: opened, note: note}, err
}

func (t taskTree) place() checks.Place {
	if t.own != nil {
		return t.own
	}
	return t.Repo
}

// hasBaseOf reports whether a task's work can still be told from what was there before it.
func (t taskTree) hasBaseOf(of task.Task) bool {
	return of.Status != task.Done && (of.Status != task.InReview || t.worktree != nil || t.note.exists())
}

func (t taskTree) base(ctx context.Context, list verification.Checklist) (repo.State, error) {
	switch {
	case t.worktree != nil:
		return t.worktree.Base(ctx), nil
	case t.note.exists():
		return t.note.Base, nil
	case list.ClaimedAt.IsZero():
		return repo.State{Commit: t.Tip(ctx)}, nil
	}
	return t.StateAt(ctx, list.ClaimedAt) // It was claimed elsewhere, such as in the Hub.
}
