package task

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
)

// ReleaseRequest gives a task back.
type ReleaseRequest struct {
	Force   bool          `json:"force,omitempty" doc:"Take it from whichever session holds it. Only a person may."`
	Message string        `json:"message,omitempty" doc:"What the next owner should know."`
	Attempt *int32        `json:"attempt,omitempty" doc:"The attempt to end. It is refused if another is running."`
	Change  *ChangeReport `json:"change,omitempty" doc:"What has changed since the claim."`
}

// Release makes a task that is in progress or waiting open again, or cancels it if its design has dropped it.
func (s *Service) Release(ctx context.Context, actor domain.Actor, reference string, request ReleaseRequest) (Result, error) {
	permission := domain.Work
	if request.Force {
		permission = domain.OverrideClaim
	}
	if err := actor.Require(permission); err != nil {
		return Result{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxTextLength); err != nil {
		return Result{}, err
	}
	return s.move(ctx, actor, reference, func(ctx context.Context, tx *store.Tx, task Summary) (step, error) {
		release := step{
			action: Release, event: "task.released", summary: "released",
			outcome: Released, message: domain.Prose(request.Message), change: request.Change,
		}
		if task.Dropped && task.Status.Allows(Release) {
			release.action, release.event = Cancel, "task.cancelled"
		}
		switch {
		case task.Status == InProgress && task.Owner == nil:
			return release, nil
		case request.Force && !task.IsOwnedBy(actor):
			release.summary, release.outcome = "forced the release of", Forced
			return release, checkAttempt(task, request.Attempt)
		}
		return release, checkOwner(ctx, tx, task, Release, request.Attempt)
	})
}

// Cancel gives a task up. Only a person may cancel one that another session holds, and a planned one takes a person's consent.
func (s *Service) Cancel(ctx context.Context, actor domain.Actor, reference string) (Result, error) {
	return s.move(ctx, actor, reference, cancellation)
}

func cancellation(ctx context.Context, tx *store.Tx, task Summary) (step, error) {
	cancel := step{action: Cancel, event: "task.cancelled", summary: "cancelled", outcome: Withdrawn}
	if task.Owner != nil && !task.IsOwnedBy(tx.Actor) {
		cancel.overrides = true
		return cancel, tx.Actor.Require(domain.OverrideClaim)
	}
	return cancel, maySkip(ctx, tx, task, Cancel, "Cancel")
}

// Defer puts a task aside: it is never ready until it is reopened. A planned one takes a person's consent.
func (s *Service) Defer(ctx context.Context, actor domain.Actor, reference string) (Result, error) {
	return s.move(ctx, actor, reference, deferral)
}

func deferral(ctx context.Context, tx *store.Tx, task Summary) (step, error) {
	return step{action: Defer, event: "task.deferred", summary: "deferred"}, maySkip(ctx, tx, task, Defer, "Defer")
}

// Reopen makes a task that is done, failed, cancelled or deferred open again. What waits for it is blocked again.
func (s *Service) Reopen(ctx context.Context, actor domain.Actor, reference string) (Result, error) {
	return s.move(ctx, actor, reference, reopeningOf)
}

var reopening = step{action: Reopen, event: "task.reopened", summary: "reopened"}

func reopeningOf(ctx context.Context, tx *store.Tx, task Summary) (step, error) {
	if task.Dropped {
		return step{}, domain.Errorf(domain.GateFailed, "%s has been dropped from its design", task.ID).Next("%s", howToBringBack(task))
	}
	return reopening, mayTryAgain(ctx, tx, task)
}

// decider chooses the step for a task as it stands under lock.
type decider func(context.Context, *store.Tx, Summary) (step, error)

func (decide decider) take(ctx context.Context, tx *store.Tx, reference string) (Result, error) {
	task, err := lockForStep(ctx, tx, reference)
	if err != nil {
		return Result{}, err
	}
	step, err := decide(ctx, tx, task.Summary)
	if err != nil {
		return Result{}, err
	}
	if err := checkTransition(task.Summary, step.action); err != nil {
		return Result{}, err
	}
	moved, err := task.take(ctx, tx, step)
	return Result{moved.Task}, err
}

func (s *Service) move(ctx context.Context, actor domain.Actor, reference string, decide decider) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	result, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return decide.take(ctx, tx, reference) })
	return result, decision.AskConsent(ctx, s.store, actor, err)
}

// FreeClaims releases the tasks that a user's sessions hold, or with a token those of the sessions that last used it.
func FreeClaims(ctx context.Context, tx *store.Tx, user uuid.UUID, token *uuid.UUID) error {
	if err := tx.LockGraph(ctx, tx.Actor.Workspace.ID); err != nil {
		return err
	}
	if token == nil {
		if err := tx.TaskUnreserveOfUser(ctx, tx.Actor.Workspace.ID, user); err != nil {
			return err
		}
	}
	held, err := tx.TaskListHeldByUser(ctx, tx.Actor.Workspace.ID, user, token)
	for _, id := range held {
		task, err := lockForStep(ctx, tx, domain.TaskID(id).String())
		if err != nil {
			return err
		}
		release := step{action: Release, event: "task.released", summary: "forced the release of", outcome: Forced, message: "Its session has lost its access."}
		if task.Dropped {
			release.action, release.event = Cancel, "task.cancelled"
		}
		if _, err := task.take(ctx, tx, release); err != nil {
			return err
		}
	}
	return err
}
