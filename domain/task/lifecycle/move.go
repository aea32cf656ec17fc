package lifecycle

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// ReleaseRequest gives a task back.
type ReleaseRequest struct {
	Force   bool               `json:"force,omitempty" doc:"Take it from whichever session holds it. Only a person may."`
	Message string             `json:"message,omitempty" doc:"What the next owner should know."`
	Attempt *int32             `json:"attempt,omitempty" doc:"The attempt to end. It is refused if another is running."`
	Change  *task.ChangeReport `json:"change,omitempty" doc:"What has changed since the claim."`
}

// Release makes a task that is in progress or waiting open again, or cancels it if its design has dropped it.
func (s *Service) Release(ctx context.Context, actor domain.Actor, reference string, request ReleaseRequest) (task.Result, error) {
	permission := domain.Work
	if request.Force {
		permission = domain.OverrideClaim
	}
	if err := actor.Require(permission); err != nil {
		return task.Result{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxTextLength); err != nil {
		return task.Result{}, err
	}
	return s.move(ctx, actor, reference, request.decide)
}

// ForceRelease is a forced [Service.Release] inside another use case, which answers for the permission.
func ForceRelease(ctx context.Context, tx *store.Tx, reference string) (task.Result, error) {
	return decider(ReleaseRequest{Force: true}.decide).take(ctx, tx, reference)
}

func (r ReleaseRequest) decide(ctx context.Context, tx *store.Tx, t task.Summary) (task.Step, error) {
	release := task.Step{
		Action: task.Release, Event: feed.TaskReleased, Summary: "released",
		Outcome: task.Released, Message: domain.Prose(r.Message), Change: r.Change,
	}
	if t.Dropped && t.Status.Allows(task.Release) {
		release.Action, release.Event = task.Cancel, feed.TaskCancelled
	}
	switch {
	case t.Status == task.InProgress && t.Owner == nil:
		return release, nil
	case r.Force && !t.IsOwnedBy(tx.Actor):
		release.Summary, release.Outcome = "forced the release of", task.Forced
		return release, task.CheckAttempt(t, r.Attempt)
	}
	return release, task.CheckOwner(ctx, tx, t, task.Release, r.Attempt)
}

// Cancel gives a task up. Only a person may cancel one that another session holds, and a planned one takes a person's consent.
func (s *Service) Cancel(ctx context.Context, actor domain.Actor, reference string) (task.Result, error) {
	return s.move(ctx, actor, reference, cancellation)
}

func cancellation(ctx context.Context, tx *store.Tx, t task.Summary) (task.Step, error) {
	cancel := task.Step{Action: task.Cancel, Event: feed.TaskCancelled, Summary: "cancelled", Outcome: task.Withdrawn}
	if t.Owner != nil && !t.IsOwnedBy(tx.Actor) {
		cancel.Overrides = true
		return cancel, tx.Actor.Require(domain.OverrideClaim)
	}
	return cancel, maySkip(ctx, tx, t, task.Cancel, "Cancel")
}

// Defer puts a task aside: it is never ready until it is reopened. A planned one takes a person's consent.
func (s *Service) Defer(ctx context.Context, actor domain.Actor, reference string) (task.Result, error) {
	return s.move(ctx, actor, reference, deferral)
}

func deferral(ctx context.Context, tx *store.Tx, t task.Summary) (task.Step, error) {
	return task.Step{Action: task.Defer, Event: feed.TaskDeferred, Summary: "deferred"}, maySkip(ctx, tx, t, task.Defer, "Defer")
}

// Reopen makes a task that is done, failed, cancelled or deferred open again. What waits for it is blocked again.
func (s *Service) Reopen(ctx context.Context, actor domain.Actor, reference string) (task.Result, error) {
	return s.move(ctx, actor, reference, reopeningOf)
}

var reopening = task.Step{Action: task.Reopen, Event: feed.TaskReopened, Summary: "reopened"}

func reopeningOf(ctx context.Context, tx *store.Tx, t task.Summary) (task.Step, error) {
	if t.Dropped {
		return task.Step{}, domain.Errorf(domain.GateFailed, "%s has been dropped from its design", t.ID).Next("%s", task.HowToBringBack(t))
	}
	return reopening, mayTryAgain(ctx, tx, t)
}

// decider chooses the step for a task as it stands under lock.
type decider func(context.Context, *store.Tx, task.Summary) (task.Step, error)

func (decide decider) take(ctx context.Context, tx *store.Tx, reference string) (task.Result, error) {
	t, err := task.LockForStep(ctx, tx, reference)
	if err != nil {
		return task.Result{}, err
	}
	step, err := decide(ctx, tx, t.Summary)
	if err != nil {
		return task.Result{}, err
	}
	if err := task.CheckTransition(t.Summary, step.Action); err != nil {
		return task.Result{}, err
	}
	moved, err := t.Take(ctx, tx, step)
	return task.Result{Task: moved.Task}, err
}

func (s *Service) move(ctx context.Context, actor domain.Actor, reference string, decide decider) (task.Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return task.Result{}, err
	}
	result, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (task.Result, error) { return decide.take(ctx, tx, reference) })
	return result, decision.AskConsent(ctx, s.store, actor, err)
}

// FreeClaims releases the tasks that a user's sessions hold, or with a token those of the sessions that last used it.
func FreeClaims(ctx context.Context, tx *store.Tx, user uuid.UUID, token *uuid.UUID) error {
	if err := tx.LockGraph(ctx, tx.Actor.Workspace.ID); err != nil {
		return err
	}
	if token == nil {
		if err := task.EndReservationsOf(ctx, tx, user); err != nil {
			return err
		}
	}
	held, err := tx.TaskListHeldByUser(ctx, tx.Actor.Workspace.ID, user, token)
	for _, id := range held {
		t, err := task.LockForStep(ctx, tx, domain.TaskID(id).String())
		if err != nil {
			return err
		}
		release := task.Step{
			Action: task.Release, Event: feed.TaskReleased, Summary: "forced the release of",
			Outcome: task.Forced, Message: "Its session has lost its access.",
		}
		if t.Dropped {
			release.Action, release.Event = task.Cancel, feed.TaskCancelled
		}
		if _, err := t.Take(ctx, tx, release); err != nil {
			return err
		}
	}
	return err
}
