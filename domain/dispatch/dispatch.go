package dispatch

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// State is how a delivery stands.
type State string

// The states.
const (
	Queued     State = "queued"
	Delivering State = "delivering"
	Delivered  State = "delivered"
	Failed     State = "failed"
	Dropped    State = "dropped"
)

// States returns every state.
func States() []State {
	return []State{Queued, Delivering, Delivered, Failed, Dropped}
}

// Dispatch is the delivery of one event.
type Dispatch struct {
	ID      uuid.UUID  `json:"id"`
	State   State      `json:"state" enum:"queued,delivering,delivered,failed,dropped"`
	Reason  string     `json:"reason" doc:"Why it failed, was dropped or was queued again."`
	Event   AgentEvent `json:"event"`
	Depth   int32      `json:"depth" doc:"How many agents in a row stand between it and a person."`
	Cause   *uuid.UUID `json:"cause" doc:"The wake in which its source was running."`
	Wake    *uuid.UUID `json:"wake" doc:"The wake that carries it, or did last."`
	Tries   int32      `json:"tries"`
	MovedAt time.Time  `json:"moved_at" doc:"When it came to its state."`

	user                        *uuid.UUID
	byPerson, answers, launches bool
}

// Result is the answer that carries one dispatch.
type Result struct {
	Dispatch Dispatch `json:"dispatch"`
}

// Of returns the dispatches in some rows.
func Of(rows ...query.DispatchDetail) ([]Dispatch, error) {
	dispatches := make([]Dispatch, len(rows))
	for i, row := range rows {
		event, err := eventOf(row)
		if err != nil {
			return nil, err
		}
		dispatches[i] = Dispatch{
			ID: row.ID, State: State(row.State), Reason: row.Reason, Event: event, Depth: row.Depth, Cause: row.CauseID, Wake: row.WakeID,
			Tries: row.Tries, MovedAt: row.MovedAt, user: row.UserID, byPerson: row.ByPerson, answers: row.IsAnswer, launches: row.Launches,
		}
	}
	return dispatches, nil
}

// Get returns one dispatch of the actor's workspace.
func Get(ctx context.Context, tx *store.Tx, id uuid.UUID) (Dispatch, error) {
	row, err := tx.DispatchGet(ctx, tx.Actor.Workspace.ID, id)
	if err != nil {
		return Dispatch{}, err
	}
	dispatches, err := Of(row)
	if err != nil {
		return Dispatch{}, err
	}
	return dispatches[0], nil
}

// MayWake is the rule for whose word starts a session, or reaches one that runs unattended. Nil wakers are everyone.
func (d Dispatch) MayWake(wakers []uuid.UUID) bool {
	return d.answers || d.user == nil || wakers == nil || slices.Contains(wakers, *d.user)
}

// IsFreshFromPerson reports whether a person has stepped in with it since the session's last wake.
func (d Dispatch) IsFreshFromPerson() bool {
	return d.byPerson && d.Tries == 0
}

// Launches reports whether it may start its session's first conversation.
func (d Dispatch) Launches() bool {
	return d.launches
}

// IDs returns the id of each dispatch.
func IDs(dispatches []Dispatch) []uuid.UUID {
	return domain.Map(dispatches, func(d Dispatch) uuid.UUID { return d.ID })
}

// Change is where dispatches go next.
type Change struct {
	From   []State
	To     State
	Reason string
	Wake   *uuid.UUID
}

// Move changes those of the dispatches that are still in a state to move from, and returns them. The feed hears of each end.
func Move(ctx context.Context, tx *store.Tx, dispatches []Dispatch, change Change) (moved []Dispatch, err error) {
	if len(dispatches) == 0 {
		return nil, nil
	}
	ids, err := tx.DispatchMove(ctx, query.DispatchMoveParams{
		WorkspaceID: tx.Actor.Workspace.ID, IDs: IDs(dispatches), State: string(change.To), Reason: change.Reason, WakeID: change.Wake, Now: tx.Now,
		FromStates: domain.Map(change.From, func(state State) string { return string(state) }),
	})
	var facts []feed.Fact
	for _, d := range dispatches {
		if !slices.Contains(ids, d.ID) {
			continue
		}
		d.State, d.Reason, d.Wake, d.MovedAt = change.To, change.Reason, change.Wake, tx.Now
		if moved = append(moved, d); d.State != Queued && d.State != Delivering {
			facts = append(facts, d.fact())
		}
	}
	if err != nil || len(facts) == 0 {
		return moved, err
	}
	return moved, feed.Record(ctx, tx, facts...)
}

type factData struct {
	Dispatch uuid.UUID `json:"dispatch_id"`
	Session  uuid.UUID `json:"session_id"`
	Type     Type      `json:"event_type"`
	Reason   string    `json:"reason,omitempty"`
}

// announced holds the states that the feed hears of.
var announced = map[State]struct {
	event feed.Type
	verb  string
}{
	Queued:    {feed.DispatchQueued, "queued"},
	Delivered: {feed.DispatchDelivered, "delivered"},
	Failed:    {feed.DispatchFailed, "could not deliver"},
	Dropped:   {feed.DispatchDropped, "dropped"},
}

func (d Dispatch) fact() feed.Fact {
	event, move := d.Event, announced[d.State]
	fact := feed.Fact{
		Type: move.event, Summary: move.verb + " " + event.Type.Words() + " to " + event.Session.Alias,
		Data: factData{d.ID, event.Session.ID, event.Type, d.Reason},
	}
	if event.Task != nil {
		fact.Task, fact.Summary = event.Task.ID, fact.Summary+" about"
	}
	return fact
}
