package pages

import (
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/web"
)

const reportOutline = "Criteria: \nRisk: "

func (v *visit) action() task.Action {
	return task.Action(chi.URLParam(v.Request, "action"))
}

// postedAttempt is the attempt that a form is about, or nil if it names none.
func (v *visit) postedAttempt() *int32 {
	attempt, err := strconv.ParseInt(v.PostFormValue("attempt"), 10, 32)
	if err != nil {
		return nil
	}
	return new(int32(attempt))
}

// move takes the actions that need no message. A dragged card leaves the panel closed.
func (p *Pages) move(v *visit) error {
	result, err := p.act(v)
	switch {
	case err != nil:
		return p.taskWithNotice(v, err)
	case v.PostForm.Has("dragged"):
		return v.redirect(v.links.Board())
	default:
		return v.redirect(v.links.Task(result.Task.ID))
	}
}

func (p *Pages) act(v *visit) (task.Result, error) {
	ctx, tasks, reference := v.Context(), p.services.Lifecycle, v.reference()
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

func (p *Pages) askForReport(v *visit) error {
	var form web.ReportForm
	if v.actor.Workspace.ContextSnapshots {
		form.Message = reportOutline
	}
	return p.renderReport(v, form)
}

// report completes or fails a task. A dragged card comes with no message yet: the service is asked all
// the same, so that the form is offered only when a message is all that is missing.
func (p *Pages) report(v *visit) error {
	finish := p.services.Lifecycle.Complete
	if v.action() == task.Fail {
		finish = p.services.Lifecycle.Fail
	}
	request := lifecycle.FinishRequest{Message: v.PostFormValue("message"), Waive: v.PostFormValue("waive")}
	result, err := finish(v.Context(), v.actor, v.reference(), request)
	switch dragged := v.PostForm.Has("dragged"); {
	case err == nil:
		return v.redirect(v.links.Task(result.Task.ID))
	case dragged && domain.CodeOf(err) == domain.EvidenceRequired:
		return v.redirect(v.url)
	case dragged:
		return p.refusedDrop(v, err)
	}
	problem := *p.refusal(v, err)
	if problem.Code == domain.EvidenceRequired {
		problem.Hint = "say what you checked, and what could still go wrong"
	}
	return p.renderReport(v, web.ReportForm{Message: request.Message, Waiver: request.Waive, Problem: &problem})
}

// refusedDrop offers what a person can do towards done with a task that is not theirs: review it, or waive its checks.
func (p *Pages) refusedDrop(v *visit, refusal error) error {
	list, err := p.services.Verification.Checklist(v.Context(), v.actor, v.reference())
	switch {
	case err != nil || v.action() != task.Complete:
	case list.Task.Status == task.InReview:
		return v.redirect(v.links.Task(list.Task.ID))
	case domain.CodeOf(refusal) == domain.NotOwner && len(list.Checks.Unwaived()) > 0:
		return v.redirect(v.links.Act(list.Task.ID, "waive"))
	}
	return p.taskWithNotice(v, refusal)
}

func (p *Pages) renderReport(v *visit, form web.ReportForm) error {
	return p.withTask(v, func(frame web.Frame, detail task.Detail) templ.Component {
		form.Detail, form.Action = detail, v.action()
		return web.ReportPanel(frame, form)
	})
}
