package pages

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/web/taskpage"
)

func (p *Pages) newTask(v *visit) error {
	return p.renderTaskForm(v, taskpage.NewForm(v.links.View.Filter))
}

func (p *Pages) createTask(v *visit) error {
	form := taskpage.Form{Values: v.PostForm}
	request, err := form.CreateRequest()
	if err != nil {
		return p.renderRefusedTaskForm(v, form, err)
	}
	result, err := p.services.Tasks.Create(v.Context(), v.actor, request)
	if err != nil {
		return p.renderRefusedTaskForm(v, form, err)
	}
	return v.redirect(v.links.Task(result.Task.ID))
}

func (p *Pages) editTask(v *visit) error {
	detail, err := p.services.Tasks.Show(v.Context(), v.actor, v.pathID())
	if err != nil {
		return err
	}
	return p.renderTaskForm(v, taskpage.EditForm(detail.Task))
}

func (p *Pages) updateTask(v *visit) error {
	id, ok := domain.ParseTaskID(v.pathID())
	if !ok {
		return domain.Errorf(domain.NotFound, "there is no such task")
	}
	form := taskpage.Form{Task: id, Values: v.PostForm}
	request, err := form.UpdateRequest()
	if err != nil {
		return p.renderRefusedTaskForm(v, form, err)
	}
	if _, err := p.services.Tasks.Update(v.Context(), v.actor, id.String(), request); err != nil {
		return p.renderRefusedTaskForm(v, form, err)
	}
	return v.redirect(v.links.Task(id))
}

func (p *Pages) renderRefusedTaskForm(v *visit, form taskpage.Form, err error) error {
	problem := *p.refusal(v, err)
	if problem.Code == domain.RevisionConflict {
		form.SetRevision(problem.Details.Revision)
		problem.Message = form.Task.String() + " changed while you were editing it"
		problem.Hint = "save again to replace the fields that you typed in; the others keep their new values"
	}
	form.Problem = &problem
	return p.renderTaskForm(v, form)
}

func (p *Pages) renderTaskForm(v *visit, form taskpage.Form) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	title := "New task"
	if form.Task != 0 {
		title = "Edit " + form.Task.String()
	}
	return p.renderBoard(v, frame, title, taskpage.FormPanel(v.links, form))
}
