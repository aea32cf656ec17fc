package pages

import (
	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) activity(v *visit, frame web.Frame) (templ.Component, error) {
	page := domain.Page{Limit: rowsOnPage, Cursor: v.FormValue("cursor")}
	request := feed.ListRequest{Page: page, Task: v.FormValue("task"), About: v.FormValue("about"), Kind: v.FormValue("kind"), Newest: true}
	events, err := p.services.Feed.List(v.Context(), v.actor, request)
	return web.ActivityPage(frame, request, events), err
}
