package pages

import (
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/web/channelpage"
	"github.com/sinaris/sinaris/web/layout"
)

func (p *Pages) mountChannels(r chi.Router) {
	const channels = workspaceRoute + "/channels"
	r.Get(channels, p.show(p.channels))
	r.Get(channels+"/{id}", p.show(p.channels))
	// Drafts are kept by their form's path, so each thread has its own. Thread 0 is the channel itself.
	r.Post(channels+"/{id}/threads/{thread}", p.form(p.channels, channelURL, p.appendEntry))
	r.Post(channels+"/{id}/forecast", p.signedIn(p.forecast))
	r.Post(channels+"/{id}/read", p.form(p.channels, channelURL, p.markRead))
	r.Post(channels+"/{id}/mark", p.form(p.channels, channelURL, p.markEntry))
	r.Post(channels+"/{id}/resolve", p.form(p.channels, channelURL, p.resolveState))
}

func (v *visit) channel() string {
	name, _ := url.PathUnescape(v.pathID()) // Only the Hub's own links lead here.
	return name
}

func (p *Pages) channels(v *visit, frame layout.Frame) (page templ.Component, err error) {
	ctx, channels, query := v.Context(), p.services.Channels, v.URL.Query()
	view := channelpage.View{Search: query.Get("q"), Tag: query.Get("tag"), Thread: v.number("thread"), Cursor: query.Get("cursor")}
	view.DraftBody, view.DraftTags = v.PostFormValue("body"), v.PostFormValue("tags")
	view.Channels, err = channels.List(ctx, v.actor, channel.ListRequest{Page: domain.Page{Limit: rowsOnPage, Cursor: query.Get("more")}})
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
	return channelpage.Page(frame, view), err
}

func (p *Pages) readChannel(v *visit, view *channelpage.View) error {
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

func channelURL(v *visit) string {
	return v.links.Channel(v.channel(), v.number("thread"))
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
