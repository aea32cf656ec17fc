package pages

import (
	"strings"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/web"
)

const mostFound = 20

// find holds still, since it reads every task. Outside a workspace, and until something is typed, it offers only pages.
func (p *Pages) find(v *visit, frame web.Frame) (templ.Component, error) {
	text := strings.TrimSpace(v.FormValue("q"))
	if frame.IsStill = true; text == "" || v.actor.Workspace == nil {
		return web.FindPage(frame, domain.Storable(text), nil, ""), nil
	}
	found, err := p.services.Knowledge.Find(v.Context(), v.actor, knowledge.FindRequest{Text: text, Limit: mostFound})
	if err != nil {
		return web.FindPage(frame, domain.Storable(text), nil, p.refusal(v, err).Message), nil
	}
	return web.FindPage(frame, text, found.Items, ""), nil
}
