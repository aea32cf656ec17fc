package pages

import (
	"strconv"

	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/web"
)

const reportOutline = "Criteria: \nRisk: "

func (v *visit) action() task.Action {
	return task.Action(chi.URLParam(v.Request, "action"))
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
	ctx, tasks, reference := v.Context(), p.services.Tasks, v.reference()
	switch v.action() {
	case task.Claim:
		return tasks.Claim(ctx, v.actor, task.ClaimRequest{Task: reference})
	case task.Release:
		request := task.ReleaseRequest{Force: v.PostForm.Has("force")}
		if attempt, err := strconv.ParseInt(v.PostFormValue("attempt"), 10, 32); err == nil {
			request.Attempt = new(int32(attempt))
		}
		return tasks.Release(ctx, v.actor, reference, request)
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
	finish := p.services.Tasks.Complete
	if v.action() == task.Fail {
		finish = p.services.Tasks.Fail
	}
	request := task.FinishRequest{Message: v.PostFormValue("message")}
	result, err := finish(v.Context(), v.actor, v.reference(), request)
	switch dragged := v.PostForm.Has("dragged"); {
	case err == nil:
		return v.redirect(v.links.Task(result.Task.ID))
	case dragged && domain.CodeOf(err) == domain.EvidenceRequired:
		return v.redirect(v.url)
	case dragged:
		return p.taskWithNotice(v, err)
	}
	problem := *p.refusal(v, err)
	if problem.Code == domain.EvidenceRequired {
		problem.Hint = "say what you checked, and what could still go wrong"
	}
	return p.renderReport(v, web.ReportForm{Message: request.Message, Problem: &problem})
}

func (p *Pages) renderReport(v *visit, form web.ReportForm) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	detail, err := p.services.Tasks.Show(v.Context(), v.actor, v.reference())
	if err != nil {
		return err
	}
	form.Task, form.Action = detail.Task, v.action()
	return p.renderBoard(v, frame, detail.Task.ID.String()+" "+detail.Task.Title, web.ReportPanel(v.links, form))
}
