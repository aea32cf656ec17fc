package pages

import (
	"cmp"
	"strconv"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) plans(v *visit, frame web.Frame) (templ.Component, error) {
	overview, err := p.services.Plans.Overview(v.Context(), v.actor, domain.Page{Cursor: v.FormValue("cursor")})
	if err != nil {
		return nil, err
	}
	trends, err := p.services.Trends.Show(v.Context(), v.actor)
	return web.PlansPage(frame, overview, trends), err
}

func (p *Pages) proposals(v *visit, frame web.Frame) (templ.Component, error) {
	request := plan.ProposalListRequest{Page: domain.Page{Limit: rowsOnPage, Cursor: v.FormValue("cursor")}, Status: plan.ProposalStatus(v.FormValue("status"))}
	list, err := p.services.Plans.ListProposals(v.Context(), v.actor, request)
	return web.ProposalsPage(frame, request.Status, list), err
}

func (p *Pages) decisions(v *visit, frame web.Frame) (templ.Component, error) {
	request := decision.ListRequest{Page: domain.Page{Limit: rowsOnPage, Cursor: v.FormValue("cursor")}, Search: v.FormValue("q")}
	list, err := p.services.Decisions.List(v.Context(), v.actor, request)
	return web.DecisionsPage(frame, request.Search, list), err
}

// planPart shows whichever part of the plan the path's id is of.
func (p *Pages) planPart(v *visit, frame web.Frame) (templ.Component, error) {
	ctx, plans, id := v.Context(), p.services.Plans, v.reference()
	view, err := v.shownRevision()
	switch {
	case err != nil:
		return nil, err
	case id == plan.GuideID:
		detail, err := plans.ShowGuide(ctx, v.actor, view)
		return web.GuidePage(frame, detail, view), err
	case domain.ParseID[domain.ProposalID](id) != 0:
		detail, err := plans.ShowProposal(ctx, v.actor, id, view)
		return web.ProposalPage(frame, detail, view), err
	case domain.ParseID[domain.PhaseID](id) != 0:
		detail, err := plans.ShowPhase(ctx, v.actor, id, view)
		return web.PhasePage(frame, detail, view), err
	case domain.ParseID[domain.DecisionID](id) != 0:
		result, err := p.services.Decisions.Show(ctx, v.actor, id)
		if err == nil {
			frame.Forecasts, err = p.foreseeAnswers(v, result.Decision)
		}
		return web.DecisionPage(frame, result.Decision, v.PostFormValue("answer")), err
	default:
		result, err := plans.ShowMilestone(ctx, v.actor, id)
		return web.MilestonePage(frame, result.Milestone), err
	}
}

func (v *visit) shownRevision() (plan.ShowRequest, error) {
	revision, err := strconv.ParseInt(cmp.Or(v.FormValue("revision"), "0"), 10, 32)
	if err != nil {
		return plan.ShowRequest{}, domain.Errorf(domain.NotFound, "there is no such revision")
	}
	return plan.ShowRequest{Revision: int32(revision), Diff: v.FormValue("diff") == "true"}, nil
}
