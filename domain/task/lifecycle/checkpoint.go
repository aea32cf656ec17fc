package lifecycle

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// Checkpoint saves where the actor's attempt stands, in place of its last checkpoint.
func (s *Service) Checkpoint(ctx context.Context, actor domain.Actor, reference string, request task.CheckpointRequest) (task.Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return task.Result{}, err
	}
	if err := domain.FirstProblem(
		request.Check(),
		domain.RequireText("message", request.Message, domain.MaxTextLength),
		domain.CheckText("next", request.Next, domain.MaxTextLength),
	); err != nil {
		return task.Result{}, err
	}
	request.Message, request.Next = domain.Prose(request.Message), domain.Prose(request.Next)
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (task.Result, error) {
		t, err := task.Lock(ctx, tx, reference)
		if err != nil {
			return task.Result{}, err
		}
		if err := task.CheckOwner(ctx, tx, t.Summary, "checkpoint", nil); err != nil {
			return task.Result{}, err
		}
		if err := task.Annotate(ctx, tx, t.Summary, task.Annotation{Checkpoint: &task.Checkpoint{CheckpointRequest: request, CreatedAt: tx.Now}}); err != nil {
			return task.Result{}, err
		}
		return task.Result{Task: t}, feed.Record(ctx, tx, feed.Fact{Type: feed.TaskCheckpointed, Task: t.ID, Summary: "saved a checkpoint of"})
	})
}
