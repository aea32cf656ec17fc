package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/planpage"
)

func (p *Pages) mountPlans(r chi.Router) {
	const plans = workspaceRoute + "/plans"
	r.Get(plans, p.show(p.plans))
	r.Get(plans+"/proposals", p.show(p.proposals))
	r.Get(plans+"/decisions", p.show(p.decisions))
	r.Get(plans+"/{id}", p.show(p.planPart))
	r.Post(plans+"/{id}/answer", p.signedIn(p.answer))
	p.mountPlanForm(r, plans+"/milestones/new", planForm{newMilestone, p.createMilestone})
	p.mountPlanForm(r, plans+"/decisions/new", planForm{newDecision, p.recordDecision})
	p.mountPlanForm(r, plans+"/{id}/edit", planForm{p.editMilestone, p.updateMilestone})
	p.mountPlanForm(r, plans+"/{id}/reject", planForm{p.askToReject, p.rejectProposal})
}

func (p *Pages) plans(v *visit, frame layout.Frame) (templ.Component, error) {
	overview, err := p.services.Plans.Overview(v.Context(), v.actor, domain.Page{Cursor: v.FormValue("cursor")})
	if err != nil {
		return nil, err
	}
	trends, err := p.services.Trends.Show(v.Context(), v.actor)
	return planpage.Overview(frame, overview, trends), err
}

func (p *Pages) proposals(v *visit, frame layout.Frame) (templ.Component, error) {
	request := plan.ProposalListRequest{Page: domain.Page{Limit: rowsOnPage, Cursor: v.FormValue("cursor")}, Status: plan.ProposalStatus(v.FormValue("status"))}
	list, err := p.services.Plans.ListProposals(v.Context(), v.actor, request)
	return planpage.Proposals(frame, request.Status, list), err
}

// planPart shows whichever part of the plan the path's id is of.
func (p *Pages) planPart(v *visit, frame layout.Frame) (templ.Component, error) {
	ctx, plans, id := v.Context(), p.services.Plans, v.pathID()
	view, err := v.shownRevision()
	switch {
	case err != nil:
		return nil, err
	case id == plan.GuideID:
		detail, err := plans.ShowGuide(ctx, v.actor, view)
		return planpage.Guide(frame, detail, view), err
	case domain.ParseID[domain.ProposalID](id) != 0:
		detail, err := plans.ShowProposal(ctx, v.actor, id, view)
		return planpage.Proposal(frame, detail, view), err
	case domain.ParseID[domain.PhaseID](id) != 0:
		detail, err := plans.ShowPhase(ctx, v.actor, id, view)
		return planpage.Phase(frame, detail, view), err
	case domain.ParseID[domain.DecisionID](id) != 0:
		result, err := p.services.Decisions.Show(ctx, v.actor, id)
		if err == nil {
			frame.Forecasts, err = p.foreseeAnswers(v, result.Decision)
		}
		return planpage.Decision(frame, result.Decision, v.PostFormValue("answer")), err
	default:
		result, err := plans.ShowMilestone(ctx, v.actor, id)
		return planpage.Milestone(frame, result.Milestone), err
	}
}
