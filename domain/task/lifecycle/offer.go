package lifecycle

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// Offer returns a task that the actor's session could claim even after others had claimed those that they were offered, or 0.
func Offer(ctx context.Context, tx *store.Tx, offered []domain.TaskID) (domain.TaskID, error) {
	if id, err := reviewOnOffer(ctx, tx, offered...); err != nil || id != 0 {
		return id, err
	}
	id, err := firstFree(ctx, tx, offered...)
	if domain.CodeOf(err) == domain.NoReadyTask {
		return 0, nil
	}
	return id, err
}

// checkAuthor keeps a session that auto-claim has woken to the tasks of those who may wake it.
func checkAuthor(actor domain.Actor, t task.Task) error {
	if from := actor.ClaimsFrom(); from == nil || slices.Contains(from, t.Author) || t.IsKeptFor(actor) {
		return nil
	}
	return domain.Errorf(domain.Forbidden, "auto-claim woke this session, and the author of %s may not wake sessions on its machine", t.ID).
		Next("claim another task; its owner can assign it this one")
}
