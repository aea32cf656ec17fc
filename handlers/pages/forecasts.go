package pages

import (
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/web/parts"
)

// forecast answers a composer with a fragment, and not a page.
func (p *Pages) forecast(v *visit) error {
	forecasts, err := p.services.Activation.ForeseeEntry(v.Context(), v.actor, v.channel(), v.PostFormValue("body"))
	if err != nil {
		return err
	}
	return v.render(parts.Forecasts(forecasts))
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
