package pages

import (
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/taskpage"
)

func (p *Pages) assign(v *visit) error {
	var refusal *domain.Error
	if v.Method == http.MethodPost {
		err := p.assignOrLaunch(v)
		if err == nil {
			return p.backToTask(v, nil)
		}
		refusal = p.refusal(v, err)
	}
	choices, err := p.services.Activation.Choices(v.Context(), v.actor)
	if err != nil {
		return err
	}
	return p.withTask(v, func(frame layout.Frame, detail task.Detail) templ.Component {
		return taskpage.AssignPanel(frame, detail.Task, choices, v.PostFormValue("message"), refusal)
	})
}

func (p *Pages) assignOrLaunch(v *visit) (err error) {
	message := v.PostFormValue("message")
	if host, machine, isLaunch := strings.Cut(v.PostFormValue("launch"), " "); isLaunch {
		request := activation.LaunchRequest{Host: agent.Host(host), Machine: machine, Task: v.pathID(), Message: message}
		_, err = p.services.Activation.Launch(v.Context(), v.actor, request)
		return err
	}
	_, err = p.services.Lifecycle.Assign(v.Context(), v.actor, v.pathID(), lifecycle.AssignRequest{To: v.PostFormValue("to"), Message: message})
	return err
}

func (p *Pages) continueTask(v *visit) error {
	_, err := p.services.Lifecycle.Continue(v.Context(), v.actor, v.pathID(), lifecycle.ContinueRequest{})
	return p.backToTask(v, err)
}
