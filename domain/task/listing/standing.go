package listing

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// shownInStanding bounds each list of a [Standing].
const shownInStanding = 20

// Standing is how a workspace's tasks stand, as one session sees them.
type Standing struct {
	Counts    Counts              `json:"tasks" doc:"How many are ready, blocked, and of each status but open."`
	Held      *task.Summary       `json:"held" doc:"The task that this session holds."`
	Flagged   []task.Summary      `json:"flagged" nullable:"false" doc:"The first 20 whose change of design is not yet acknowledged."`
	Doubted   []task.Summary      `json:"held_for_person" nullable:"false" doc:"The first 20 in review that a doubt holds for a person."`
	Broken    []task.Summary      `json:"broken" nullable:"false" doc:"The first 20 that are done and have a check that now fails."`
	Decisions []decision.Decision `json:"decisions" nullable:"false" doc:"The first 20 that are open."`
	CanClaim  bool                `json:"can_claim" doc:"Whether a plain claim would give this session new work or a review."`
	// Blocked is one of the blocked tasks, if there are any.
	Blocked domain.TaskID `json:"-"`
}

// StandingOf returns the standing for the transaction's actor.
func StandingOf(ctx context.Context, tx *store.Tx) (standing Standing, err error) {
	if standing.Counts, err = count(ctx, tx, match{}); err != nil {
		return Standing{}, err
	}
	if err := standing.loadTroubled(ctx, tx); err != nil {
		return Standing{}, err
	}
	blocked, err := listLane(ctx, tx, task.BlockedLane, match{}, 1)
	if err != nil {
		return Standing{}, err
	}
	if len(blocked) > 0 {
		standing.Blocked = domain.TaskID(blocked[0].ID)
	}
	open, err := tx.DecisionListOpen(ctx, tx.Actor.Workspace.ID, shownInStanding)
	if err != nil {
		return Standing{}, err
	}
	standing.Decisions = domain.Map(open, decision.Of)
	switch offer, err := lifecycle.NextFor(ctx, tx); {
	case domain.CodeOf(err) == domain.NoReadyTask:
	case err != nil:
		return Standing{}, err
	case offer.Task.IsHeldBy(tx.Actor):
		standing.Held = &offer.Task.Summary
	default:
		standing.CanClaim = true
	}
	return standing, nil
}

// loadTroubled lists the tasks that are flagged, held for a person or broken.
func (s *Standing) loadTroubled(ctx context.Context, tx *store.Tx) error {
	workspace := tx.Actor.Workspace.ID
	flagged, err := tx.TaskListFlagged(ctx, workspace, shownInStanding)
	if err != nil {
		return err
	}
	doubted, err := tx.TaskListAwaitingPerson(ctx, workspace, shownInStanding)
	if err != nil {
		return err
	}
	broken, err := tx.TaskListBroken(ctx, workspace, shownInStanding)
	if err != nil {
		return err
	}
	s.Flagged, s.Doubted, s.Broken = task.SummariesOf(tx, flagged), task.SummariesOf(tx, doubted), task.SummariesOf(tx, broken)
	return nil
}
