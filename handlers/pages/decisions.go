package pages

import (
	"strings"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/planpage"
)

func (p *Pages) decisions(v *visit, frame layout.Frame) (templ.Component, error) {
	request := decision.ListRequest{Page: domain.Page{Limit: rowsOnPage, Cursor: v.FormValue("cursor")}, Search: v.FormValue("q")}
	list, err := p.services.Decisions.List(v.Context(), v.actor, request)
	return planpage.Decisions(frame, request.Search, list), err
}

// postedReply has the chosen option, and then whatever was typed.
func (v *visit) postedReply() decision.Reply {
	reply := decision.Reply{Answer: strings.TrimSpace(v.PostFormValue("option") + "\n\n" + v.PostFormValue("answer"))}
	reply.Verdict = decision.Verdict(v.PostFormValue("verdict"))
	if v.PostForm.Has("allow") {
		reply.Allow = new(v.PostFormValue("allow") == "true")
	}
	return reply
}

// answer goes on to the decision's task, where what follows from the answer shows.
func (p *Pages) answer(v *visit) error {
	result, err := p.services.Lifecycle.Answer(v.Context(), v.actor, v.pathID(), v.postedReply())
	switch {
	case err != nil:
		v.notice, v.url = p.refusal(v, err), v.links.Plan(v.pathID())
		return p.framed(p.planPart)(v)
	case result.Task != nil:
		return v.redirect(v.links.Task(result.Task.ID))
	default:
		return v.redirect(v.links.Plan(result.Decision.ID.String()))
	}
}
