package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// shownReasons bounds the nearest reasons of an explanation, and again the root blockers beyond them.
const shownReasons = 100

// Explanation says why a task is not ready, or what a part of the plan waits for.
type Explanation struct {
	ID      string        `json:"id" doc:"What was asked about."`
	Task    domain.TaskID `json:"task_id,omitempty" doc:"The same, if it is a task."`
	Ready   bool          `json:"ready" doc:"Whether it, or one of its tasks, can be claimed now."`
	Summary string        `json:"summary" doc:"Where it stands, in one sentence."`
	Reasons []Reason      `json:"reasons" nullable:"false" doc:"Nearest first. None if a plain claim could take it, or if it is a finished part of the plan."`
	Omitted int           `json:"omitted" doc:"How many reasons were left out of a very long list."`
}

// Reason is one thing that holds a task up, directly or through others.
type Reason struct {
	Code    string         `json:"code" doc:"The kind of reason, such as dependency, unfinished_child or claimed."`
	Message string         `json:"message"`
	Hint    string         `json:"hint"`
	Task    domain.TaskID  `json:"task_id,omitempty" doc:"The task that waits."`
	Blocker domain.TaskID  `json:"blocker,omitempty" doc:"The task that it waits for."`
	Phase   domain.PhaseID `json:"phase,omitempty" doc:"The phase that it waits for."`
	Root    bool           `json:"root" doc:"Whether this is where to act: the blocker is not just waiting for others."`
}

// NeedsDecision reports whether the blocker will never be done unless someone steps in.
func (r Reason) NeedsDecision() bool {
	return r.Code == "dependency_failed" || r.Code == "dependency_cancelled" || r.Code == childFailed
}

// Why gives every reason that a task is not ready, down to the root blockers.
func (s *Service) Why(ctx context.Context, actor domain.Actor, reference string) (Explanation, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Explanation{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Explanation, error) {
		task, err := find(ctx, tx, reference)
		if err != nil {
			return Explanation{}, err
		}
		var reasons []Reason
		if own, ok := ownReason(task.Summary, task.isHeldAt(tx.Now)); ok {
			reasons = append(reasons, own)
		}
		chain, err := chainOf(ctx, tx, task.Summary)
		if err != nil {
			return Explanation{}, err
		}
		if chain != nil {
			reasons = append(
				reasons,
				Reason{Code: "approval_needed", Message: "its review " + chain.Words(), Hint: "sinaris approval chain list", Task: task.ID, Root: true},
			)
		}
		if task.Flagged && !task.Ready {
			message := fmt.Sprintf("the design of %s has changed, and no one has acknowledged that", task.ID)
			reasons = append(reasons, Reason{Code: "design_changed", Message: message, Hint: "sinaris task show " + task.ID.String(), Task: task.ID, Root: true})
		}
		waits, err := reasonsFor(ctx, tx, task.Summary)
		if task.Ready {
			waits, err = passedOver(ctx, tx, task)
		}
		why := Explanation{ID: task.ID.String(), Task: task.ID, Ready: task.Ready, Summary: task.ID.String() + " is not ready"}
		if task.Ready {
			why.Summary = task.ID.String() + " is ready"
			if len(waits) > 0 {
				why.Summary += ", but a plain claim would not take it"
			}
		}
		return why.Because(append(reasons, waits...)), err
	})
}

// Because returns the explanation with as many of the reasons as it may hold.
func (e Explanation) Because(reasons []Reason) Explanation {
	e.Reasons = bound(reasons)
	e.Omitted = len(reasons) - len(e.Reasons)
	return e
}

// passedOver says why a plain claim would not take a task that is ready.
func passedOver(ctx context.Context, tx *store.Tx, task Task) ([]Reason, error) {
	err := checkReviewLimit(ctx, tx, true)
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal {
		return []Reason{{Code: "review_limit", Message: refusal.Message, Hint: refusal.Hint, Task: task.ID, Root: true}}, nil
	}
	overlaps, failure := overlapsOf(ctx, tx, task)
	return overlaps, cmp.Or(err, failure)
}

// ownReason says what keeps a task from being ready, other tasks aside.
func ownReason(task Summary, held bool) (Reason, bool) {
	reason := Reason{Task: task.ID, Root: true, Hint: nextStepFor(task)}
	switch {
	case held:
		reason.Code, reason.Message = "claimed", fmt.Sprintf("%s holds %s", *task.OwnerAlias, task.ID)
	case task.Status == Open && task.ReservedFor != "":
		reason.Code, reason.Message = "reserved", fmt.Sprintf("%s %s", task.ID, stateOf(task))
	case task.Status == Waiting:
		reason.Code, reason.Message = string(Waiting), fmt.Sprintf("%s %s", task.ID, stateOf(task))
	case task.Status == Open, task.Status == InProgress && task.Owner != nil:
		return Reason{}, false
	case task.Status == InProgress:
		reason.Code, reason.Message = "unowned", fmt.Sprintf("%s was imported in progress, and has no owner here", task.ID)
	default:
		reason.Code, reason.Message = string(task.Status), fmt.Sprintf("%s is %s", task.ID, task.Status.Words())
	}
	return reason, true
}

// reasonsFor returns the reasons that other tasks and the plan give a task to wait.
func reasonsFor(ctx context.Context, tx *store.Tx, task Summary) ([]Reason, error) {
	if !task.Blocked {
		return nil, nil
	}
	rows, err := tx.TaskListWaits(ctx, query.TaskListWaitsParams{
		WorkspaceID: tx.Actor.Workspace.ID, Ends: []int64{int64(task.ID)}, UnfinishedOnly: true,
	})
	if err != nil {
		return nil, err
	}
	around := summariesOf(tx, rows)
	gates, err := gatesOf(ctx, tx, around)
	return explain(task, around, gates), err
}

func gatesOf(ctx context.Context, tx *store.Tx, tasks []Summary) (g gates, err error) {
	if g.requireDesign, err = tx.WorkspaceRequiresDesign(ctx, tx.Actor.Workspace.ID); err != nil {
		return gates{}, err
	}
	phases, err := tx.PhaseListAwaited(ctx, tx.Actor.Workspace.ID, phasesOf(tasks))
	g.awaited = map[domain.PhaseID]domain.PhaseID{}
	for _, phase := range phases {
		g.awaited[domain.PhaseID(phase.ID)] = domain.PhaseID(phase.AwaitedID)
	}
	return g, err
}

func bound(reasons []Reason) []Reason {
	shown := []Reason{}
	for i, reason := range reasons {
		if i < shownReasons || (reason.Root && len(shown) < 2*shownReasons) {
			shown = append(shown, reason)
		}
	}
	return shown
}
