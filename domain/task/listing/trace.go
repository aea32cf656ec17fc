package listing

import (
	"context"
	"encoding/json"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// Trace is a task with all that bears out its delivery.
type Trace struct {
	task.Summary
	Criteria []task.Criterion
	Checks   proof.Checks
	// Worker made its last attempt. Change and Review are that attempt's, if it has them.
	Worker string
	Change *task.Change
	Review *task.Review
}

// Traces returns a milestone's tasks in the order of the plan. With none, it returns all that are planned or were done here.
func Traces(ctx context.Context, tx *store.Tx, milestone *domain.MilestoneID, limit int32) ([]Trace, error) {
	rows, err := tx.TaskListDelivered(ctx, tx.Actor.Workspace.ID, (*int64)(milestone), limit)
	if err != nil {
		return nil, err
	}
	traces, commands := make([]Trace, len(rows)), map[domain.TaskID][]string{}
	for i, row := range rows {
		t := Trace{Summary: task.SummaryOf(tx, row.TaskSummary), Worker: row.Worker}
		if err := json.Unmarshal(row.Criteria, &t.Criteria); err != nil {
			return nil, err
		}
		if err := task.Decode(row.Change, &t.Change); err != nil {
			return nil, err
		}
		if err := task.Decode(row.Review, &t.Review); err != nil {
			return nil, err
		}
		traces[i], commands[t.ID] = t, task.Commands(t.Criteria)
	}
	checks, err := proof.Load(ctx, tx, commands)
	for i := range traces {
		traces[i].Checks = checks[traces[i].ID]
	}
	return traces, err
}
