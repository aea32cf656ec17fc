package task

import (
	"context"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

const shownFlagged = 20

// Standing is how a workspace's tasks stand, as one session sees them.
type Standing struct {
	Counts  Counts    `json:"tasks" doc:"How many are ready, blocked, and of each status but open."`
	Held    *Summary  `json:"held" doc:"The task that this session holds."`
	Flagged []Summary `json:"flagged" nullable:"false" doc:"The first 20 whose change of design is not yet acknowledged."`
	// Blocked is one of the blocked tasks, if there are any.
	Blocked domain.TaskID `json:"-"`
}

// StandingOf returns the standing for the transaction's actor.
func StandingOf(ctx context.Context, tx *store.Tx) (standing Standing, err error) {
	if standing.Counts, err = count(ctx, tx, match{}); err != nil {
		return Standing{}, err
	}
	flagged, err := tx.TaskListFlagged(ctx, tx.Actor.Workspace.ID, shownFlagged)
	if err != nil {
		return Standing{}, err
	}
	standing.Flagged = summariesOf(tx, flagged)
	blocked, err := listLane(ctx, tx, BlockedLane, match{}, 1)
	if err != nil {
		return Standing{}, err
	}
	if len(blocked) > 0 {
		standing.Blocked = domain.TaskID(blocked[0].ID)
	}
	held, isHeld, err := heldBy(ctx, tx)
	if isHeld {
		standing.Held = &held.Summary
	}
	return standing, err
}

// heldBy returns the task that the actor's session holds.
func heldBy(ctx context.Context, tx *store.Tx) (task Task, isHeld bool, err error) {
	if tx.Actor.Session == nil {
		return Task{}, false, nil
	}
	id, err := tx.SessionHeldTask(ctx, tx.Actor.Workspace.ID, tx.Actor.Session.ID)
	if db.IsMissing(err) {
		return Task{}, false, nil
	}
	if err != nil {
		return Task{}, false, err
	}
	task, err = load(ctx, tx, domain.TaskID(id))
	return task, true, err
}
