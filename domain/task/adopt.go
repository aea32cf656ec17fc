package task

import (
	"context"
	"encoding/json"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/graph"
)

// Adopt runs load, which fills an empty workspace with rows from elsewhere, and then works out what is ready.
func Adopt(ctx context.Context, tx *store.Tx, load func() error) error {
	workspace := tx.Actor.Workspace.ID
	if err := tx.LockGraph(ctx, workspace); err != nil {
		return err
	}
	if _, err := tx.CounterAdvance(ctx, workspace, counterName, 0); err != nil {
		return err
	}
	if err := load(); err != nil {
		return err
	}
	rows, err := tx.TaskListParents(ctx, workspace)
	if err != nil {
		return err
	}
	ids, parents := make([]int64, len(rows)), []graph.Edge{}
	for i, row := range rows {
		ids[i], parents = row.ID, append(parents, links{parent: domain.TaskID(row.ParentID)}.edges(domain.TaskID(row.ID))...)
	}
	if _, refused, err := graph.Admit(graph.Plain, nil, parents); err != nil {
		return err
	} else if len(refused) > 0 {
		return domain.Errorf(domain.DependencyCycle, "%s is its own ancestor, or has more than %d", refused[0].Edge.Task, domain.MaxNesting).
			Next("export it again; nothing was stored")
	}
	billing.Check(tx, billing.UnfinishedTasks)
	_, err = refresh(ctx, tx, ids)
	return err
}

// EachWhole gives every task of the workspace, by id.
func EachWhole(ctx context.Context, tx *store.Tx, each func(Task) error) error {
	for after := int64(0); ; {
		rows, err := tx.TaskListWhole(ctx, tx.Actor.Workspace.ID, after, domain.MaxPageSize)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			task := Task{Summary: summaryOf(tx, row.TaskSummary), Body: row.Body, Paths: row.Paths}
			if err := json.Unmarshal(row.Criteria, &task.Criteria); err != nil {
				return err
			}
			if err := each(task); err != nil {
				return err
			}
			after = int64(task.ID)
		}
	}
}
