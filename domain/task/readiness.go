package task

import (
	"context"
	"maps"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// ReadinessChange is the open tasks that a write made ready, or blocked.
type ReadinessChange struct {
	ready, blocked []domain.TaskID
}

// RefreshReadiness recomputes the stored readiness of some tasks. The caller holds their rows, or the exclusive
// graph lock, so of several writes that race to unblock a task, exactly one sees it move.
func RefreshReadiness(ctx context.Context, tx *store.Tx, ids []int64) (ReadinessChange, error) {
	var moved ReadinessChange
	if len(ids) == 0 {
		return moved, nil
	}
	rows, err := tx.TaskListHolds(ctx, tx.Actor.Workspace.ID, ids)
	if err != nil {
		return moved, err
	}
	holds := holds{}
	for _, row := range rows {
		holds[row.ID] = row
	}

	var flipped, stranded []int64
	for _, id := range slices.Sorted(maps.Keys(domain.SetOf(ids))) {
		task := holds[id]
		if task.Stranded != (task.DependencyState == dependencyCancelled) {
			stranded = append(stranded, id)
		}
		if task.Blocked == holds.block(task) {
			continue
		}
		flipped = append(flipped, id)
		switch {
		case Status(task.Status) != Open:
		case task.Blocked:
			moved.ready = append(moved.ready, domain.TaskID(id))
		default:
			moved.blocked = append(moved.blocked, domain.TaskID(id))
		}
	}
	if len(stranded) > 0 {
		err = tx.TaskFlipStranded(ctx, tx.Actor.Workspace.ID, stranded)
	}
	if len(flipped) == 0 || err != nil {
		return moved, err
	}
	return moved, tx.TaskFlipBlocked(ctx, tx.Actor.Workspace.ID, flipped)
}

// What task_dependency_state gives.
const (
	dependenciesDone    = 0
	dependencyCancelled = 2
)

// holds says, for some tasks and all their ancestors, what each waits for by itself.
type holds map[int64]query.TaskListHoldsRow

// block is the rule behind "blocked": a task waits for its own children and design, and for the dependencies
// and earlier phases of itself and of every ancestor.
func (h holds) block(task query.TaskListHoldsRow) bool {
	for member := task; member.ID != 0; member = h[domain.ValueOr(member.ParentID, 0)] {
		if member.DependencyState != dependenciesDone || member.WaitsForPhase {
			return true
		}
	}
	return task.WaitsForChild || task.LacksDesign
}

// ApartFrom leaves out tasks that had no readiness to move, because they are new.
func (m ReadinessChange) ApartFrom(ids ...domain.TaskID) ReadinessChange {
	return ReadinessChange{ready: domain.Without(m.ready, ids), blocked: domain.Without(m.blocked, ids)}
}

// Facts returns an event for each task that became ready or blocked.
func (m ReadinessChange) Facts() (facts []feed.Fact) {
	for _, id := range m.ready {
		facts = append(facts, feed.Fact{Type: feed.TaskReady, Task: id, Summary: "unblocked"})
	}
	for _, id := range m.blocked {
		facts = append(facts, feed.Fact{Type: feed.TaskBlocked, Task: id, Summary: "blocked"})
	}
	return facts
}
