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

// step is a change of status, other than a claim, that has passed its checks.
type step struct {
	action  Action
	event   string
	summary string
	// outcome and message end the running attempt, if there is one.
	outcome     Outcome
	message     string
	fingerprint string
	change      *ChangeReport
	// overrides says that it ends another session's claim, as a forced release does.
	overrides bool
}

type stepData struct {
	From        Status  `json:"from"`
	To          Status  `json:"to"`
	Outcome     Outcome `json:"outcome,omitempty"`
	Fingerprint string  `json:"fingerprint,omitempty"`
}

type strandedData struct {
	Blocker domain.TaskID `json:"blocker"`
	Status  Status        `json:"status"`
}

// locked is a task whose status may now change, with the other tasks whose readiness that can move.
type locked struct {
	Task
	affected []int64
	turn     phaseTurn
}

// lockForStep takes every row that a step can write in one statement, in id order, so steps never deadlock.
// The shared graph lock keeps that set from changing meanwhile.
func lockForStep(ctx context.Context, tx *store.Tx, reference string) (locked, error) {
	id, err := resolve(ctx, tx, reference)
	if err != nil {
		return locked{}, err
	}
	if err := tx.LockGraphShared(ctx, tx.Actor.Workspace.ID); err != nil {
		return locked{}, err
	}
	turn, err := takePhaseTurn(ctx, tx, id)
	if err != nil {
		return locked{}, err
	}
	own := []int64{int64(id)}
	affected, err := tx.TaskLockAffected(ctx, tx.Actor.Workspace.ID, own, turn.later)
	if err != nil {
		return locked{}, err
	}
	task, err := load(ctx, tx, id)
	return locked{Task: task, affected: without(affected, own), turn: turn}, err
}

// take makes the step, and returns the task as it then stands and the tasks that became ready.
func (l locked) take(ctx context.Context, tx *store.Tx, s step) (FinishResult, error) {
	workspace, id := tx.Actor.Workspace.ID, int64(l.ID)
	_, to := s.action.transition()
	if err := tx.TaskSetStatus(ctx, query.TaskSetStatusParams{WorkspaceID: workspace, ID: id, Status: string(to), Now: tx.Now}); err != nil {
		return FinishResult{}, err
	}
	moved, err := refresh(ctx, tx, l.affected)
	if err != nil {
		return FinishResult{}, err
	}

	data := stepData{From: l.Status, To: to, Fingerprint: s.fingerprint}
	result := FinishResult{Unblocked: append([]domain.TaskID{}, moved.ready...)}
	if l.Owner != nil && l.Status == InProgress {
		data.Outcome = s.outcome
		if result.Outside, err = l.endAttempt(ctx, tx, s, moved.ready); err != nil {
			return FinishResult{}, err
		}
	}

	if err := l.tidyUp(ctx, tx, to); err != nil {
		return FinishResult{}, err
	}
	stranded, err := strandedBy(ctx, tx, l.ID, to)
	if err != nil {
		return FinishResult{}, err
	}
	own := []feed.Fact{{Type: s.event, Task: l.ID, Summary: s.summary, Data: data, IsAudited: s.outcome == Forced || s.overrides}}
	phase := phaseFacts(l.turn.decides, l.Status.HoldsPhase(), to.HoldsPhase())
	if err := feed.Record(ctx, tx, slices.Concat(own, phase, moved.facts(), stranded)...); err != nil {
		return FinishResult{}, err
	}
	result.Task, err = load(ctx, tx, l.ID)
	return result, err
}

// endAttempt returns the files that the attempt changed outside the task's paths.
func (l locked) endAttempt(ctx context.Context, tx *store.Tx, s step, unblocked []domain.TaskID) (outside []string, err error) {
	var change *Change
	if s.change != nil {
		if change, err = s.change.keep(ctx, tx, l.Task); err != nil {
			return nil, err
		}
		outside = change.Outside
	}
	return outside, tx.AttemptEnd(ctx, query.AttemptEndParams{
		WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(l.ID), Now: tx.Now,
		Outcome: string(s.outcome), Message: s.message, Change: encode(change), Unblocked: domain.Numbers(unblocked),
	})
}

// tidyUp ends what belonged to the status that the task leaves: the proofs of one that was done, and open decisions.
func (l locked) tidyUp(ctx context.Context, tx *store.Tx, to Status) error {
	switch {
	case l.Status == Done:
		return proof.Retire(ctx, tx, l.ID)
	case l.Status == Waiting, to.IsFinished():
		return decision.Withdraw(ctx, tx, query.DecisionWithdrawParams{TaskIDs: []int64{int64(l.ID)}, WithConsent: to.IsFinished()})
	}
	return nil
}

// strandedBy tells what waits for a task that failed or was cancelled that it now needs a decision.
func strandedBy(ctx context.Context, tx *store.Tx, blocker domain.TaskID, status Status) ([]feed.Fact, error) {
	if status != Failed && status != Cancelled {
		return nil, nil
	}
	dependants, err := tx.TaskListStranded(ctx, tx.Actor.Workspace.ID, int64(blocker))
	summary := fmt.Sprintf("left %s %s, which holds up", blocker, status)
	return domain.Map(taskIDs(dependants), func(dependant domain.TaskID) feed.Fact {
		return feed.Fact{Type: "task.stranded", Task: dependant, Summary: summary, Data: strandedData{blocker, status}}
	}), err
}
