package pages

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/web"
)

const eventsOnPage = 100

func (p *Pages) activity(v *visit) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	page := domain.Page{Limit: eventsOnPage, Cursor: v.FormValue("cursor")}
	request := feed.ListRequest{Page: page, Task: v.FormValue("task"), Newest: true}
	events, err := p.services.Feed.List(v.Context(), v.actor, request)
	if err != nil {
		return err
	}
	return v.render(web.ActivityPage(frame, request, events))
}
