package pages

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/web"
)

const eventsInPanel = 20

func (p *Pages) task(v *visit) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	view := web.TaskView{Typed: v.PostForm}
	if view.Detail, err = p.services.Tasks.Show(v.Context(), v.actor, v.reference()); err != nil {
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
	return p.renderBoard(v, frame, id.String()+" "+view.Task.Title, web.TaskPanel(frame, view))
}

// withTask shows the Board beside a panel about the path's task.
func (p *Pages) withTask(v *visit, panel func(web.Frame, task.Detail) templ.Component) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	detail, err := p.services.Tasks.Show(v.Context(), v.actor, v.reference())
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
	result, err := p.services.Tasks.Note(v.Context(), v.actor, v.reference(), request)
	if err != nil {
		return p.taskWithNotice(v, err)
	}
	return v.redirect(v.links.Task(result.Task.ID))
}

func (p *Pages) acknowledge(v *visit) error {
	result, err := p.services.Tasks.Acknowledge(v.Context(), v.actor, v.reference(), task.AcknowledgeRequest{Revision: v.postedRevision()})
	if domain.CodeOf(err) == domain.RevisionConflict {
		err = domain.Errorf(domain.RevisionConflict, "its design has changed again").Next("read the difference, and acknowledge that")
	}
	if err != nil {
		return p.taskWithNotice(v, err)
	}
	return v.redirect(v.links.Task(result.Task.ID))
}
