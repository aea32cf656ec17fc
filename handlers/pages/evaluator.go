package pages

import (
	"bytes"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/web"
)

// evaluator shows the gate, and beside it the journey or run that the path names, if it names one.
func (p *Pages) evaluator(v *visit, frame web.Frame) (templ.Component, error) {
	ctx, service := v.Context(), p.services.Evaluator
	gate, err := service.LastGate(ctx, v.actor, evaluator.Scope{Milestone: v.links.View.Milestone})
	if err != nil {
		return nil, err
	}
	milestones, err := p.services.Plans.ListMilestones(ctx, v.actor, domain.Page{Limit: rowsOnPage})
	view := web.EvaluatorView{Gate: gate.Gate, Milestones: milestones.Items, Open: v.reference()}
	if err != nil || view.Open == "" {
		return web.EvaluatorPage(frame, view, nil), err
	}
	if domain.ParseID[domain.RunID](view.Open) != 0 {
		result, err := service.ShowRun(ctx, v.actor, view.Open)
		return web.EvaluatorPage(frame, view, web.RunPanel(frame, result.Run, v.PostFormValue("message"))), err
	}
	journey := web.JourneyView{Gate: gate.Gate, Reason: v.PostFormValue("reason")}
	if journey.Show, err = v.shownRevision(); err == nil {
		journey.JourneyDetail, err = service.ShowJourney(ctx, v.actor, view.Open, journey.Show)
	}
	return web.EvaluatorPage(frame, view, web.JourneyPanel(frame, journey)), err
}

// evaluate takes a form of a panel, and goes back to that however it ends.
func (p *Pages) evaluate(v *visit) (err error) {
	ctx, service, id := v.Context(), p.services.Evaluator, v.reference()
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
	if v.url = v.links.Evaluated(id); err != nil {
		v.notice = p.refusal(v, err)
		return p.framed(p.evaluator)(v)
	}
	return v.redirect(v.url)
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

func noChoice() error {
	return domain.Errorf(domain.Invalid, "the form does not say what to do").Next("press one of its buttons")
}

func (p *Pages) readReport(v *visit) (evaluator.Report, error) {
	result, err := p.services.Evaluator.Report(v.Context(), v.actor, evaluator.ReportRequest{Scope: evaluator.Scope{Milestone: v.links.View.Milestone}})
	return result.Report, err
}

func (p *Pages) deliveryReport(v *visit, frame web.Frame) (templ.Component, error) {
	// It is long, and is read as of a moment.
	frame.IsStill = true
	report, err := p.readReport(v)
	return web.ReportPage(frame, report), err
}

func (p *Pages) downloadReport(v *visit) error {
	report, err := p.readReport(v)
	if err == nil {
		v.serveFile("attachment", "delivery-report.md", evaluator.TextType, []byte(report.Markdown))
	}
	return err
}

func (p *Pages) evidence(v *visit) error {
	evidence, err := p.services.Evaluator.Evidence(v.Context(), v.actor, v.reference())
	if err != nil {
		return err
	}
	file, disposition := evidence.File, "inline"
	if file.MediaType == evaluator.BinaryType {
		disposition = "attachment"
	}
	// A browser that saves text under a name such as page.html would open it as a page.
	if file.MediaType == evaluator.TextType && !strings.HasSuffix(file.Name, ".txt") {
		file.Name += ".txt"
	}
	v.w.Header().Set("Cache-Control", "private, max-age=3600") // Evidence never changes.
	v.serveFile(disposition, file.Name, file.MediaType, evidence.Content)
	return nil
}

// serveFile sends someone else's bytes. Even if a browser took them for a page, that would have no script and no origin.
func (v *visit) serveFile(disposition, name, mediaType string, content []byte) {
	header := v.w.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name}))
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox")
	http.ServeContent(v.w, v.Request, "", time.Time{}, bytes.NewReader(content))
}
