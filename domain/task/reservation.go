package task

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// OpenFor takes an unfinished task from its owner and makes it open, which moves the readiness of no other task.
// With a session, the task is reserved for it for one lease.
func OpenFor(ctx context.Context, tx *store.Tx, id domain.TaskID, session *uuid.UUID) error {
	params := query.TaskSetStatusParams{WorkspaceID: tx.Actor.Workspace.ID, ID: int64(id), Status: string(Open), Now: tx.Now}
	if session != nil {
		params.ReservedFor, params.ReservedAt = session, &tx.Now
	}
	return tx.TaskSetStatus(ctx, params)
}

// Reserve keeps a task for the actor's session for one lease, and leaves its status as it is.
func Reserve(ctx context.Context, tx *store.Tx, id domain.TaskID) error {
	return tx.TaskReserve(ctx, query.TaskReserveParams{WorkspaceID: tx.Actor.Workspace.ID, ID: int64(id), SessionID: tx.Actor.Session.ID, Now: tx.Now})
}

// RenewReservation keeps a task for another lease, for the session that holds it or has it reserved.
func RenewReservation(ctx context.Context, tx *store.Tx, id domain.TaskID) error {
	return tx.TaskKeepFromNow(ctx, tx.Now, tx.Actor.Workspace.ID, int64(id))
}

// EndReservationsOf frees the tasks that are reserved for any session of a user.
func EndReservationsOf(ctx context.Context, tx *store.Tx, user uuid.UUID) error {
	return tx.TaskUnreserveOfUser(ctx, tx.Actor.Workspace.ID, user)
}

// IsKeptFor reports whether the actor's session may take a task that is reserved. It may even after the reservation has lapsed.
func (s Summary) IsKeptFor(actor domain.Actor) bool {
	return s.ReservedSession != nil && actor.Session != nil && *s.ReservedSession == actor.Session.ID && (s.Status == InReview || !s.Blocked)
}
