package lifecycle

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

func reservedForAnother(t task.Summary) error {
	return domain.Errorf(domain.AlreadyClaimed, "%s is reserved for %s", t.ID, t.ReservedFor).
		Next("claim another task; a reservation lasts one lease").With(domain.Details{Owner: t.ReservedSession.String()})
}

// lockWithOwner is [task.Lock] for a task that may come back to its owner, whose row comes first in the lock order.
func lockWithOwner(ctx context.Context, tx *store.Tx, reference string) (task.Task, error) {
	seen, err := task.Find(ctx, tx, reference)
	if err != nil {
		return task.Task{}, err
	}
	if seen.Owner != nil {
		if _, err := tx.SessionLock(ctx, tx.Actor.Workspace.ID, *seen.Owner); err != nil {
			return task.Task{}, err
		}
	}
	t, err := task.Lock(ctx, tx, seen.ID.String())
	if err == nil && t.Attempt != seen.Attempt {
		err = domain.Errorf(domain.InvalidTransition, "%s has just moved on to another attempt", t.ID).Next("sinaris task show %s", t.ID)
	}
	return t, err
}

// returnToOwner returns a task that waits or is in review to its owner, with the event that says why. The caller holds both rows.
func returnToOwner(ctx context.Context, tx *store.Tx, t task.Summary, event dispatch.Draft) (task.Task, error) {
	if t.Owner == nil { // It was imported as it is, so no attempt can hold the event's text.
		note := channel.AppendRequest{Type: task.NoteType, Body: domain.Head(event.Payload, domain.MaxEntryLength)}
		if _, err := channel.Note(ctx, tx, t.ID.String(), note, feed.TaskNoted, "left a note on"); err != nil {
			return task.Task{}, err
		}
		return openToAnyone(ctx, tx, t, "opened again")
	}
	mayWork, err := tx.SessionMayWork(ctx, tx.Actor.Workspace.ID, *t.Owner)
	if err != nil {
		return task.Task{}, err
	}
	if !mayWork {
		return openToAnyone(ctx, tx, t, "released, as "+*t.OwnerAlias+" has no access,")
	}
	returned := feed.Fact{Type: feed.TaskReturned, Task: t.ID, Summary: "gave " + *t.OwnerAlias + " back"}
	result, err := handOver(ctx, tx, t.ID, dispatch.Target{ID: *t.Owner, Alias: *t.OwnerAlias}, returned, event)
	return result.Task, err
}

// openToAnyone is for a task whose session has lost its access. Its next owner finds the answer or the review in its packet.
func openToAnyone(ctx context.Context, tx *store.Tx, t task.Summary, summary string) (task.Task, error) {
	if err := task.OpenFor(ctx, tx, t.ID, nil); err != nil {
		return task.Task{}, err
	}
	if err := feed.Record(ctx, tx, feed.Fact{Type: feed.TaskReleased, Task: t.ID, Summary: summary}); err != nil {
		return task.Task{}, err
	}
	return task.Load(ctx, tx, t.ID)
}

// handOver gives a session a task: at once, with the fact started, if it is free, and otherwise for its next claim.
// Either way the task is kept for it for one lease. The caller holds both rows.
func handOver(ctx context.Context, tx *store.Tx, id domain.TaskID, to dispatch.Target, started feed.Fact, event dispatch.Draft) (DispatchResult, error) {
	_, err := tx.SessionHeldTask(ctx, tx.Actor.Workspace.ID, to.ID)
	if db.IsMissing(err) {
		err = task.StartAttempt(ctx, tx, id, to.ID, true, started)
	} else if err == nil {
		err = reserve(ctx, tx, id, to)
	}
	if err != nil {
		return DispatchResult{}, err
	}
	return queueEvent(ctx, tx, id, to.ID, event)
}

func reserve(ctx context.Context, tx *store.Tx, id domain.TaskID, to dispatch.Target) error {
	if err := task.OpenFor(ctx, tx, id, &to.ID); err != nil {
		return err
	}
	return feed.Record(ctx, tx, feed.Fact{Type: feed.TaskReserved, Task: id, Summary: "reserved for " + to.Alias})
}

// queueEvent queues an event about a task that is now the session's.
func queueEvent(ctx context.Context, tx *store.Tx, id domain.TaskID, session uuid.UUID, event dispatch.Draft) (result DispatchResult, err error) {
	if result.Task, err = task.Load(ctx, tx, id); err != nil {
		return result, err
	}
	event.To, event.Task, event.NeedsTask, event.Facts.TaskStatus = session, id, true, string(result.Task.Status)
	result.Dispatch, err = dispatch.Queue(ctx, tx, event)
	return result, err
}
