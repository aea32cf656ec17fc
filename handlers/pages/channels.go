package pages

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/web"
)

func (v *visit) channel() string {
	name, _ := url.PathUnescape(v.reference()) // Only the Hub's own links lead here.
	return name
}

func (v *visit) number(field string) int64 {
	number, _ := strconv.ParseInt(cmp.Or(chi.URLParam(v.Request, field), v.FormValue(field)), 10, 64)
	return number
}

func (p *Pages) channels(v *visit, frame web.Frame) (page templ.Component, err error) {
	ctx, channels, asked := v.Context(), p.services.Channels, v.URL.Query()
	view := web.ChannelsView{Search: asked.Get("q"), Tag: asked.Get("tag"), Thread: v.number("thread"), Cursor: asked.Get("cursor"), Typed: v.PostForm}
	view.Channels, err = channels.List(ctx, v.actor, channel.ListRequest{Page: domain.Page{Limit: rowsOnPage, Cursor: asked.Get("more")}})
	if err != nil {
		return nil, err
	}
	unread, err := channels.Unread(ctx, v.actor, channel.UnreadRequest{Page: domain.Page{Limit: domain.MaxPageSize}})
	view.Unread = unread.Items
	switch {
	case err != nil:
	case v.channel() != "":
		err = p.readChannel(v, &view)
	case strings.TrimSpace(view.Search) != "":
		view.Matches, err = channels.Search(ctx, v.actor, channel.SearchRequest{Page: domain.Page{Cursor: view.Cursor}, Search: view.Search})
	}
	if v.Method == http.MethodPost && view.Open != nil {
		frame.URL = v.links.Channel(v.channel(), view.Thread)
	}
	return web.ChannelsPage(frame, view), err
}

func (p *Pages) readChannel(v *visit, view *web.ChannelsView) error {
	detail, err := p.services.Channels.Show(v.Context(), v.actor, v.channel())
	if err != nil {
		return err
	}
	request := channel.EntriesRequest{
		Page: domain.Page{Cursor: view.Cursor}, View: v.URL.Query().Get("view"), Newest: true,
		Filter: channel.Filter{Thread: view.Thread, Tags: strings.Fields(view.Tag), Search: view.Search},
	}
	view.Open, view.View = &detail, request.View
	view.Entries, err = p.services.Channels.Entries(v.Context(), v.actor, v.channel(), request)
	slices.Reverse(view.Entries.Items)
	return err
}

// inChannel returns the handler of a form, which goes back to the channel however it ends.
func (p *Pages) inChannel(act func(*visit) error) http.HandlerFunc {
	return p.page(func(v *visit) error {
		if err := act(v); err != nil {
			v.notice = p.refusal(v, err)
			return p.framed(p.channels)(v)
		}
		return v.redirect(v.links.Channel(v.channel(), v.number("thread")))
	})
}

func (p *Pages) appendEntry(v *visit) error {
	request := channel.AppendRequest{
		Body: v.PostFormValue("body"), Parent: v.number("thread"), Tags: strings.Fields(strings.ReplaceAll(v.PostFormValue("tags"), ",", " ")),
	}
	_, err := p.services.Channels.Append(v.Context(), v.actor, v.channel(), request)
	return err
}

func (p *Pages) markRead(v *visit) error {
	_, err := p.services.Channels.Read(v.Context(), v.actor, v.channel(), channel.ReadRequest{To: new(v.number("to"))})
	return err
}

func (p *Pages) markEntry(v *visit) (err error) {
	channels, seq := p.services.Channels, v.number("seq")
	switch act := v.PostFormValue("act"); act {
	case "erase":
		_, err = channels.Erase(v.Context(), v.actor, v.channel(), seq, channel.EraseRequest{})
	case "pin", "unpin":
		_, err = channels.Mark(v.Context(), v.actor, v.channel(), seq, channel.MarkRequest{Pinned: new(act == "pin")})
	default:
		_, err = channels.Mark(v.Context(), v.actor, v.channel(), seq, channel.MarkRequest{Tag: strings.Fields(v.PostFormValue("add"))})
	}
	return err
}

func (p *Pages) resolveState(v *visit) error {
	_, err := p.services.Channels.SetState(v.Context(), v.actor, v.channel(), channel.StateRequest{Key: v.PostFormValue("key"), Resolve: true})
	return err
}
