package work

import (
	"context"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Worktree is a task's worktree, and how its work stands.
type Worktree struct {
	repo.Worktree
	Status   task.Status `json:"status"`
	Unlanded bool        `json:"unlanded"`
	Removed  bool        `json:"removed"`
}

// ListWorktrees returns the worktrees that tasks have in this repository.
func ListWorktrees(ctx context.Context, env Env) ([]Worktree, error) {
	return visitWorktrees(ctx, env, false)
}

// PruneWorktrees is [ListWorktrees], and removes those of done and cancelled tasks that hold nothing which their target lacks.
func PruneWorktrees(ctx context.Context, env Env) ([]Worktree, error) {
	return visitWorktrees(ctx, env, true)
}

func visitWorktrees(ctx context.Context, env Env, prune bool) ([]Worktree, error) {
	here, err := env.Repo()
	if err != nil {
		return nil, err
	}
	found, err := here.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	worktrees := make([]Worktree, len(found))
	for i, worktree := range found {
		detail, err := ops.TaskShow.Call(ctx, env.Hub, worktree.Task.String())
		if err != nil {
			return nil, err
		}
		worktrees[i] = Worktree{Worktree: worktree, Status: detail.Task.Status, Unlanded: worktree.HasUnlandedWork(ctx)}
		if prune && detail.Task.Status.IsFinished() {
			if worktrees[i].Removed, err = here.Remove(ctx, worktree); err != nil {
				return nil, err
			}
		}
	}
	return worktrees, nil
}
