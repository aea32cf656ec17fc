package lifecycle

import (
	"cmp"
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// AssignRequest gives a task to a session.
type AssignRequest struct {
	To      string `json:"to" doc:"The session's id or alias."`
	Message string `json:"message,omitempty" doc:"What to tell it."`
}

// ContinueRequest asks a task's session to carry on.
type ContinueRequest struct {
	Message string `json:"message,omitempty" doc:"What to tell it."`
}

// DispatchResult is a task, and the event that was queued about it.
type DispatchResult struct {
	Task     task.Task          `json:"task"`
	Dispatch *dispatch.Dispatch `json:"dispatch" doc:"Null if the session is a person's, or the caller's own."`
}

// Assign gives a session a task that could be claimed: at once if the session is free, and otherwise for its next claim.
func (s *Service) Assign(ctx context.Context, actor domain.Actor, reference string, request AssignRequest) (DispatchResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return DispatchResult{}, err
	}
	if err := domain.RequireText("session", request.To, domain.MaxNameLength); err != nil {
		return DispatchResult{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxTextLength); err != nil {
		return DispatchResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (DispatchResult, error) {
		session, err := agent.Find(ctx, tx, request.To)
		if err != nil {
			return DispatchResult{}, err
		}
		return Give(ctx, tx, reference, dispatch.Target{ID: session.ID, Alias: session.Alias}, dispatch.Draft{Payload: request.Message})
	})
}

// Give is [Service.Assign] inside another use case. A person may also give away a task whose owner has gone offline.
func Give(ctx context.Context, tx *store.Tx, reference string, to dispatch.Target, event dispatch.Draft) (result DispatchResult, err error) {
	if _, err := tx.SessionLock(ctx, tx.Actor.Workspace.ID, to.ID); err != nil {
		return result, err
	}
	mayWork, err := tx.SessionMayWork(ctx, tx.Actor.Workspace.ID, to.ID)
	if err != nil {
		return result, err
	}
	if !mayWork {
		return result, domain.Errorf(domain.InvalidTransition, "the user of %s may no longer work here", to.Alias).Next("sinaris agent list")
	}
	t, err := task.Lock(ctx, tx, reference)
	if err != nil {
		return result, err
	}
	event.Type, event.Facts.EarlierAttempts = dispatch.AssignmentRequested, t.Attempt
	if t.Status == task.InProgress && t.Owner != nil && *t.Owner == to.ID {
		event.Facts.EarlierAttempts--
		return remind(ctx, tx, t, event)
	}
	if err := takeFromAnyOwner(ctx, tx, t.Summary, to); err != nil {
		return result, err
	}
	assigned := feed.Fact{Type: feed.TaskAssigned, Task: t.ID, Summary: "put " + to.Alias + " on", IsAudited: t.IsHeldAt(tx.Now)}
	return handOver(ctx, tx, t.ID, to, assigned, event)
}

// takeFromAnyOwner refuses a task that cannot be assigned, and ends the attempt of one that can.
func takeFromAnyOwner(ctx context.Context, tx *store.Tx, t task.Summary, to dispatch.Target) error {
	mayOverride := tx.Actor.Require(domain.OverrideClaim) == nil
	switch {
	case !t.Status.Allows(task.Claim):
		return task.CheckTransition(t, task.Assign)
	case t.Blocked:
		return domain.Errorf(domain.NotReady, "%s is not ready, so no session could start on it", t.ID).Next("sinaris why %s", t.ID)
	case t.Status == task.Open && t.ReservedFor != "" && *t.ReservedSession != to.ID && !mayOverride:
		return reservedForAnother(t)
	case t.Owner == nil:
		return nil
	}
	outcome := task.Lapsed
	if t.IsHeldAt(tx.Now) {
		owner, err := tx.SessionGet(ctx, tx.Actor.Workspace.ID, *t.Owner)
		if err != nil {
			return err
		}
		if !mayOverride || agent.StateOf(tx, owner) != agent.Offline {
			return alreadyClaimed(t, tx.Now)
		}
		outcome = task.Forced
	}
	return task.EndAttempt(ctx, tx, t.ID, outcome)
}

// Continue asks the session that has a task, or has it reserved, to carry on with it.
func (s *Service) Continue(ctx context.Context, actor domain.Actor, reference string, request ContinueRequest) (DispatchResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return DispatchResult{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxTextLength); err != nil {
		return DispatchResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (DispatchResult, error) {
		t, err := task.Lock(ctx, tx, reference)
		switch {
		case err != nil:
			return DispatchResult{}, err
		case !t.Status.Allows(task.Claim):
			return DispatchResult{}, task.CheckTransition(t.Summary, task.Continue)
		case t.Owner == nil && t.ReservedSession == nil:
			return DispatchResult{}, domain.Errorf(domain.InvalidTransition, "no session has %s, so none can carry on with it", t.ID).
				Next("sinaris task assign %s --to SESSION", t.ID)
		}
		return remind(ctx, tx, t, dispatch.Draft{Type: dispatch.ContinuationRequested, Payload: request.Message})
	})
}

// remind tells a session of a task that is its own already, and keeps the task for it for another lease.
func remind(ctx context.Context, tx *store.Tx, t task.Task, event dispatch.Draft) (DispatchResult, error) {
	if err := task.RenewReservation(ctx, tx, t.ID); err != nil {
		return DispatchResult{}, err
	}
	return queueEvent(ctx, tx, t.ID, *cmp.Or(t.Owner, t.ReservedSession), event)
}
