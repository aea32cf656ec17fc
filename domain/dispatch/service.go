package dispatch

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Service carries out the use cases of dispatches that wake no one.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// ReceiveRequest asks for the events that wait for the caller's session.
type ReceiveRequest struct {
	Peek bool `json:"peek,omitempty" doc:"Leave them queued."`
}

// Received is some events, oldest first.
type Received struct {
	Items []AgentEvent `json:"items" nullable:"false"`
}

// Receive hands the actor's session its events, which are then delivered.
func (s *Service) Receive(ctx context.Context, actor domain.Actor, request ReceiveRequest) (Received, error) {
	transact := store.Write[Received]
	if request.Peek {
		transact = store.Rehearse[Received]
	}
	if err := actor.Require(domain.Work); err != nil {
		return Received{}, err
	}
	if err := requireSession(actor); err != nil {
		return Received{}, err
	}
	return transact(ctx, s.store, actor, func(tx *store.Tx) (Received, error) {
		if _, err := tx.SessionLock(ctx, actor.Workspace.ID, actor.Session.ID); err != nil {
			return Received{}, err
		}
		taken, err := Take(ctx, tx, RoomInWake)
		if err == nil {
			_, err = Confirm(ctx, tx, IDs(taken))
		}
		return Received{Events(taken)}, err
	})
}

func requireSession(actor domain.Actor) error {
	if actor.Session == nil || actor.Kind != domain.Agent {
		return domain.Errorf(domain.Invalid, "events go to an agent session, and the call names none").
			Next("pass --session ALIAS, or look at them with `sinaris dispatch list`").With(domain.Details{Field: "session"})
	}
	return nil
}

// ConfirmRequest names the dispatches whose events a hook has passed on.
type ConfirmRequest struct {
	IDs []uuid.UUID `json:"ids" maxItems:"2000"`
}

// Confirmed says how many of them were still waiting for that.
type Confirmed struct {
	Count int `json:"confirmed"`
}

// Confirm ends the delivery that a hook began. With no such word, the events are handed over again.
func (s *Service) Confirm(ctx context.Context, actor domain.Actor, request ConfirmRequest) (Confirmed, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Confirmed{}, err
	}
	if err := requireSession(actor); err != nil {
		return Confirmed{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Confirmed, error) {
		if _, err := tx.SessionLock(ctx, actor.Workspace.ID, actor.Session.ID); err != nil {
			return Confirmed{}, err
		}
		confirmed, err := Confirm(ctx, tx, request.IDs)
		return Confirmed{len(confirmed)}, err
	})
}

// Drop gives up a dispatch that is queued or has failed. What caused it stays as it is.
func (s *Service) Drop(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	if err := actor.Require(domain.Steer); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return Drop(ctx, tx, id) })
}

// Drop is [Service.Drop] inside another use case, which answers for the permission.
func Drop(ctx context.Context, tx *store.Tx, id string) (Result, error) {
	parsed, _ := uuid.Parse(id) // Any other text is the id of none.
	d, err := Get(ctx, tx, parsed)
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no dispatch %.100q", id).Next("sinaris dispatch list")
	}
	if err != nil {
		return Result{}, err
	}
	change := Change{From: []State{Queued, Failed}, To: Dropped, Reason: tx.Actor.Name() + " dropped it", Wake: d.Wake}
	dropped, err := Move(ctx, tx, []Dispatch{d}, change)
	if err != nil {
		return Result{}, err
	}
	if len(dropped) == 0 {
		return Result{}, notDroppable(d)
	}
	return Result{dropped[0]}, nil
}

func notDroppable(d Dispatch) error {
	refusal := domain.Errorf(domain.InvalidTransition, "only a queued or failed dispatch can be dropped, and this one is %s", d.State)
	if slices.Contains([]State{Delivered, Dropped}, d.State) {
		return refusal.Next("there is nothing to do")
	}
	return refusal.Next("sinaris agent stop %s", d.Event.Session.Alias)
}
