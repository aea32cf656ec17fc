package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/pipelinepage"
)

func (p *Pages) mountPipelines(r chi.Router) {
	back := func(v *visit) string { return v.links.PipelineRun(v.pathID()) }
	r.Get(workspaceRoute+"/pipelines", p.show(p.pipelineRuns))
	r.Get(workspaceRoute+"/pipelines/{id}", p.show(p.pipelineRun))
	r.Post(workspaceRoute+"/pipelines/{id}", p.form(p.pipelineRun, back, p.decideRun))
}

func (p *Pages) pipelineRuns(v *visit, frame layout.Frame) (templ.Component, error) {
	runs, err := p.services.Pipelines.List(v.Context(), v.actor, v.listPage())
	return pipelinepage.Runs(frame, runs), err
}

func (p *Pages) pipelineRun(v *visit, frame layout.Frame) (templ.Component, error) {
	result, err := p.services.Pipelines.Show(v.Context(), v.actor, v.pathID())
	return pipelinepage.Run(frame, result.Run, v.PostFormValue("message")), err
}

func (p *Pages) decideRun(v *visit) (err error) {
	runs, vote := p.services.Pipelines, approval.VoteRequest{Message: v.PostFormValue("message")}
	switch v.PostFormValue("act") {
	case "approve":
		_, err = runs.Approve(v.Context(), v.actor, v.pathID(), vote)
	case "reject":
		_, err = runs.Reject(v.Context(), v.actor, v.pathID(), vote)
	case "cancel":
		_, err = runs.Cancel(v.Context(), v.actor, v.pathID())
	default:
		err = noChoice()
	}
	return err
}
