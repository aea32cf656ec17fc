package pages

import (
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/web/layout"
)

// composer reads what a page shows, and returns the page.
type composer func(*visit, layout.Frame) (templ.Component, error)

// show returns the handler of a page.
func (p *Pages) show(compose composer) http.HandlerFunc {
	return p.signedIn(p.framed(compose))
}

// form returns the handler of a form. It redirects to address if act succeeds, and otherwise shows the page with the refusal.
func (p *Pages) form(page composer, address func(*visit) string, act func(*visit) error) http.HandlerFunc {
	return p.signedIn(func(v *visit) error {
		v.url = address(v)
		if err := act(v); err != nil {
			v.notice = p.refusal(v, err)
			return p.framed(page)(v)
		}
		return v.redirect(v.url)
	})
}

// framed renders what compose makes, inside its frame.
func (p *Pages) framed(compose composer) func(*visit) error {
	return func(v *visit) error {
		frame, err := p.frame(v)
		if err != nil {
			return err
		}
		page, err := compose(v, frame)
		if err != nil {
			return err
		}
		return v.render(page)
	}
}

// frame gathers what surrounds a page. Call it before reading the page's content: events after its seq
// make the page refresh, so content that is newer does no harm, and content that is older would stay.
func (p *Pages) frame(v *visit) (layout.Frame, error) {
	frame := layout.Frame{
		Static: p.static.root, URL: v.url, Actor: v.actor, Links: v.links, Notice: v.notice,
		RefreshIn: longestRefresh, Now: time.Now(),
	}
	workspaces, err := p.services.Workspaces.List(v.Context(), v.actor, domain.Page{})
	frame.Workspaces = workspaces.Items
	if err != nil || v.actor.Workspace == nil {
		return frame, err
	}
	if frame.Seq, err = p.services.Feed.Head(v.Context(), v.actor); err != nil {
		return frame, err
	}
	frame.Needs, err = p.services.Inbox.Count(v.Context(), v.actor)
	return frame, err
}
