package task

import (
	"cmp"
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
)

// BulkRequest makes the same change to several tasks.
type BulkRequest struct {
	Tasks    []string `json:"tasks" doc:"Up to 500."`
	Action   Action   `json:"action,omitempty" enum:"defer,cancel,reopen" doc:"A task that has its status already is left so."`
	Priority *int32   `json:"priority,omitempty" minimum:"0" maximum:"4"`
	Labels   []string `json:"labels,omitempty" doc:"To add."`
}

// Bulk changes all of some tasks, under the rules for each, or none. It returns them as they then stand.
func (s *Service) Bulk(ctx context.Context, actor domain.Actor, request BulkRequest) (domain.List[Summary], error) {
	if err := cmp.Or(actor.Require(domain.Work), request.check()); err != nil {
		return domain.List[Summary]{}, err
	}
	result, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (domain.List[Summary], error) {
		// Under this lock, rows may be taken in any order.
		if err := tx.LockGraph(ctx, actor.Workspace.ID); err != nil {
			return domain.List[Summary]{}, err
		}
		ids, err := resolveExisting(ctx, tx, request.Tasks...)
		for i := 0; i < len(ids) && err == nil; i++ {
			err = request.applyTo(ctx, tx, ids[i].String())
		}
		if err != nil {
			return domain.List[Summary]{}, err
		}
		rows, err := tx.TaskListByIDs(ctx, actor.Workspace.ID, domain.Numbers(ids))
		return domain.List[Summary]{Items: summariesOf(tx, rows)}, err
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
	return map[Action]decider{Defer: deferral, Cancel: cancellation, Reopen: reopeningOf}[r.Action]
}

func (r BulkRequest) applyTo(ctx context.Context, tx *store.Tx, reference string) error {
	edited, err := UpdateRequest{Priority: r.Priority, Add: Items{Labels: r.Labels}}.apply(ctx, tx, reference)
	if err != nil || r.Action == "" {
		return err
	}
	if _, to := r.Action.transition(); edited.Task.Status != to {
		_, err = r.decider().take(ctx, tx, reference)
	}
	return err
}
