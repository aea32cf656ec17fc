package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/web/evaluatorpage"
	"github.com/sinaris/sinaris/web/layout"
)

func (p *Pages) mountEvaluator(r chi.Router) {
	const evaluator = workspaceRoute + "/evaluator"
	back := func(v *visit) string { return v.links.EvaluatorPanel(v.pathID()) }
	r.Get(evaluator, p.show(p.evaluator))
	r.Get(evaluator+"/report", p.show(p.deliveryReport))
	r.Get(evaluator+"/report.md", p.signedIn(p.downloadReport))
	r.Get(evaluator+"/{id}", p.show(p.evaluator))
	r.Post(evaluator+"/{id}/{act:review|tasks|cancel|disable|enable|waive|withdraw}", p.form(p.evaluator, back, p.actOnJourneyOrRun))
}

// evaluator shows the gate, and beside it the journey or run that the path names, if it names one.
func (p *Pages) evaluator(v *visit, frame layout.Frame) (templ.Component, error) {
	ctx, service := v.Context(), p.services.Evaluator
	gate, err := service.LastGate(ctx, v.actor, evaluator.Scope{Milestone: v.links.View.Milestone})
	if err != nil {
		return nil, err
	}
	milestones, err := p.services.Plans.ListMilestones(ctx, v.actor, domain.Page{Limit: rowsOnPage})
	view := evaluatorpage.View{Gate: gate.Gate, Milestones: milestones.Items, Open: v.pathID()}
	if err != nil || view.Open == "" {
		return evaluatorpage.Page(frame, view, nil), err
	}
	if domain.ParseID[domain.RunID](view.Open) != 0 {
		result, err := service.ShowRun(ctx, v.actor, view.Open)
		return evaluatorpage.Page(frame, view, evaluatorpage.RunPanel(frame, result.Run, v.PostFormValue("message"))), err
	}
	journey := evaluatorpage.JourneyView{Gate: gate.Gate, Reason: v.PostFormValue("reason")}
	if journey.Show, err = v.shownRevision(); err == nil {
		journey.JourneyDetail, err = service.ShowJourney(ctx, v.actor, view.Open, journey.Show)
	}
	return evaluatorpage.Page(frame, view, evaluatorpage.JourneyPanel(frame, journey)), err
}

// actOnJourneyOrRun takes a form of a panel.
func (p *Pages) actOnJourneyOrRun(v *visit) (err error) {
	ctx, service, id := v.Context(), p.services.Evaluator, v.pathID()
	switch act := chi.URLParam(v.Request, "act"); act {
	case "review":
		err = p.reviewRun(v, id)
	case "tasks":
		_, err = service.OpenTasks(ctx, v.actor, id)
	case "cancel":
		_, err = service.Cancel(ctx, v.actor, id)
	case "disable":
		_, err = service.DisableJourney(ctx, v.actor, id)
	case "enable":
		_, err = service.EnableJourney(ctx, v.actor, id)
	default:
		request := evaluator.WaiveRequest{Fingerprint: v.PostFormValue("fingerprint"), Reason: v.PostFormValue("reason"), Withdraw: act == "withdraw"}
		_, err = service.Waive(ctx, v.actor, id, request)
	}
	return err
}

func (p *Pages) reviewRun(v *visit, run string) (err error) {
	request := evaluator.ReviewRequest{Message: v.PostFormValue("message")}
	switch v.PostFormValue("act") {
	case "sign-off":
		_, err = p.services.Evaluator.Approve(v.Context(), v.actor, run, request)
	case "reject":
		_, err = p.services.Evaluator.Reject(v.Context(), v.actor, run, request)
	default:
		err = noChoice()
	}
	return err
}

func (p *Pages) readReport(v *visit) (evaluator.Report, error) {
	result, err := p.services.Evaluator.Report(v.Context(), v.actor, evaluator.ReportRequest{Scope: evaluator.Scope{Milestone: v.links.View.Milestone}})
	return result.Report, err
}

func (p *Pages) deliveryReport(v *visit, frame layout.Frame) (templ.Component, error) {
	// It is long, and is read as of a moment.
	frame.IsStill = true
	report, err := p.readReport(v)
	return evaluatorpage.Report(frame, report), err
}

func (p *Pages) downloadReport(v *visit) error {
	report, err := p.readReport(v)
	if err == nil {
		v.serveFile("attachment", "delivery-report.md", evaluator.TextType, []byte(report.Markdown))
	}
	return err
}
