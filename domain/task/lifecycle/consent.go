package lifecycle

import (
	"context"

	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// maySkip holds such an action back for a planned task.
func maySkip(ctx context.Context, tx *store.Tx, t task.Summary, action task.Action, verb string) error {
	if t.Phase == nil || t.Dropped || !t.Status.Allows(action) {
		return nil
	}
	return task.NeedConsent(ctx, tx, t, task.DescribeSkipping(verb, t.ID, t.Title))
}
