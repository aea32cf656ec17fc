// Package wakes writes the record of a wake. It stands below the two packages that add to one: activation, which begins and ends it,
// and dispatch, which notes the events that reach it while it runs. It decides nothing.
package wakes

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain/store"
)

// Open stores a new wake. The caller holds the workspace's wakes lock.
func Open(ctx context.Context, tx *store.Tx, wake query.WakeCreateParams) (query.Wake, error) {
	return tx.WakeCreate(ctx, wake)
}

// Carry adds dispatches to a running wake, and makes it as deep as the deepest of them.
func Carry(ctx context.Context, tx *store.Tx, id uuid.UUID, dispatches []uuid.UUID, depth int32) error {
	return tx.WakeCarry(ctx, query.WakeCarryParams{WorkspaceID: tx.Actor.Workspace.ID, ID: id, DispatchIDs: dispatches, Depth: depth})
}

// AskToStop notes that the actor wants a wake ended, which its runner then sees.
func AskToStop(ctx context.Context, tx *store.Tx, id uuid.UUID) (query.Wake, error) {
	return tx.WakeAskToStop(ctx, query.WakeAskToStopParams{WorkspaceID: tx.Actor.Workspace.ID, ID: id, StoppedBy: tx.Actor.Name(), Now: tx.Now})
}

// End stores how a wake ended. streak is how many of its session's wakes in a row have now come to nothing.
func End(ctx context.Context, tx *store.Tx, id uuid.UUID, outcome, reason string, streak int32) (query.Wake, error) {
	return tx.WakeEnd(ctx, query.WakeEndParams{WorkspaceID: tx.Actor.Workspace.ID, ID: id, Outcome: outcome, Reason: reason, Streak: streak, Now: tx.Now})
}

// SetReported notes that a wake's runner has reported, with the JSON of its conversation's usage so far if the host gave that.
func SetReported(ctx context.Context, tx *store.Tx, id uuid.UUID, conversation string, totals []byte) error {
	return tx.WakeSetReported(ctx, query.WakeSetReportedParams{WorkspaceID: tx.Actor.Workspace.ID, ID: id, Conversation: conversation, Totals: totals})
}
