package lifecycle

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// BulkRequest makes the same change to several tasks.
type BulkRequest struct {
	Tasks    []string    `json:"tasks" doc:"Up to 500."`
	Action   task.Action `json:"action,omitempty" enum:"defer,cancel,reopen" doc:"A task that has its status already is left so."`
	Priority *int32      `json:"priority,omitempty" minimum:"0" maximum:"4"`
	Labels   []string    `json:"labels,omitempty" doc:"To add."`
}

// Bulk changes all of some tasks, under the rules for each, or none. It returns them as they then stand.
func (s *Service) Bulk(ctx context.Context, actor domain.Actor, request BulkRequest) (domain.List[task.Summary], error) {
	if err := actor.Require(domain.Work); err != nil {
		return domain.List[task.Summary]{}, err
	}
	if err := request.check(); err != nil {
		return domain.List[task.Summary]{}, err
	}
	result, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (domain.List[task.Summary], error) {
		// Under this lock, rows may be taken in any order.
		if err := tx.LockGraph(ctx, actor.Workspace.ID); err != nil {
			return domain.List[task.Summary]{}, err
		}
		ids, err := task.ResolveExisting(ctx, tx, request.Tasks...)
		for i := 0; i < len(ids) && err == nil; i++ {
			err = request.applyTo(ctx, tx, ids[i].String())
		}
		if err != nil {
			return domain.List[task.Summary]{}, err
		}
		rows, err := tx.TaskListByIDs(ctx, actor.Workspace.ID, domain.Numbers(ids))
		return domain.List[task.Summary]{Items: task.SummariesOf(tx, rows)}, err
	})
	return result, decision.AskConsent(ctx, s.store, actor, err)
}

func (r BulkRequest) check() error {
	switch {
	case len(r.Tasks) == 0:
		return domain.Errorf(domain.Invalid, "no task is chosen").Next("choose one or more").With(domain.Details{Field: "tasks"})
	case r.Action == "" && r.Priority == nil && len(r.Labels) == 0:
		return domain.Errorf(domain.Invalid, "there is nothing to change").Next("give an action, a priority or a label")
	case r.Action != "" && r.decider() == nil:
		return domain.Errorf(domain.Invalid, "%.100q cannot be done in bulk", r.Action).Next("use defer, cancel or reopen").With(domain.Details{Field: "action"})
	}
	return domain.CheckCount("tasks", len(r.Tasks), domain.MaxPageSize)
}

func (r BulkRequest) decider() decider {
	return map[task.Action]decider{task.Defer: deferral, task.Cancel: cancellation, task.Reopen: reopeningOf}[r.Action]
}

func (r BulkRequest) applyTo(ctx context.Context, tx *store.Tx, reference string) error {
	edited, err := task.UpdateRequest{Priority: r.Priority, Add: task.Items{Labels: r.Labels}}.Apply(ctx, tx, reference)
	if err != nil || r.Action == "" {
		return err
	}
	if _, to := r.Action.Transition(); edited.Task.Status != to {
		_, err = r.decider().take(ctx, tx, reference)
	}
	return err
}
