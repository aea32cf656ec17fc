package dispatch

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation/wakes"
	"github.com/sinaris/sinaris/domain/store"
)

// How many bytes of events go at once. Hosts cut what a hook says at about 10,000 characters.
const (
	RoomInHook = 8 << 10
	RoomInWake = 1 << 20
)

const (
	// confirmPatience is how long a hook has to say that it got what it took.
	confirmPatience = 5 * time.Second
	// readAtOnce bounds the dispatches that one use case reads of a session, or drops.
	readAtOnce = 1_000
)

// Pending returns what some sessions have not had yet, oldest first.
func Pending(ctx context.Context, tx *store.Tx, sessions ...uuid.UUID) ([]Dispatch, error) {
	rows, err := tx.DispatchListPending(ctx, sessions, tx.Actor.Workspace.ID, readAtOnce)
	if err != nil {
		return nil, err
	}
	return Of(rows...)
}

// Tidy queues again what a hook took and lost, and drops what is stale: for one session, or with nil for all.
func Tidy(ctx context.Context, tx *store.Tx, session *uuid.UUID) error {
	workspace := tx.Actor.Workspace
	unconfirmed := query.DispatchRequeueUnconfirmedParams{
		WorkspaceID: workspace.ID, SessionID: session, Before: tx.Now.Add(-confirmPatience), DepthLimit: workspace.Budget.WakeDepth,
	}
	if err := tx.DispatchRequeueUnconfirmed(ctx, unconfirmed); err != nil {
		return err
	}
	stale, err := tx.DispatchListStale(ctx, query.DispatchListStaleParams{
		WorkspaceID: workspace.ID, SessionID: session, Now: tx.Now, LapsedBefore: workspace.LapsedBefore(tx.Now), MaxRows: readAtOnce,
	})
	if err != nil {
		return err
	}
	for _, row := range stale {
		d, err := Get(ctx, tx, row.ID)
		if err == nil {
			_, err = Move(ctx, tx.AsHub(), []Dispatch{d}, Change{From: []State{Queued, Failed}, To: Dropped, Reason: row.Reason, Wake: d.Wake})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Stale returns the dispatches that [Tidy] would drop.
func Stale(ctx context.Context, tx *store.Tx) ([]uuid.UUID, error) {
	return tx.DispatchListStaleIDs(ctx, tx.Actor.Workspace.ID, tx.Now, tx.Actor.Workspace.LapsedBefore(tx.Now))
}

// Fitting returns the first dispatches whose events fit in room bytes. It cuts the text of a first one that would not.
func Fitting(dispatches []Dispatch, room int) []Dispatch {
	used := 0
	for i := range dispatches {
		event := &dispatches[i].Event
		for i == 0 && sizeOf(*event) > room && event.UserPayload+event.Facts.Question != "" {
			event.cut()
		}
		if used += sizeOf(*event); used > room && i > 0 {
			return dispatches[:i]
		}
	}
	return dispatches
}

func sizeOf(event AgentEvent) int {
	return len(Render([]AgentEvent{event}, "")) - len(preface)
}

// cut takes a quarter off the longer of the event's texts.
func (e *AgentEvent) cut() {
	text := &e.UserPayload
	if len(e.Facts.Question) > len(*text) {
		text = &e.Facts.Question
	}
	*text, e.Facts.PayloadCut = domain.Head(*text, len(*text)*3/4), e.Facts.PayloadCut || text == &e.UserPayload
}

// Events returns the event of each dispatch.
func Events(dispatches []Dispatch) []AgentEvent {
	return domain.Map(dispatches, func(d Dispatch) AgentEvent { return d.Event })
}

// Take hands the actor's session what waits for it, to be confirmed. The caller holds the session's row.
// A session that a runner has woken gets only what could have woken it.
func Take(ctx context.Context, tx *store.Tx, room int) ([]Dispatch, error) {
	session := tx.Actor.Session.ID
	if err := Tidy(ctx, tx, &session); err != nil {
		return nil, err
	}
	pending, err := Pending(ctx, tx, session)
	if err != nil {
		return nil, err
	}
	wake, err := tx.WakeGetRunning(ctx, tx.Actor.Workspace.ID, session)
	isWoken := err == nil
	if !isWoken && !db.IsMissing(err) {
		return nil, err
	}
	due := slices.DeleteFunc(pending, func(d Dispatch) bool {
		return d.State == Delivering || (isWoken && (d.State == Failed || !d.MayWake(wake.Wakers)))
	})
	return Move(ctx, tx, Fitting(due, room), Change{From: []State{Queued, Failed}, To: Delivering})
}

// Confirm records that the actor's session has had what it took. The caller holds the session's row.
// In a wake they stand or fall with the run, which may fail before the model reads them.
func Confirm(ctx context.Context, tx *store.Tx, ids []uuid.UUID) ([]Dispatch, error) {
	workspace, session := tx.Actor.Workspace.ID, tx.Actor.Session.ID
	pending, err := Pending(ctx, tx, session)
	if err != nil {
		return nil, err
	}
	taken := slices.DeleteFunc(pending, func(d Dispatch) bool { return d.Wake != nil || d.Tries == 0 || !slices.Contains(ids, d.ID) })
	change := Change{From: []State{Queued, Delivering}, To: Delivered}
	wake, err := tx.WakeGetRunning(ctx, workspace, session)
	if err == nil {
		change.To, change.Wake = Delivering, &wake.ID
		err = wakes.Carry(ctx, tx, wake.ID, IDs(taken), Deepest(taken))
	}
	if err != nil && !db.IsMissing(err) {
		return nil, err
	}
	return Move(ctx, tx, taken, change)
}

// Deepest returns the greatest depth among dispatches.
func Deepest(dispatches []Dispatch) (depth int32) {
	for _, d := range dispatches {
		depth = max(depth, d.Depth)
	}
	return depth
}
