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
	"github.com/sinaris/sinaris/web"
)

const troublesOnPage = 10

// agents shows the sessions, and beside them the one that the path names, if it names one.
func (p *Pages) agents(v *visit, frame web.Frame) (_ templ.Component, err error) {
	ctx, service := v.Context(), p.services.Activation
	view := web.AgentsView{Span: cmp.Or(v.FormValue("span"), "1h")}
	length, isSpan := web.TimelineSpans()[view.Span]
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
	if view.Troubles = troubles.Items; err != nil || v.reference() == "" {
		return web.AgentsPage(frame, view, nil), err
	}
	detail, err := service.Show(ctx, v.actor, v.reference())
	if err != nil {
		return nil, err
	}
	view.Open = detail.Session.ID
	frame.Forecasts, err = service.Foresee(ctx, v.actor, false, []uuid.UUID{view.Open})
	return web.AgentsPage(frame, view, web.AgentPanel(frame, detail, v.PostFormValue("body"))), err
}

func (p *Pages) transcript(v *visit, frame web.Frame) (templ.Component, error) {
	session, err := p.services.Sessions.Get(v.Context(), v.actor, v.reference())
	if err != nil {
		return nil, err
	}
	// Each refresh would have the runner read it again.
	frame.IsStill = true
	lines, err := p.services.Activation.Transcript(v.Context(), v.actor, v.reference(), domain.Page{Cursor: v.FormValue("cursor")})
	var refusal *domain.Error
	if err != nil {
		refusal = p.refusal(v, err)
	}
	if code := domain.CodeOf(err); code == domain.NotFound || code == domain.NotReady {
		v.status = http.StatusOK // The session is there, and its page says why no transcript is.
	}
	return web.TranscriptPage(frame, session.Session, lines, refusal), nil
}

// onAgents returns the handler of a form, which goes back to the sessions, and the path's own, however it ends.
func (p *Pages) onAgents(act func(*visit) error) http.HandlerFunc {
	return p.page(func(v *visit) error {
		v.url = v.links.Agents()
		if session, err := uuid.Parse(v.reference()); err == nil {
			v.url = v.links.Agent(session)
		}
		if err := act(v); err != nil {
			v.notice = p.refusal(v, err)
			return p.framed(p.agents)(v)
		}
		return v.redirect(v.url)
	})
}

func (p *Pages) setWakes(v *visit) error {
	request := workspace.SetRequest{WakeSettings: workspace.WakeSettings{Wakes: new(v.PostFormValue("wakes"))}}
	_, err := p.services.Workspaces.Set(v.Context(), v.actor, request)
	return err
}

func (p *Pages) steerAgent(v *visit) (err error) {
	ctx, service, session := v.Context(), p.services.Activation, v.reference()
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

// postedSwitch is nil for one that the form does not have.
func (v *visit) postedSwitch(name string) *bool {
	if !v.PostForm.Has(name) {
		return nil
	}
	return new(v.PostFormValue(name) == "true")
}

func (p *Pages) dropDispatch(v *visit) error {
	_, err := p.services.Dispatches.Drop(v.Context(), v.actor, chi.URLParam(v.Request, "dispatch"))
	return err
}

// forecast answers a composer with a fragment, and not a page.
func (p *Pages) forecast(v *visit) error {
	forecasts, err := p.services.Activation.ForeseeEntry(v.Context(), v.actor, v.channel(), v.PostFormValue("body"))
	if err != nil {
		return err
	}
	return v.render(web.Forecasts(forecasts))
}
