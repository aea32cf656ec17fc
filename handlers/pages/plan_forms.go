package pages

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/planpage"
)

// planForm is a form of the Plans pages. It starts from the URL's query, so that a link can fill it in.
type planForm struct {
	compose func(*visit, layout.Frame, planpage.Form) (templ.Component, error)
	// act carries the form out, and returns the id of what to show next.
	act func(*visit) (string, error)
}

func (p *Pages) mountPlanForm(router chi.Router, pattern string, f planForm) {
	show := func(v *visit, form planpage.Form) error {
		return p.framed(func(v *visit, frame layout.Frame) (templ.Component, error) { return f.compose(v, frame, form) })(v)
	}
	router.Get(pattern, p.signedIn(func(v *visit) error { return show(v, planpage.Form{Values: v.URL.Query()}) }))
	router.Post(pattern, p.signedIn(func(v *visit) error {
		id, err := f.act(v)
		if err != nil {
			return show(v, planpage.Form{Values: v.PostForm, Problem: p.refusal(v, err)})
		}
		return v.redirect(v.links.Plan(id))
	}))
}

func newMilestone(_ *visit, frame layout.Frame, form planpage.Form) (templ.Component, error) {
	return planpage.NewMilestone(frame, form), nil
}

func (p *Pages) createMilestone(v *visit) (string, error) {
	result, err := p.services.Plans.CreateMilestone(v.Context(), v.actor, plan.MilestoneRequest{
		Key: v.PostFormValue("key"), Title: v.PostFormValue("title"), Description: v.PostFormValue("description"), Proposal: v.PostFormValue("proposal"),
	})
	return result.Milestone.ID.String(), err
}

func (p *Pages) editMilestone(v *visit, frame layout.Frame, form planpage.Form) (templ.Component, error) {
	result, err := p.services.Plans.ShowMilestone(v.Context(), v.actor, v.pathID())
	milestone := result.Milestone
	switch revision := strconv.Itoa(int(milestone.Revision)); {
	case v.Method == http.MethodGet:
		form.Values.Set("title", milestone.Title)
		form.Values.Set("description", milestone.Description)
		form.Values.Set("revision", revision)
	case form.Problem.Code == domain.RevisionConflict:
		form.Values.Set("revision", revision)
		form.Problem = domain.Errorf(domain.RevisionConflict, "%s changed while you were editing it", milestone.ID).
			Next("save again to replace its title and description with yours")
	}
	return planpage.EditMilestone(frame, form, milestone.ID.String()), err
}

func (p *Pages) updateMilestone(v *visit) (string, error) {
	result, err := p.services.Plans.UpdateMilestone(v.Context(), v.actor, v.pathID(), plan.MilestoneUpdateRequest{
		Revision: v.postedRevision(), Proposal: v.PostFormValue("proposal"),
		Title: new(v.PostFormValue("title")), Description: new(v.PostFormValue("description")),
	})
	return result.Milestone.ID.String(), err
}

func newDecision(_ *visit, frame layout.Frame, form planpage.Form) (templ.Component, error) {
	return planpage.NewDecision(frame, form), nil
}

func (p *Pages) recordDecision(v *visit) (string, error) {
	result, err := p.services.Plans.RecordDecision(v.Context(), v.actor, plan.DecisionRequest{
		Question: v.PostFormValue("question"), Answer: v.PostFormValue("answer"), Proposal: v.PostFormValue("proposal"),
	})
	return result.Decision.ID.String(), err
}

func (p *Pages) askToReject(v *visit, frame layout.Frame, form planpage.Form) (templ.Component, error) {
	detail, err := p.services.Plans.ShowProposal(v.Context(), v.actor, v.pathID(), plan.ShowRequest{})
	return planpage.RejectProposal(frame, form, detail.Proposal.ID.String(), detail.Proposal.Title), err
}

func (p *Pages) rejectProposal(v *visit) (string, error) {
	result, err := p.services.Plans.RejectProposal(v.Context(), v.actor, v.pathID(), plan.RejectRequest{Reason: v.PostFormValue("reason")})
	return result.Proposal.ID.String(), err
}
