package task

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// OfMilestone returns a milestone's tasks in the order of its phases, less those that were cancelled.
func OfMilestone(ctx context.Context, tx *store.Tx, milestone domain.MilestoneID) ([]Summary, error) {
	rows, err := tx.TaskListOfMilestone(ctx, tx.Actor.Workspace.ID, int64(milestone))
	return summariesOf(tx, rows), err
}

// Trace is a task with all that bears out its delivery.
type Trace struct {
	Summary
	Criteria []Criterion
	Checks   proof.Checks
	// Worker made its last attempt. Change and Review are that attempt's, if it has them.
	Worker string
	Change *Change
	Review *Review
}

// Traces returns a milestone's tasks in the order of the plan. With none, it returns all that are planned or were done here.
func Traces(ctx context.Context, tx *store.Tx, milestone *domain.MilestoneID, limit int32) ([]Trace, error) {
	rows, err := tx.TaskListDelivered(ctx, tx.Actor.Workspace.ID, (*int64)(milestone), limit)
	if err != nil {
		return nil, err
	}
	traces, commands := make([]Trace, len(rows)), map[domain.TaskID][]string{}
	for i, row := range rows {
		t := Trace{Summary: summaryOf(tx, row.TaskSummary), Worker: row.Worker}
		if err := cmp.Or(json.Unmarshal(row.Criteria, &t.Criteria), decode(row.Change, &t.Change), decode(row.Review, &t.Review)); err != nil {
			return nil, err
		}
		traces[i], commands[t.ID] = t, Commands(t.Criteria)
	}
	checks, err := proof.Load(ctx, tx, commands)
	for i := range traces {
		traces[i].Checks = checks[traces[i].ID]
	}
	return traces, err
}
