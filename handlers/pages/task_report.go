package pages

import (
	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/taskpage"
)

const reportOutline = "Criteria: \nRisk: "

func (p *Pages) askForReport(v *visit) error {
	var form taskpage.ReportForm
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
	result, err := finish(v.Context(), v.actor, v.pathID(), request)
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
	return p.renderReport(v, taskpage.ReportForm{Message: request.Message, Waiver: request.Waive, Problem: &problem})
}

// refusedDrop offers what a person can do towards done with a task that is not theirs: review it, or waive its checks.
func (p *Pages) refusedDrop(v *visit, refusal error) error {
	list, err := p.services.Verification.Checklist(v.Context(), v.actor, v.pathID())
	switch {
	case err != nil || v.action() != task.Complete:
	case list.Task.Status == task.InReview:
		return v.redirect(v.links.Task(list.Task.ID))
	case domain.CodeOf(refusal) == domain.NotOwner && len(list.Checks.Unwaived()) > 0:
		return v.redirect(v.links.TaskAct(list.Task.ID, "waive"))
	}
	return p.taskWithNotice(v, refusal)
}

func (p *Pages) renderReport(v *visit, form taskpage.ReportForm) error {
	return p.withTask(v, func(frame layout.Frame, detail task.Detail) templ.Component {
		form.Detail, form.Action = detail, v.action()
		return taskpage.ReportPanel(frame, form)
	})
}
