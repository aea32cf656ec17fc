package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// Progress counts the tasks of a phase or milestone.
type Progress struct {
	Total     int64 `json:"total" doc:"All but the cancelled."`
	Done      int64 `json:"done"`
	Ready     int64 `json:"ready"`
	Active    int64 `json:"active" doc:"In progress, waiting or in review."`
	Blocked   int64 `json:"blocked"`
	Failed    int64 `json:"failed"`
	Deferred  int64 `json:"deferred"`
	Cancelled int64 `json:"cancelled"`
	Flagged   int64 `json:"flagged" doc:"Of the active and the done, those whose change of design is not yet acknowledged."`
}

// Remaining is how many tasks keep a phase from ending.
func (p Progress) Remaining() int64 {
	return p.Total - p.Done - p.Deferred
}

// Share is the tasks of a [Progress] that are in one state.
type Share struct {
	Name  string
	Tasks int64
}

func (s Share) String() string {
	return fmt.Sprintf("%d %s", s.Tasks, s.Name)
}

// Rest returns the states of the tasks that are not done, leaving out those that no task is in.
func (p Progress) Rest() []Share {
	shares := []Share{{"active", p.Active}, {"ready", p.Ready}, {"failed", p.Failed}, {"blocked", p.Blocked}, {"deferred", p.Deferred}}
	return slices.DeleteFunc(shares, func(share Share) bool { return share.Tasks == 0 })
}

func (p Progress) plus(other Progress) Progress {
	return Progress{
		Total: p.Total + other.Total, Done: p.Done + other.Done, Ready: p.Ready + other.Ready, Active: p.Active + other.Active,
		Blocked: p.Blocked + other.Blocked, Failed: p.Failed + other.Failed, Deferred: p.Deferred + other.Deferred,
		Cancelled: p.Cancelled + other.Cancelled, Flagged: p.Flagged + other.Flagged,
	}
}

func progressOf(status task.Status, isReady bool, tasks int64) Progress {
	switch {
	case status == task.Cancelled:
		return Progress{Cancelled: tasks}
	case isReady:
		return Progress{Total: tasks, Ready: tasks}
	case status == task.Open:
		return Progress{Total: tasks, Blocked: tasks}
	case status == task.Done:
		return Progress{Total: tasks, Done: tasks}
	case status == task.Failed:
		return Progress{Total: tasks, Failed: tasks}
	case status == task.Deferred:
		return Progress{Total: tasks, Deferred: tasks}
	default:
		return Progress{Total: tasks, Active: tasks}
	}
}

func progressByPhase(ctx context.Context, tx *store.Tx, phases []int64) (map[domain.PhaseID]Progress, error) {
	rows, err := tx.TaskCountByPhase(ctx, tx.Actor.Workspace.LapsedBefore(tx.Now), tx.Actor.Workspace.ID, phases)
	progress := map[domain.PhaseID]Progress{}
	for _, row := range rows {
		id := domain.PhaseID(row.PhaseID)
		progress[id] = progress[id].plus(progressOf(task.Status(row.Status), row.Ready, row.Tasks)).plus(Progress{Flagged: row.Flagged})
	}
	return progress, err
}
