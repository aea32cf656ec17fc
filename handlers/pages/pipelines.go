package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) mountPipelines(r chi.Router, root string) {
	r.Get(root+"/pipelines", p.page(p.framed(p.pipelineRuns)))
	r.Get(root+"/pipelines/{id}", p.page(p.framed(p.pipelineRun)))
	r.Post(root+"/pipelines/{id}", p.backTo(p.pipelineRun, func(v *visit) string { return v.links.PipelineRun(v.reference()) }, p.decideRun))
}

func (p *Pages) pipelineRuns(v *visit, frame web.Frame) (templ.Component, error) {
	runs, err := p.services.Pipelines.List(v.Context(), v.actor, v.listPage())
	return web.PipelinesPage(frame, runs), err
}

func (p *Pages) pipelineRun(v *visit, frame web.Frame) (templ.Component, error) {
	result, err := p.services.Pipelines.Show(v.Context(), v.actor, v.reference())
	return web.PipelineRunPage(frame, result.Run, v.PostFormValue("message")), err
}

func (p *Pages) decideRun(v *visit) (err error) {
	runs, vote := p.services.Pipelines, approval.VoteRequest{Message: v.PostFormValue("message")}
	switch v.PostFormValue("act") {
	case "approve":
		_, err = runs.Approve(v.Context(), v.actor, v.reference(), vote)
	case "reject":
		_, err = runs.Reject(v.Context(), v.actor, v.reference(), vote)
	case "cancel":
		_, err = runs.Cancel(v.Context(), v.actor, v.reference())
	default:
		err = noChoice()
	}
	return err
}
