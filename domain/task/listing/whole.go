package listing

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// EachWhole gives every task of the workspace, by id.
func EachWhole(ctx context.Context, tx *store.Tx, each func(task.Task) error) error {
	for after := int64(0); ; {
		ids, err := tx.TaskListIDs(ctx, tx.Actor.Workspace.ID, after, domain.MaxPageSize)
		if err != nil || len(ids) == 0 {
			return err
		}
		tasks, err := task.LoadAll(ctx, tx, ids)
		if err != nil {
			return err
		}
		for _, t := range tasks {
			if err := each(t); err != nil {
				return err
			}
		}
		after = ids[len(ids)-1]
	}
}
