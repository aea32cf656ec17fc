package task

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// movement is the open tasks that a write made ready, or blocked.
type movement struct {
	ready, blocked []domain.TaskID
}

// refresh recomputes the stored readiness of some tasks. The caller holds their rows, or the exclusive
// graph lock, so of several writes that race to unblock a task, exactly one sees it move.
func refresh(ctx context.Context, tx *store.Tx, ids []int64) (movement, error) {
	var moved movement
	if len(ids) == 0 {
		return moved, nil
	}
	rows, err := tx.TaskRefreshBlocked(ctx, tx.Actor.Workspace.ID, ids)
	for _, row := range rows {
		switch {
		case Status(row.Status) != Open:
		case row.Blocked:
			moved.blocked = append(moved.blocked, domain.TaskID(row.ID))
		default:
			moved.ready = append(moved.ready, domain.TaskID(row.ID))
		}
	}
	slices.Sort(moved.ready)
	slices.Sort(moved.blocked)
	return moved, err
}

// apartFrom leaves out tasks that had no readiness to move, because they are new.
func (m movement) apartFrom(ids ...domain.TaskID) movement {
	return movement{ready: without(m.ready, ids), blocked: without(m.blocked, ids)}
}

func (m movement) facts() (facts []feed.Fact) {
	for _, id := range m.ready {
		facts = append(facts, feed.Fact{Type: "task.ready", Task: id, Summary: "unblocked"})
	}
	for _, id := range m.blocked {
		facts = append(facts, feed.Fact{Type: "task.blocked", Task: id, Summary: "blocked"})
	}
	return facts
}
