package pipeline

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// MayRollBack refuses a run whose patch is not applied.
func (r Summary) MayRollBack() error {
	if r.Status != Applied {
		return r.refuse("be rolled back")
	}
	return nil
}

// MarkRolledBack records that a patch has been taken out of its checkout, and withdraws the proof of each task whose work it was.
func (s *Service) MarkRolledBack(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		tasks, err := lockTasksOf(ctx, tx, id)
		if err != nil {
			return Result{}, err
		}
		run, err := lock(ctx, tx, id)
		if err != nil {
			return Result{}, err
		}
		if err := domain.FirstProblem(run.checkAuthor(actor), run.MayRollBack()); err != nil {
			return Result{}, err
		}
		if err := run.save(ctx, tx, RolledBack); err != nil {
			return Result{}, err
		}
		result, err := run.tell(ctx, tx, feed.PipelineRolledBack, "rolled back the patch of")
		if err != nil {
			return Result{}, err
		}
		for _, t := range tasks {
			isReopened, err := task.WithdrawProof(ctx, tx, t, "the patch of "+run.ID.String()+" was rolled back")
			if err != nil {
				return Result{}, err
			}
			if isReopened {
				result.Reopened = append(result.Reopened, t)
			}
		}
		return result, nil
	})
}

// lockTasksOf returns a run's own task, and any that was in progress when its patch was applied and then reported all the patch's files as its change.
func lockTasksOf(ctx context.Context, tx *store.Tx, id string) ([]domain.TaskID, error) {
	if err := tx.LockGraph(ctx, tx.Actor.Workspace.ID); err != nil {
		return nil, err
	}
	run, err := find(ctx, tx, id)
	if err != nil {
		return nil, err
	}
	files := domain.Map(domain.ValueOr(run.Patch, Patch{}).Files, func(file PatchFile) string { return file.Path })
	ids, err := tx.TaskListCompletedWith(ctx, tx.Actor.Workspace.ID, domain.Distinct(files), run.UpdatedAt)
	if err != nil {
		return nil, err
	}
	tasks := domain.TaskIDs(ids)
	if run.Task != nil && !slices.Contains(tasks, *run.Task) {
		tasks = append(tasks, *run.Task)
	}
	for _, t := range tasks {
		if _, err := task.LockForStep(ctx, tx, t.String()); err != nil {
			return nil, err
		}
	}
	return tasks, nil
}
