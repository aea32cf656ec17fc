package pages

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/taskpage"
)

const eventsInPanel = 20

func (p *Pages) mountTasks(r chi.Router) {
	const task = workspaceRoute + "/tasks/{id}"
	r.Get(workspaceRoute+"/tasks/new", p.signedIn(p.newTask))
	r.Post(workspaceRoute+"/tasks/new", p.signedIn(p.createTask))
	r.Get(task, p.signedIn(p.task))
	r.Get(task+"/edit", p.signedIn(p.editTask))
	r.Post(task+"/edit", p.signedIn(p.updateTask))
	r.Post(task+"/notes", p.signedIn(p.addNote))
	r.Get(task+"/{action:complete|fail}", p.signedIn(p.askForReport))
	r.Post(task+"/{action:complete|fail}", p.signedIn(p.report))
	r.Post(task+"/{action:claim|release|defer|cancel|reopen}", p.signedIn(p.move))
	r.Post(task+"/acknowledge", p.signedIn(p.acknowledge))
	r.Post(task+"/review", p.signedIn(p.review))
	r.Get(task+"/waive", p.signedIn(p.waive))
	r.Post(task+"/waive", p.signedIn(p.waive))
	r.Get(task+"/assign", p.signedIn(p.assign))
	r.Post(task+"/assign", p.signedIn(p.assign))
	r.Post(task+"/continue", p.signedIn(p.continueTask))
}

func (p *Pages) task(v *visit) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	view := taskpage.View{DraftReview: v.PostFormValue("message"), DraftNote: v.PostFormValue("body")}
	if view.Detail, err = p.services.Tasks.Show(v.Context(), v.actor, v.pathID()); err != nil {
		return err
	}
	id := view.Task.ID
	if view.Task.Blocked {
		if view.Why, err = p.services.Lifecycle.Why(v.Context(), v.actor, id.String()); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(view.Attempts, func(attempt task.Attempt) bool { return attempt.Change != nil }) {
		change, err := p.services.Tasks.ShowChange(v.Context(), v.actor, id.String())
		if err != nil {
			return err
		}
		view.Change = &change
	}
	if view.Channel, err = p.services.Channels.Show(v.Context(), v.actor, id.String()); err != nil {
		return err
	}
	if frame.Forecasts, err = p.foreseeTask(v, view.Detail); err != nil {
		return err
	}
	history := feed.ListRequest{Page: domain.Page{Limit: eventsInPanel}, Task: id.String(), Newest: true}
	if view.History, err = p.services.Feed.List(v.Context(), v.actor, history); err != nil {
		return err
	}
	if v.Method == http.MethodPost {
		frame.URL = v.links.Task(id)
	}
	return p.renderBoard(v, frame, id.String()+" "+view.Task.Title, taskpage.Panel(frame, view))
}

// withTask shows the Board beside a panel about the path's task.
func (p *Pages) withTask(v *visit, panel func(layout.Frame, task.Detail) templ.Component) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	detail, err := p.services.Tasks.Show(v.Context(), v.actor, v.pathID())
	if err != nil {
		return err
	}
	return p.renderBoard(v, frame, detail.Task.ID.String()+" "+detail.Task.Title, panel(frame, detail))
}

// taskWithNotice answers a refused act with the task as it now stands, where the way out usually is.
func (p *Pages) taskWithNotice(v *visit, err error) error {
	v.notice = p.refusal(v, err)
	return p.task(v)
}

func (p *Pages) addNote(v *visit) error {
	request := task.NoteRequest{Body: v.PostFormValue("body")}
	result, err := p.services.Tasks.Note(v.Context(), v.actor, v.pathID(), request)
	if err != nil {
		return p.taskWithNotice(v, err)
	}
	return v.redirect(v.links.Task(result.Task.ID))
}

func (p *Pages) acknowledge(v *visit) error {
	result, err := p.services.Tasks.Acknowledge(v.Context(), v.actor, v.pathID(), task.AcknowledgeRequest{Revision: v.postedRevision()})
	if domain.CodeOf(err) == domain.RevisionConflict {
		err = domain.Errorf(domain.RevisionConflict, "its design has changed again").Next("read the difference, and acknowledge that")
	}
	if err != nil {
		return p.taskWithNotice(v, err)
	}
	return v.redirect(v.links.Task(result.Task.ID))
}

// backToTask answers an act on the path's task: by going to it, or by showing it with the refusal.
func (p *Pages) backToTask(v *visit, err error) error {
	if err != nil {
		return p.taskWithNotice(v, err)
	}
	if id, isID := domain.ParseTaskID(v.pathID()); isID {
		return v.redirect(v.links.Task(id))
	}
	return p.task(v)
}
