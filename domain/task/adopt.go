package task

import (
	"context"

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
	if _, err := LockNumbers(ctx, tx); err != nil {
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
		ids[i], parents = row.ID, append(parents, Links{Parent: domain.TaskID(row.ParentID)}.Edges(domain.TaskID(row.ID))...)
	}
	if _, refused, err := graph.Admit(graph.Plain, nil, parents); err != nil {
		return err
	} else if len(refused) > 0 {
		return domain.Errorf(domain.DependencyCycle, "%s is its own ancestor, or has more than %d", refused[0].Edge.Task, domain.MaxNesting).
			Next("export it again; nothing was stored")
	}
	billing.Check(tx, billing.UnfinishedTasks)
	_, err = RefreshReadiness(ctx, tx, ids)
	return err
}
