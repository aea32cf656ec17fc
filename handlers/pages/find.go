package pages

import (
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/web/findpage"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/urls"
)

const mostFound = 20

func (p *Pages) mountFind(r chi.Router) {
	r.Get(urls.FindPath, p.show(p.find))
	r.Get(workspaceRoute+urls.FindPath, p.show(p.find))
}

// find holds still, since it reads every task. Outside a workspace, and until something is typed, it offers only pages.
func (p *Pages) find(v *visit, frame layout.Frame) (templ.Component, error) {
	text := strings.TrimSpace(v.FormValue("q"))
	frame.IsStill = true
	if text == "" || v.actor.Workspace == nil {
		return findpage.Page(frame, domain.Storable(text), nil, ""), nil
	}
	found, err := p.services.Knowledge.Find(v.Context(), v.actor, knowledge.FindRequest{Text: text, Limit: mostFound})
	if err != nil {
		return findpage.Page(frame, domain.Storable(text), nil, p.refusal(v, err).Message), nil
	}
	return findpage.Page(frame, text, found.Items, ""), nil
}
