package activation

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Remedy is what a person does about a trouble.
type Remedy string

// The remedies.
const (
	ResumeSession Remedy = "resume"
	StopSession   Remedy = "stop"
	DropDispatch  Remedy = "drop"
	ReleaseTask   Remedy = "release"
	RaiseBudget   Remedy = "raise"
)

// MendRequest applies a remedy to a trouble as a person saw it.
type MendRequest struct {
	// Trouble, Session and Subject are the trouble's [Trouble.ID], session and [Trouble.Subject] when it was shown.
	Trouble string
	Session uuid.UUID
	Subject string
	Remedy  Remedy
	// Limit is the budget's new value, for [RaiseBudget].
	Limit int64
}

// Mend applies a remedy, unless the trouble has gone or is now about another task or budget. It returns the trouble that it mended.
func (s *Service) Mend(ctx context.Context, actor domain.Actor, request MendRequest) (Trouble, error) {
	if err := actor.Require(request.Remedy.permission()); err != nil {
		return Trouble{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Trouble, error) {
		tx, err := request.lock(ctx, tx)
		if err != nil {
			return Trouble{}, err
		}
		troubles, err := Troubles(ctx, tx)
		if err != nil {
			return Trouble{}, err
		}
		trouble := first(troubles, func(t Trouble) bool { return t.ID() == request.Trouble })
		if trouble == nil {
			return Trouble{}, domain.SettledMeanwhile()
		}
		if trouble.Subject() != request.Subject {
			return Trouble{}, domain.Errorf(domain.RevisionConflict, "that has changed since you saw it").Next("look at it again")
		}
		return *trouble, request.apply(ctx, tx, *trouble)
	})
}

func (r Remedy) permission() domain.Permission {
	switch r {
	case StopSession, DropDispatch:
		return domain.Steer
	case ReleaseTask:
		return domain.OverrideClaim
	case RaiseBudget:
		return domain.AdministerPolicy
	default:
		return domain.Work
	}
}

// lock holds what a trouble is worked out from: the workspace's budgets, the session and the task.
// It returns the transaction with the budgets as they are now.
func (r MendRequest) lock(ctx context.Context, tx *store.Tx) (*store.Tx, error) {
	// A release needs the graph lock, which comes first in the lock order.
	if err := tx.LockGraphShared(ctx, tx.Actor.Workspace.ID); err != nil {
		return nil, err
	}
	tx, err := workspace.LockSettings(ctx, tx)
	if err != nil {
		return nil, err
	}
	if _, err := tx.SessionLock(ctx, tx.Actor.Workspace.ID, r.Session); db.IgnoreMissing(err) != nil {
		return nil, err
	}
	if id, isTask := domain.ParseTaskID(r.Subject); isTask {
		// If there is no such task, no trouble has it as its subject.
		if _, err := task.LockForStep(ctx, tx, id.String()); err != nil && domain.CodeOf(err) != domain.NotFound {
			return nil, err
		}
	}
	return tx, nil
}

func (r MendRequest) apply(ctx context.Context, tx *store.Tx, trouble Trouble) (err error) {
	switch {
	case r.Remedy == ResumeSession:
		_, err = resume(ctx, tx, trouble.Session.String(), ResumeRequest{})
	case r.Remedy == StopSession:
		_, err = stop(ctx, tx, trouble.Session.String())
	case r.Remedy == DropDispatch && trouble.Dispatch != nil:
		_, err = dispatch.Drop(ctx, tx, trouble.Dispatch.String())
	case r.Remedy == ReleaseTask && trouble.Task != nil:
		_, err = lifecycle.ForceRelease(ctx, tx, trouble.Task.String())
	case r.Remedy == RaiseBudget && trouble.Raise != nil:
		_, err = workspace.Change(ctx, tx, workspace.SetRequest{WakeSettings: workspace.WithLimit(trouble.Raise.Key, r.Limit)})
	default:
		err = domain.Errorf(domain.Invalid, "the form does not say what to do").Next("press one of its buttons")
	}
	return err
}
