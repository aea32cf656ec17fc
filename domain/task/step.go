package task

import (
	"context"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// Step is a change of status, other than a claim, that has passed its checks.
type Step struct {
	Action  Action
	Event   feed.Type
	Summary string
	// Outcome and Message end the running attempt, if there is one.
	Outcome     Outcome
	Message     string
	Fingerprint string
	Change      *ChangeReport
	// Overrides says that it ends another session's claim, as a forced release does.
	Overrides bool
}

// StepResult is a task after a step.
type StepResult struct {
	Task Task
	// Unblocked holds the tasks that became ready by it.
	Unblocked []domain.TaskID
	// Outside holds the changed files that the task's paths do not cover.
	Outside []string
}

// StepData is the data of the event of a change of status.
type StepData struct {
	From        Status  `json:"from"`
	To          Status  `json:"to"`
	Outcome     Outcome `json:"outcome,omitempty"`
	Fingerprint string  `json:"fingerprint,omitempty"`
}

type strandedData struct {
	Blocker domain.TaskID `json:"blocker"`
	Status  Status        `json:"status"`
}

// Locked is a task whose status may now change, with the other tasks whose readiness that can move.
type Locked struct {
	Task
	affected []int64
	turn     phaseTurn
}

// LockForStep takes every row that a step can write in one statement, in id order, so steps never deadlock.
// The shared graph lock keeps that set from changing meanwhile.
func LockForStep(ctx context.Context, tx *store.Tx, reference string) (Locked, error) {
	id, err := resolve(ctx, tx, reference)
	if err != nil {
		return Locked{}, err
	}
	if err := tx.LockGraphShared(ctx, tx.Actor.Workspace.ID); err != nil {
		return Locked{}, err
	}
	turn, err := takePhaseTurn(ctx, tx, id)
	if err != nil {
		return Locked{}, err
	}
	own := []int64{int64(id)}
	affected, err := tx.TaskLockAffected(ctx, tx.Actor.Workspace.ID, own, turn.later)
	if err != nil {
		return Locked{}, err
	}
	task, err := Load(ctx, tx, id)
	return Locked{Task: task, affected: domain.Without(affected, own), turn: turn}, err
}

// Take makes the step: it writes the status, ends the running attempt, refreshes readiness and records the events.
func (l Locked) Take(ctx context.Context, tx *store.Tx, s Step) (StepResult, error) {
	workspace, id := tx.Actor.Workspace.ID, int64(l.ID)
	_, to := s.Action.Transition()
	if err := tx.TaskSetStatus(ctx, query.TaskSetStatusParams{WorkspaceID: workspace, ID: id, Status: string(to), Now: tx.Now}); err != nil {
		return StepResult{}, err
	}
	moved, err := RefreshReadiness(ctx, tx, l.affected)
	if err != nil {
		return StepResult{}, err
	}

	data := StepData{From: l.Status, To: to, Fingerprint: s.Fingerprint}
	result := StepResult{Unblocked: append([]domain.TaskID{}, moved.ready...)}
	if l.Owner != nil && l.Status == InProgress {
		data.Outcome = s.Outcome
		if result.Outside, err = l.endAttempt(ctx, tx, s, moved.ready); err != nil {
			return StepResult{}, err
		}
	}

	if err := l.closeLeftovers(ctx, tx, to); err != nil {
		return StepResult{}, err
	}
	stranded, err := StrandedBy(ctx, tx, l.ID, to)
	if err != nil {
		return StepResult{}, err
	}
	own := []feed.Fact{{Type: s.Event, Task: l.ID, Summary: s.Summary, Data: data, IsAudited: s.Outcome == Forced || s.Overrides}}
	phase := PhaseFacts(l.turn.decides, l.Status.HoldsPhase(), to.HoldsPhase())
	if err := feed.Record(ctx, tx, slices.Concat(own, phase, moved.Facts(), stranded)...); err != nil {
		return StepResult{}, err
	}
	result.Task, err = Load(ctx, tx, l.ID)
	return result, err
}

// endAttempt returns the files that the attempt changed outside the task's paths.
func (l Locked) endAttempt(ctx context.Context, tx *store.Tx, s Step, unblocked []domain.TaskID) (outside []string, err error) {
	var change *Change
	if s.Change != nil {
		if change, err = s.Change.store(ctx, tx, l.Task); err != nil {
			return nil, err
		}
		outside = domain.Without(change.Outside, change.Shared)
	}
	return outside, tx.AttemptEnd(ctx, query.AttemptEndParams{
		WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(l.ID), Now: tx.Now,
		Outcome: string(s.Outcome), Message: s.Message, Change: encode(change), Unblocked: domain.Numbers(unblocked),
	})
}

// closeLeftovers ends what belonged to the status that the task leaves: the proofs of one that was done, and open decisions.
func (l Locked) closeLeftovers(ctx context.Context, tx *store.Tx, to Status) error {
	switch {
	case l.Status == Done:
		return proof.Retire(ctx, tx, l.ID)
	case l.Status == Waiting, to.IsFinished():
		return decision.Withdraw(ctx, tx, query.DecisionWithdrawParams{TaskIDs: []int64{int64(l.ID)}, WithConsent: to.IsFinished()})
	}
	return nil
}

// StrandedBy tells what waits for a task that failed or was cancelled that it now needs a decision.
func StrandedBy(ctx context.Context, tx *store.Tx, blocker domain.TaskID, status Status) ([]feed.Fact, error) {
	if status != Failed && status != Cancelled {
		return nil, nil
	}
	dependants, err := tx.TaskListStranded(ctx, tx.Actor.Workspace.ID, int64(blocker))
	summary := fmt.Sprintf("left %s %s, which holds up", blocker, status)
	return domain.Map(domain.TaskIDs(dependants), func(dependant domain.TaskID) feed.Fact {
		return feed.Fact{Type: feed.TaskStranded, Task: dependant, Summary: summary, Data: strandedData{blocker, status}}
	}), err
}
