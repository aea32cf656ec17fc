package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/settingspage"
)

func (p *Pages) mountApprovals(r chi.Router) {
	toList := func(v *visit) string { return v.links.Approvals() }
	toRequest := func(v *visit) string { return v.links.Approval(v.pathID()) }
	r.Get(workspaceRoute+"/approvals", p.show(p.approvals))
	r.Post(workspaceRoute+"/approvals", p.form(p.approvals, toList, p.setChain))
	r.Get(workspaceRoute+"/approvals/{id}", p.show(p.approval))
	r.Post(workspaceRoute+"/approvals/{id}", p.form(p.approval, toRequest, p.vote))
}

func (p *Pages) approvals(v *visit, frame layout.Frame) (templ.Component, error) {
	chains, err := p.services.Approvals.Chains(v.Context(), v.actor)
	if err != nil {
		return nil, err
	}
	requests, err := p.services.Approvals.List(v.Context(), v.actor, v.listPage())
	draft := settingspage.ChainDraft{Kind: v.PostFormValue("kind"), Stages: v.PostFormValue("stages")}
	return settingspage.Approvals(frame, chains.Items, requests, draft), err
}

func (p *Pages) setChain(v *visit) (err error) {
	chain := approval.Chain{Kind: approval.Kind(v.PostFormValue("kind")), AuthorsCount: v.PostForm.Has("authors_count")}
	if chain.Stages, err = approval.ParseStages(v.PostFormValue("stages")); err == nil {
		_, err = p.services.Approvals.SetChain(v.Context(), v.actor, chain)
	}
	return err
}

func (p *Pages) approval(v *visit, frame layout.Frame) (templ.Component, error) {
	result, err := p.services.Approvals.Show(v.Context(), v.actor, v.pathID())
	return settingspage.Approval(frame, result.Approval, v.PostFormValue("message")), err
}

func (p *Pages) vote(v *visit) (err error) {
	request := approval.VoteRequest{Message: v.PostFormValue("message")}
	switch v.PostFormValue("act") {
	case "approve":
		_, err = p.services.Approvals.Approve(v.Context(), v.actor, v.pathID(), request)
	case "reject":
		_, err = p.services.Approvals.Reject(v.Context(), v.actor, v.pathID(), request)
	default:
		err = noChoice()
	}
	return err
}
