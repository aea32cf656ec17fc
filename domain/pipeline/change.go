package pipeline

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

type eventData struct {
	Status Status `json:"status"`
	Digest string `json:"digest,omitempty"`
}

// tell records an event, and returns the run as it then is.
func (r Summary) tell(ctx context.Context, tx *store.Tx, event feed.Type, summary string) (Result, error) {
	result, err := Get(ctx, tx, r.ID.String())
	if err != nil {
		return Result{}, err
	}
	data := eventData{result.Run.Status, domain.ValueOr(result.Run.Patch, Patch{}).Digest}
	return result, feed.Record(ctx, tx, feed.Fact{Type: event, Subject: r.ID.String(), Summary: summary, Data: data})
}

func (r Summary) save(ctx context.Context, tx *store.Tx, status Status) error {
	return tx.PipelineRunUpdate(ctx, query.PipelineRunUpdateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(r.ID), Status: string(status), Failure: r.Failure, Turn: r.Turn, Now: tx.Now,
	})
}

// change runs a use case on a locked run.
func change[T any](ctx context.Context, s *Service, actor domain.Actor, id string, do func(*store.Tx, Summary) (T, error)) (result T, err error) {
	if err := actor.Require(domain.Work); err != nil {
		return result, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (T, error) {
		run, err := lock(ctx, tx, id)
		if err != nil {
			return result, err
		}
		return do(tx, run)
	})
}

func (r Summary) checkSession(actor domain.Actor) error {
	if domain.ValueOr(actor.SessionID(), uuid.Nil) != r.Session {
		return domain.Errorf(domain.NotOwner, "%s belongs to the session %s", r.ID, r.Alias).Next("carry on where it was started")
	}
	return nil
}

func (r Summary) checkTurn(actor domain.Actor, turn int32) error {
	if err := r.checkSession(actor); err != nil || turn == r.Turn {
		return err
	}
	return domain.Errorf(domain.ClaimLost, "%s has been resumed by another process", r.ID).Next("leave it to that one")
}

func (r Summary) refuse(act string) error {
	state := "is " + r.Status.Words() + ", and cannot " + act
	if act == "be "+r.Status.Words() {
		state = "is " + r.Status.Words() + " already"
	}
	return domain.Errorf(domain.InvalidTransition, "%s %s", r.ID, state).
		Next("%s", cmp.Or(r.Next(), "sinaris pipeline show "+r.ID.String()))
}
