package task

import (
	"cmp"
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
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
	Task     Task               `json:"task"`
	Dispatch *dispatch.Dispatch `json:"dispatch" doc:"Null if the session is a person's, or the caller's own."`
}

// Assign gives a session a task that could be claimed: at once if the session is free, and otherwise for its next claim.
func (s *Service) Assign(ctx context.Context, actor domain.Actor, reference string, request AssignRequest) (DispatchResult, error) {
	err := cmp.Or(
		actor.Require(domain.Work), domain.RequireText("session", request.To, domain.MaxNameLength),
		domain.CheckText("message", request.Message, domain.MaxTextLength),
	)
	if err != nil {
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
	if mayWork, err := tx.SessionMayWork(ctx, tx.Actor.Workspace.ID, to.ID); err != nil || !mayWork {
		return result, cmp.Or[error](err, domain.Errorf(domain.InvalidTransition, "the user of %s may no longer work here", to.Alias).Next("sinaris agent list"))
	}
	task, err := lock(ctx, tx, reference)
	if err != nil {
		return result, err
	}
	event.Type, event.Facts.EarlierAttempts = dispatch.AssignmentRequested, task.Attempt
	if task.Status == InProgress && task.Owner != nil && *task.Owner == to.ID {
		event.Facts.EarlierAttempts--
		return remind(ctx, tx, task, event)
	}
	if err := takeFromAnyOwner(ctx, tx, task.Summary, to); err != nil {
		return result, err
	}
	assigned := feed.Fact{Type: "task.assigned", Task: task.ID, Summary: "put " + to.Alias + " on", IsAudited: task.isHeldAt(tx.Now)}
	return handOver(ctx, tx, task.ID, to, assigned, event)
}

// takeFromAnyOwner refuses a task that cannot be assigned, and ends the attempt of one that can.
func takeFromAnyOwner(ctx context.Context, tx *store.Tx, task Summary, to dispatch.Target) error {
	mayOverride := tx.Actor.Require(domain.OverrideClaim) == nil
	switch {
	case !task.Status.Allows(Claim):
		return checkTransition(task, Assign)
	case task.Blocked:
		return domain.Errorf(domain.NotReady, "%s is not ready, so no session could start on it", task.ID).Next("sinaris why %s", task.ID)
	case task.Status == Open && task.ReservedFor != "" && *task.reservedFor != to.ID && !mayOverride:
		return reservedForAnother(task)
	case task.Owner == nil:
		return nil
	}
	outcome := Lapsed
	if task.isHeldAt(tx.Now) {
		owner, err := tx.SessionGet(ctx, tx.Actor.Workspace.ID, *task.Owner)
		if err != nil || !mayOverride || agent.StateOf(tx, owner) != agent.Offline {
			return cmp.Or(err, alreadyClaimed(task, tx.Now))
		}
		outcome = Forced
	}
	return tx.AttemptEnd(ctx, query.AttemptEndParams{WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(task.ID), Outcome: string(outcome), Now: tx.Now})
}

// Continue asks the session that has a task, or has it reserved, to carry on with it.
func (s *Service) Continue(ctx context.Context, actor domain.Actor, reference string, request ContinueRequest) (DispatchResult, error) {
	if err := cmp.Or(actor.Require(domain.Work), domain.CheckText("message", request.Message, domain.MaxTextLength)); err != nil {
		return DispatchResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (DispatchResult, error) {
		task, err := lock(ctx, tx, reference)
		switch {
		case err != nil:
			return DispatchResult{}, err
		case !task.Status.Allows(Claim):
			return DispatchResult{}, checkTransition(task.Summary, Continue)
		case task.Owner == nil && task.reservedFor == nil:
			return DispatchResult{}, domain.Errorf(domain.InvalidTransition, "no session has %s, so none can carry on with it", task.ID).
				Next("sinaris task assign %s --to SESSION", task.ID)
		}
		return remind(ctx, tx, task, dispatch.Draft{Type: dispatch.ContinuationRequested, Payload: request.Message})
	})
}

// remind tells a session of a task that is its own already, and keeps the task for it for another lease.
func remind(ctx context.Context, tx *store.Tx, task Task, event dispatch.Draft) (DispatchResult, error) {
	if err := tx.TaskKeepFromNow(ctx, tx.Now, tx.Actor.Workspace.ID, int64(task.ID)); err != nil {
		return DispatchResult{}, err
	}
	return tell(ctx, tx, task.ID, *cmp.Or(task.Owner, task.reservedFor), event)
}
