package diagnosis

import (
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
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

// Because returns the explanation with as many of the reasons as it may hold.
func (e Explanation) Because(reasons []Reason) Explanation {
	e.Reasons = limitReasons(reasons)
	e.Omitted = len(reasons) - len(e.Reasons)
	return e
}

// Waits returns the reasons that other tasks and the plan give a task to wait.
func Waits(ctx context.Context, tx *store.Tx, t task.Summary) ([]Reason, error) {
	if !t.Blocked {
		return nil, nil
	}
	rows, err := tx.TaskListWaits(ctx, query.TaskListWaitsParams{
		WorkspaceID: tx.Actor.Workspace.ID, Ends: []int64{int64(t.ID)}, UnfinishedOnly: true,
	})
	if err != nil {
		return nil, err
	}
	around := task.SummariesOf(tx, rows)
	gates, err := gatesOf(ctx, tx, around)
	return walk(t, around, gates), err
}

func gatesOf(ctx context.Context, tx *store.Tx, tasks []task.Summary) (g gates, err error) {
	if g.requireDesign, err = tx.WorkspaceRequiresDesign(ctx, tx.Actor.Workspace.ID); err != nil {
		return gates{}, err
	}
	phases, err := tx.PhaseListAwaited(ctx, tx.Actor.Workspace.ID, task.PhasesOf(tasks))
	g.awaited = map[domain.PhaseID]domain.PhaseID{}
	for _, phase := range phases {
		g.awaited[domain.PhaseID(phase.ID)] = domain.PhaseID(phase.AwaitedID)
	}
	return g, err
}

func limitReasons(reasons []Reason) []Reason {
	shown := []Reason{}
	for i, reason := range reasons {
		if i < shownReasons || (reason.Root && len(shown) < 2*shownReasons) {
			shown = append(shown, reason)
		}
	}
	return shown
}
