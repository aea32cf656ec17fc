package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
	"github.com/sinaris/sinaris/domain/task/paths"
)

// candidatesAtOnce is how many ready tasks are read at a time, in looking for one whose paths are free.
const candidatesAtOnce = 200

// Next returns the task that a plain claim by the actor would give, and changes nothing. That is the first of:
// the task that it holds, one that is reserved for it, a review, and the ready task with the highest priority,
// oldest first, whose paths no one is working on.
func (s *Service) Next(ctx context.Context, actor domain.Actor) (ClaimResult, error) {
	if err := actor.Require(domain.Read); err != nil {
		return ClaimResult{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (ClaimResult, error) { return NextFor(ctx, tx) })
}

// NextFor is [Service.Next] for the transaction's actor.
func NextFor(ctx context.Context, tx *store.Tx) (ClaimResult, error) {
	id, err := ownTask(ctx, tx)
	if id == 0 && err == nil {
		id, err = reviewOnOffer(ctx, tx)
	}
	if id == 0 && err == nil {
		id, err = firstFree(ctx, tx)
	}
	if err != nil {
		return ClaimResult{}, err
	}
	if id != 0 {
		t, err := task.Load(ctx, tx, id)
		return claimOf(t), err
	}
	return ClaimResult{}, domain.Errorf(domain.NoReadyTask, "no task is ready").
		Next("`sinaris status` says what to do next, and `sinaris why ID` what holds a task up")
}

// ownTask returns the task that the actor's session holds, or else one that is kept for it, or 0.
func ownTask(ctx context.Context, tx *store.Tx) (domain.TaskID, error) {
	if tx.Actor.Session == nil {
		return 0, nil
	}
	own, err := tx.SessionOwnTask(ctx, tx.Actor.Workspace.ID, tx.Actor.Session.ID, task.OffersReviews(tx.Actor))
	return domain.TaskID(own.ID), db.IgnoreMissing(err)
}

// firstFree returns the first ready task whose paths are free, or 0 if none is ready at all. Those promised count as held.
func firstFree(ctx context.Context, tx *store.Tx, promised ...domain.TaskID) (domain.TaskID, error) {
	if err := checkReviewLimit(ctx, tx, false); err != nil {
		return 0, err
	}
	busy, err := loadBusyPaths(ctx, tx, promised...)
	if err != nil {
		return 0, err
	}
	params := query.TaskListReadyPathsParams{
		WorkspaceID: tx.Actor.Workspace.ID, LapsedBefore: tx.Actor.Workspace.LapsedBefore(tx.Now), AfterPriority: task.FirstPriority - 1, MaxRows: candidatesAtOnce,
		Authors: tx.Actor.ClaimsFrom(),
	}
	var passedOver error
	for {
		candidates, err := tx.TaskListReadyPaths(ctx, params)
		if err != nil {
			return 0, err
		}
		if len(candidates) == 0 {
			return 0, passedOver
		}
		for _, candidate := range candidates {
			id := domain.TaskID(candidate.ID)
			overlaps := busy.overlapping(id, candidate.Paths)
			if len(overlaps) == 0 && !slices.Contains(promised, id) {
				return id, nil
			}
			if passedOver == nil && len(overlaps) > 0 {
				passedOver = domain.Errorf(domain.NoReadyTask, "every ready task overlaps work in progress: %s", overlaps[0].Message).Next("%s", overlaps[0].Hint)
			}
			params.AfterPriority, params.AfterCreatedAt, params.AfterID = candidate.Priority, candidate.CreatedAt, candidate.ID
		}
	}
}

// busyPaths is the paths of the tasks that live sessions hold.
type busyPaths []query.TaskListHeldPathsRow

func loadBusyPaths(ctx context.Context, tx *store.Tx, promised ...domain.TaskID) (busyPaths, error) {
	held, err := tx.TaskListHeldPaths(ctx, tx.Actor.Workspace.ID, tx.Actor.Workspace.LapsedBefore(tx.Now))
	if err != nil || len(promised) == 0 {
		return held, err
	}
	others, err := tx.TaskListPaths(ctx, tx.Actor.Workspace.ID, domain.Numbers(promised))
	return append(held, domain.Map(others, func(row query.TaskListPathsRow) query.TaskListHeldPathsRow { return query.TaskListHeldPathsRow(row) })...), err
}

func (busy busyPaths) overlapping(id domain.TaskID, globs []string) (reasons []diagnosis.Reason) {
	for _, other := range busy {
		if glob, found := paths.Overlap(globs, other.Paths); found && other.ID != int64(id) {
			reasons = append(reasons, diagnosis.Reason{
				Code: "path_overlap", Task: id, Blocker: domain.TaskID(other.ID), Root: true,
				Message: fmt.Sprintf("the path %s of %s overlaps %s, which %s is working on", glob, id, domain.TaskID(other.ID), other.Alias),
				Hint:    fmt.Sprintf("a plain claim passes over it until then; `sinaris task claim %s --worktree` takes it in a worktree of its own", id),
			})
		}
	}
	return reasons
}

// overlapsOf returns the work in progress that a task's paths overlap.
func overlapsOf(ctx context.Context, tx *store.Tx, t task.Task) ([]diagnosis.Reason, error) {
	if len(t.Paths) == 0 {
		return nil, nil
	}
	busy, err := loadBusyPaths(ctx, tx)
	return busy.overlapping(t.ID, t.Paths), err
}

// lockOverlaps is [overlapsOf] for a claim. Those of tasks with paths take turns, so that each sees the one before.
func lockOverlaps(ctx context.Context, tx *store.Tx, t task.Task) ([]diagnosis.Reason, error) {
	if len(t.Paths) > 0 {
		if err := tx.LockPaths(ctx, tx.Actor.Workspace.ID); err != nil {
			return nil, err
		}
	}
	return overlapsOf(ctx, tx, t)
}
