package pages

import (
	"cmp"
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/web/agentpage"
	"github.com/sinaris/sinaris/web/layout"
)

const troublesOnPage = 10

func (p *Pages) mountAgents(r chi.Router) {
	const agents = workspaceRoute + "/agents"
	r.Get(agents, p.show(p.agents))
	r.Post(agents, p.form(p.agents, agentsURL, p.setWakes))
	r.Get(agents+"/{id}", p.show(p.agents))
	r.Post(agents+"/{id}", p.form(p.agents, agentsURL, p.setWakes))
	r.Get(agents+"/{id}/transcript", p.show(p.transcript))
	r.Post(agents+"/{id}/{act:message|resume|stop|set}", p.form(p.agents, agentsURL, p.actOnSession))
	r.Post(agents+"/{id}/drop/{dispatch}", p.form(p.agents, agentsURL, p.dropDispatch))
}

// agents shows the sessions, and beside them the one that the path names, if it names one.
func (p *Pages) agents(v *visit, frame layout.Frame) (_ templ.Component, err error) {
	ctx, service := v.Context(), p.services.Activation
	view := agentpage.View{Span: cmp.Or(v.FormValue("span"), "1h")}
	length, isSpan := agentpage.TimelineSpans()[view.Span]
	if !isSpan {
		return nil, domain.Errorf(domain.Invalid, "a timeline does not come in that span").Next("use 1h, 6h, 24h or 7d")
	}
	if view.Agents, err = service.Roster(ctx, v.actor, domain.Page{Cursor: v.FormValue("cursor")}); err != nil {
		return nil, err
	}
	ids := domain.Map(view.Agents.Items, func(item activation.Agent) uuid.UUID { return item.Session.ID })
	if view.Timeline, err = service.Timeline(ctx, v.actor, ids, length); err != nil {
		return nil, err
	}
	troubles, err := service.Recovery(ctx, v.actor, domain.Page{Limit: troublesOnPage})
	view.Troubles = troubles.Items
	if err != nil || v.pathID() == "" {
		return agentpage.Page(frame, view, nil), err
	}
	detail, err := service.Show(ctx, v.actor, v.pathID())
	if err != nil {
		return nil, err
	}
	view.Open = detail.Session.ID
	frame.Forecasts, err = service.Foresee(ctx, v.actor, false, []uuid.UUID{view.Open})
	return agentpage.Page(frame, view, agentpage.Panel(frame, detail, v.PostFormValue("body"))), err
}

func (p *Pages) transcript(v *visit, frame layout.Frame) (templ.Component, error) {
	session, err := p.services.Sessions.Get(v.Context(), v.actor, v.pathID())
	if err != nil {
		return nil, err
	}
	// Each refresh would have the runner read it again.
	frame.IsStill = true
	lines, err := p.services.Activation.Transcript(v.Context(), v.actor, v.pathID(), domain.Page{Cursor: v.FormValue("cursor")})
	var refusal *domain.Error
	if err != nil {
		refusal = p.refusal(v, err)
	}
	if code := domain.CodeOf(err); code == domain.NotFound || code == domain.NotReady {
		v.status = http.StatusOK // The session is there, and its page says why no transcript is.
	}
	return agentpage.Transcript(frame, session.Session, lines, refusal), nil
}

// agentsURL is the list of sessions, with the path's own open if it names one.
func agentsURL(v *visit) string {
	if session, err := uuid.Parse(v.pathID()); err == nil {
		return v.links.Agent(session)
	}
	return v.links.Agents()
}

func (p *Pages) setWakes(v *visit) error {
	request := workspace.SetRequest{WakeSettings: workspace.WakeSettings{Wakes: new(v.PostFormValue("wakes"))}}
	_, err := p.services.Workspaces.Set(v.Context(), v.actor, request)
	return err
}

func (p *Pages) actOnSession(v *visit) (err error) {
	ctx, service, session := v.Context(), p.services.Activation, v.pathID()
	switch chi.URLParam(v.Request, "act") {
	case "message":
		_, err = service.Message(ctx, v.actor, session, activation.MessageRequest{Body: v.PostFormValue("body")})
	case "resume":
		_, err = service.Resume(ctx, v.actor, session, activation.ResumeRequest{})
	case "stop":
		_, err = service.Stop(ctx, v.actor, session)
	default:
		_, err = service.Set(ctx, v.actor, session, activation.SetRequest{
			AutoClaim: v.postedSwitch("auto_claim"), ShareTranscript: v.postedSwitch("share_transcript"),
		})
	}
	return err
}

func (p *Pages) dropDispatch(v *visit) error {
	_, err := p.services.Dispatches.Drop(v.Context(), v.actor, chi.URLParam(v.Request, "dispatch"))
	return err
}
