package pages

import (
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func (v *visit) action() task.Action {
	return task.Action(chi.URLParam(v.Request, "action"))
}

// move takes the actions that need no message. A dragged card leaves the panel closed.
func (p *Pages) move(v *visit) error {
	result, err := p.applyAction(v)
	switch {
	case err != nil:
		return p.taskWithNotice(v, err)
	case v.PostForm.Has("dragged"):
		return v.redirect(v.links.Board())
	default:
		return v.redirect(v.links.Task(result.Task.ID))
	}
}

func (p *Pages) applyAction(v *visit) (task.Result, error) {
	ctx, tasks, reference := v.Context(), p.services.Lifecycle, v.pathID()
	switch v.action() {
	case task.Claim:
		claimed, err := tasks.Claim(ctx, v.actor, lifecycle.ClaimRequest{Task: reference})
		return task.Result{Task: claimed.Task}, err
	case task.Release:
		return tasks.Release(ctx, v.actor, reference, lifecycle.ReleaseRequest{Force: v.PostForm.Has("force"), Attempt: v.postedAttempt()})
	case task.Defer:
		return tasks.Defer(ctx, v.actor, reference)
	case task.Cancel:
		return tasks.Cancel(ctx, v.actor, reference)
	case task.Reopen:
		return tasks.Reopen(ctx, v.actor, reference)
	default:
		return task.Result{}, domain.Errorf(domain.NotFound, "there is no such action")
	}
}
