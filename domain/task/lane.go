package task

import (
	"context"

	"github.com/sinaris/sinaris/domain/store"
)

// Lane is a column of the Board: a status, except that ready and blocked tasks stand apart.
type Lane string

// The lanes that are not statuses.
const (
	ReadyLane   Lane = "ready"
	BlockedLane Lane = "blocked"
)

// Lanes returns every lane, from left to right.
func Lanes() []Lane {
	return []Lane{
		BlockedLane, ReadyLane, Lane(InProgress), Lane(Waiting), Lane(InReview),
		Lane(Done), Lane(Failed), Lane(Deferred), Lane(Cancelled),
	}
}

// Lane returns the column that the task stands in.
func (s Summary) Lane() Lane {
	return LaneOf(s.Status, s.Ready)
}

// LaneOf returns the lane of a task with this status and readiness.
func LaneOf(status Status, ready bool) Lane {
	switch {
	case ready:
		return ReadyLane
	case status == Open:
		return BlockedLane
	default:
		return Lane(status)
	}
}

// FoldTallies keeps the counts of tasks in each lane quick to read, in every workspace. It changes none of them.
func FoldTallies(ctx context.Context, tx *store.Tx) error {
	return tx.TaskTallyFold(ctx)
}
