package task

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// isKeptFor reports whether the actor's session may take a task that is reserved. It may even after the reservation has lapsed.
func (s Summary) isKeptFor(actor domain.Actor) bool {
	return s.reservedFor != nil && actor.Session != nil && *s.reservedFor == actor.Session.ID && (s.Status == InReview || !s.Blocked)
}

func reservedForAnother(task Summary) error {
	return domain.Errorf(domain.AlreadyClaimed, "%s is reserved for %s", task.ID, task.ReservedFor).
		Next("claim another task; a reservation lasts one lease").With(domain.Details{Owner: task.reservedFor.String()})
}

// lockWithOwner is [lock] for a task that may come back to its owner, whose row comes first in the lock order.
func lockWithOwner(ctx context.Context, tx *store.Tx, reference string) (Task, error) {
	seen, err := find(ctx, tx, reference)
	if err != nil {
		return Task{}, err
	}
	if seen.Owner != nil {
		if _, err := tx.SessionLock(ctx, tx.Actor.Workspace.ID, *seen.Owner); err != nil {
			return Task{}, err
		}
	}
	task, err := lock(ctx, tx, seen.ID.String())
	if err == nil && task.Attempt != seen.Attempt {
		err = domain.Errorf(domain.InvalidTransition, "%s has just moved on to another attempt", task.ID).Next("sinaris task show %s", task.ID)
	}
	return task, err
}

// comeBack returns a task that waits or is in review to its owner, with the event that says why. The caller holds both rows.
func comeBack(ctx context.Context, tx *store.Tx, task Summary, event dispatch.Draft) (Task, error) {
	if task.Owner == nil { // It was imported as it is, so no attempt can hold the event's text.
		note := channel.AppendRequest{Type: noteType, Body: domain.Head(event.Payload, domain.MaxEntryLength)}
		if _, err := channel.Note(ctx, tx, task.ID.String(), note, "task.noted", "left a note on"); err != nil {
			return Task{}, err
		}
		return openToAnyone(ctx, tx, task, "opened again")
	}
	mayWork, err := tx.SessionMayWork(ctx, tx.Actor.Workspace.ID, *task.Owner)
	if err != nil {
		return Task{}, err
	}
	if !mayWork {
		return openToAnyone(ctx, tx, task, "released, as "+*task.OwnerAlias+" has no access,")
	}
	returned := feed.Fact{Type: "task.returned", Task: task.ID, Summary: "gave " + *task.OwnerAlias + " back"}
	result, err := handOver(ctx, tx, task.ID, dispatch.Target{ID: *task.Owner, Alias: *task.OwnerAlias}, returned, event)
	return result.Task, err
}

// openToAnyone is for a task whose session has lost its access. Its next owner finds the answer or the review in its packet.
func openToAnyone(ctx context.Context, tx *store.Tx, task Summary, summary string) (Task, error) {
	err := tx.TaskSetStatus(ctx, query.TaskSetStatusParams{WorkspaceID: tx.Actor.Workspace.ID, ID: int64(task.ID), Status: string(Open), Now: tx.Now})
	if err == nil {
		err = feed.Record(ctx, tx, feed.Fact{Type: "task.released", Task: task.ID, Summary: summary})
	}
	if err != nil {
		return Task{}, err
	}
	return load(ctx, tx, task.ID)
}

// handOver gives a session a task: at once, with the fact started, if it is free, and otherwise for its next claim.
// Either way the task is kept for it for one lease. The caller holds both rows.
func handOver(ctx context.Context, tx *store.Tx, id domain.TaskID, to dispatch.Target, started feed.Fact, event dispatch.Draft) (DispatchResult, error) {
	_, err := tx.SessionHeldTask(ctx, tx.Actor.Workspace.ID, to.ID)
	if db.IsMissing(err) {
		err = startAttempt(ctx, tx, id, to.ID, true, started)
	} else if err == nil {
		err = reserve(ctx, tx, id, to)
	}
	if err != nil {
		return DispatchResult{}, err
	}
	return tell(ctx, tx, id, to.ID, event)
}

func reserve(ctx context.Context, tx *store.Tx, id domain.TaskID, to dispatch.Target) error {
	err := tx.TaskSetStatus(ctx, query.TaskSetStatusParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(id), Status: string(Open), ReservedFor: &to.ID, ReservedAt: &tx.Now, Now: tx.Now,
	})
	if err != nil {
		return err
	}
	return feed.Record(ctx, tx, feed.Fact{Type: "task.reserved", Task: id, Summary: "reserved for " + to.Alias})
}

// tell queues an event about a task that is now the session's.
func tell(ctx context.Context, tx *store.Tx, id domain.TaskID, session uuid.UUID, event dispatch.Draft) (result DispatchResult, err error) {
	if result.Task, err = load(ctx, tx, id); err != nil {
		return result, err
	}
	event.To, event.Task, event.NeedsTask, event.Facts.TaskStatus = session, id, true, string(result.Task.Status)
	result.Dispatch, err = dispatch.Queue(ctx, tx, event)
	return result, err
}
