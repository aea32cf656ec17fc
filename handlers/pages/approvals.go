package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) mountApprovals(r chi.Router, root string) {
	r.Get(root+"/approvals", p.page(p.framed(p.approvals)))
	r.Post(root+"/approvals", p.backTo(p.approvals, func(v *visit) string { return v.links.Approvals() }, p.setChain))
	r.Get(root+"/approvals/{id}", p.page(p.framed(p.approval)))
	r.Post(root+"/approvals/{id}", p.backTo(p.approval, func(v *visit) string { return v.links.Approval(v.reference()) }, p.vote))
}

func (p *Pages) approvals(v *visit, frame web.Frame) (templ.Component, error) {
	chains, err := p.services.Approvals.Chains(v.Context(), v.actor)
	if err != nil {
		return nil, err
	}
	requests, err := p.services.Approvals.List(v.Context(), v.actor, v.listPage())
	return web.ApprovalsPage(frame, chains.Items, requests, v.PostForm), err
}

func (p *Pages) setChain(v *visit) (err error) {
	chain := approval.Chain{Kind: approval.Kind(v.PostFormValue("kind")), AuthorsCount: v.PostForm.Has("authors_count")}
	if chain.Stages, err = approval.ParseStages(v.PostFormValue("stages")); err == nil {
		_, err = p.services.Approvals.SetChain(v.Context(), v.actor, chain)
	}
	return err
}

func (p *Pages) approval(v *visit, frame web.Frame) (templ.Component, error) {
	result, err := p.services.Approvals.Show(v.Context(), v.actor, v.reference())
	return web.ApprovalPage(frame, result.Approval, v.PostFormValue("message")), err
}

func (p *Pages) vote(v *visit) (err error) {
	request := approval.VoteRequest{Message: v.PostFormValue("message")}
	switch v.PostFormValue("act") {
	case "approve":
		_, err = p.services.Approvals.Approve(v.Context(), v.actor, v.reference(), request)
	case "reject":
		_, err = p.services.Approvals.Reject(v.Context(), v.actor, v.reference(), request)
	default:
		err = noChoice()
	}
	return err
}
