package pages

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) newTask(v *visit) error {
	return p.renderForm(v, web.NewTaskForm(v.links.View.Filter))
}

func (p *Pages) createTask(v *visit) error {
	form := web.TaskForm{Values: v.PostForm}
	request, err := form.CreateRequest()
	if err != nil {
		return p.renderRefusedForm(v, form, err)
	}
	result, err := p.services.Tasks.Create(v.Context(), v.actor, request)
	if err != nil {
		return p.renderRefusedForm(v, form, err)
	}
	return v.redirect(v.links.Task(result.Task.ID))
}

func (p *Pages) editTask(v *visit) error {
	detail, err := p.services.Tasks.Show(v.Context(), v.actor, v.reference())
	if err != nil {
		return err
	}
	return p.renderForm(v, web.EditTaskForm(detail.Task))
}

func (p *Pages) updateTask(v *visit) error {
	id, ok := domain.ParseTaskID(v.reference())
	if !ok {
		return domain.Errorf(domain.NotFound, "there is no such task")
	}
	form := web.TaskForm{Task: id, Values: v.PostForm}
	request, err := form.UpdateRequest()
	if err != nil {
		return p.renderRefusedForm(v, form, err)
	}
	if _, err := p.services.Tasks.Update(v.Context(), v.actor, id.String(), request); err != nil {
		return p.renderRefusedForm(v, form, err)
	}
	return v.redirect(v.links.Task(id))
}

func (p *Pages) renderRefusedForm(v *visit, form web.TaskForm, err error) error {
	problem := *p.refusal(v, err)
	if problem.Code == domain.RevisionConflict {
		form.SetRevision(problem.Details.Revision)
		problem.Message = form.Task.String() + " changed while you were editing it"
		problem.Hint = "save again to replace the fields that you typed in; the others keep their new values"
	}
	form.Problem = &problem
	return p.renderForm(v, form)
}

func (p *Pages) renderForm(v *visit, form web.TaskForm) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	title := "New task"
	if form.Task != 0 {
		title = "Edit " + form.Task.String()
	}
	return p.renderBoard(v, frame, title, web.TaskFormPanel(v.links, form))
}
