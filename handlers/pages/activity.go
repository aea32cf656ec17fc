package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/web/activitypage"
	"github.com/sinaris/sinaris/web/layout"
)

func (p *Pages) mountActivity(r chi.Router) {
	r.Get(workspaceRoute+"/activity", p.show(p.activity))
}

func (p *Pages) activity(v *visit, frame layout.Frame) (templ.Component, error) {
	page := domain.Page{Limit: rowsOnPage, Cursor: v.FormValue("cursor")}
	request := feed.ListRequest{Page: page, Task: v.FormValue("task"), About: v.FormValue("about"), Kind: v.FormValue("kind"), Newest: true}
	events, err := p.services.Feed.List(v.Context(), v.actor, request)
	return activitypage.Page(frame, request, events), err
}
