package pages

import (
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/web"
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
	return p.withTask(v, func(frame web.Frame, detail task.Detail) templ.Component {
		return web.AssignPanel(frame, detail.Task, choices, v.PostForm, refusal)
	})
}

func (p *Pages) assignOrLaunch(v *visit) (err error) {
	message := v.PostFormValue("message")
	if host, machine, isLaunch := strings.Cut(v.PostFormValue("launch"), " "); isLaunch {
		request := activation.LaunchRequest{Host: agent.Host(host), Machine: machine, Task: v.reference(), Message: message}
		_, err = p.services.Activation.Launch(v.Context(), v.actor, request)
		return err
	}
	_, err = p.services.Lifecycle.Assign(v.Context(), v.actor, v.reference(), lifecycle.AssignRequest{To: v.PostFormValue("to"), Message: message})
	return err
}

func (p *Pages) continueTask(v *visit) error {
	_, err := p.services.Lifecycle.Continue(v.Context(), v.actor, v.reference(), lifecycle.ContinueRequest{})
	return p.backToTask(v, err)
}

// foreseeAnswers says what answering each open decision would do to the session that asked.
func (p *Pages) foreseeAnswers(v *visit, decisions ...decision.Decision) ([]activation.Forecast, error) {
	var askers []uuid.UUID
	for _, d := range decisions {
		if d.Status == decision.Open && d.Asker != nil && d.Kind != decision.Attempts {
			askers = append(askers, *d.Asker)
		}
	}
	return p.services.Activation.Foresee(v.Context(), v.actor, true, askers)
}

// foreseeTask is for every form of a task's panel.
func (p *Pages) foreseeTask(v *visit, detail task.Detail) ([]activation.Forecast, error) {
	answers, err := p.foreseeAnswers(v, detail.Decisions...)
	if owner := detail.Task.Owner; err == nil && owner != nil && len(answers) == 0 {
		return p.services.Activation.Foresee(v.Context(), v.actor, false, []uuid.UUID{*owner})
	}
	return answers, err
}
