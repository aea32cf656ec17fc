package task

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// WithdrawProof is for a task whose work has been taken away. Its proofs and waivers end, and if it is done or in review it is reopened,
// or cancelled if its design has dropped it. cause is a clause, such as "the patch of RUN-1 was rolled back".
func WithdrawProof(ctx context.Context, tx *store.Tx, id domain.TaskID, cause string) (isReopened bool, err error) {
	t, err := LockForStep(ctx, tx, id.String())
	if err != nil {
		return false, err
	}
	if err := proof.Retire(ctx, tx, id); err != nil {
		return false, err
	}
	if t.Status != Done && t.Status != InReview {
		return false, nil
	}
	step := Step{Action: Reopen, Event: feed.TaskReopened, Summary: "reopened, as " + cause + ","}
	if t.Dropped {
		step = Step{Action: Cancel, Event: feed.TaskCancelled, Summary: "cancelled, as " + cause + ","}
	}
	if _, err := t.Take(ctx, tx, step); err != nil {
		return false, err
	}
	if err := leaveNote(ctx, tx, id, fmt.Sprintf("It is no longer %s, and its proof is withdrawn: %s.", t.Status.Words(), cause)); err != nil {
		return false, err
	}
	return !t.Dropped, warnDependants(ctx, tx, id, cause)
}

// warnDependants tells those that were begun on the strength of a task. They keep their status, since their own work is still there.
func warnDependants(ctx context.Context, tx *store.Tx, id domain.TaskID, cause string) error {
	rows, err := tx.TaskListDependants(ctx, tx.Actor.Workspace.ID, int64(id), domain.MaxPageSize)
	if err != nil {
		return err
	}
	for _, dependant := range SummariesOf(tx, rows) {
		if !dependant.Status.HasBegun() {
			continue
		}
		warning := fmt.Sprintf("It depends on %s, which is no longer done: %s. Its checks may now fail.", id, cause)
		if err := leaveNote(ctx, tx, dependant.ID, warning); err != nil {
			return err
		}
	}
	return nil
}

func leaveNote(ctx context.Context, tx *store.Tx, id domain.TaskID, body string) error {
	_, err := channel.Note(ctx, tx, id.String(), channel.AppendRequest{Type: NoteType, Body: body}, feed.TaskNoted, "left a note on")
	return err
}
