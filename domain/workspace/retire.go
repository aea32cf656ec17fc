package workspace

import (
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Title is the workspace's name, with a mark if it is archived.
func (w Workspace) Title() string {
	if w.Archived {
		return w.Name + " (archived)"
	}
	return w.Name
}

// Archive leaves the workspace whole and readable, and refuses all work in it.
func (s *Service) Archive(ctx context.Context, actor domain.Actor) (Result, error) {
	return s.setArchived(ctx, actor, true, feed.Fact{Type: feed.WorkspaceArchived, Summary: "archived the workspace", IsAudited: true})
}

// Unarchive lets work go on.
func (s *Service) Unarchive(ctx context.Context, actor domain.Actor) (Result, error) {
	return s.setArchived(ctx, actor, false, feed.Fact{Type: feed.WorkspaceUnarchived, Summary: "unarchived the workspace", IsAudited: true})
}

func (s *Service) setArchived(ctx context.Context, actor domain.Actor, isArchived bool, fact feed.Fact) (Result, error) {
	if err := actor.Require(domain.Retire); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		if isArchived {
			if err := checkNoneAwake(ctx, tx); err != nil {
				return Result{}, err
			}
		}
		row, err := tx.WorkspaceUpdate(ctx, query.WorkspaceUpdateParams{ID: actor.Workspace.ID, IsArchived: &isArchived})
		if err != nil {
			return Result{}, err
		}
		if isArchived != actor.Workspace.IsArchived {
			if err := feed.Record(ctx, tx, fact); err != nil {
				return Result{}, err
			}
		}
		return resultOf(ctx, tx, Entered(row))
	})
}

// checkNoneAwake takes the wakes lock, so a wake that is beginning either shows here, or finds the workspace archived.
func checkNoneAwake(ctx context.Context, tx *store.Tx) error {
	if err := tx.LockWakes(ctx, tx.Actor.Workspace.ID); err != nil {
		return err
	}
	isAwake, err := tx.WakeExistsOpen(ctx, tx.Actor.Workspace.ID)
	if err != nil {
		return err
	}
	if isAwake {
		return domain.Errorf(domain.InvalidTransition, "a runner has a session awake, which could not be stopped afterwards").
			Next("wait for it, or stop it on the Agents page")
	}
	return nil
}

// CheckNotArchived refuses work in a workspace that has been archived since the actor entered it.
// The answer holds until the transaction ends if the caller has the wakes lock.
func CheckNotArchived(ctx context.Context, tx *store.Tx) error {
	isArchived, err := tx.WorkspaceIsArchived(ctx, tx.Actor.Workspace.ID)
	if err != nil {
		return err
	}
	actor, present := tx.Actor, *tx.Actor.Workspace
	actor.Workspace, present.IsArchived = &present, isArchived
	return actor.Require(domain.Work)
}

// DeleteRequest confirms which workspace is meant.
type DeleteRequest struct {
	Name string `json:"name" doc:"The workspace's name, exactly."`
}

// Delete removes an archived workspace and all that is in it, for good. Its audit entries and payments stay.
func (s *Service) Delete(ctx context.Context, actor domain.Actor, request DeleteRequest) (Result, error) {
	if err := actor.Require(domain.Retire); err != nil {
		return Result{}, err
	}
	w := actor.Workspace
	if request.Name != w.Name {
		return Result{}, domain.Errorf(domain.Invalid, "this workspace is called %q, and nothing was deleted", w.Name).
			Next("give exactly that name, if it is the one to delete").With(domain.Details{Field: "name"})
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		isArchived, err := tx.WorkspaceLockIsArchived(ctx, w.ID)
		if err != nil {
			return Result{}, err
		}
		if !isArchived {
			return Result{}, domain.Errorf(domain.InvalidTransition, "only an archived workspace can be deleted").Next("sinaris workspace archive")
		}
		act := audit.Act{Action: "workspace.deleted", Subject: w.Name, Summary: "deleted the workspace"}
		if err := tx.WorkspaceDelete(ctx, w.ID); err != nil {
			return Result{}, err
		}
		return Result{describe(w)}, audit.Record(tx, act)
	})
}
