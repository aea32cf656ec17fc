package cli

import (
	"context"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
)

func (a *app) channelCommand() *cobra.Command {
	return group("channel", `Open and read the conversations about the work

CHANNEL is an id, a handle, a key such as gh:owner/repo#12, a subject such as T-12, or @NAME for a participant's own.`,
		"sinaris channel brief T-12\nsinaris channel open --subject gh:owner/repo#12",
		a.channelOpen(), a.channelList(), a.channelShow(), a.channelBrief(), a.channelUpdate(), a.channelView(), a.channelLeave(),
		a.channelGuide(), a.channelCompose(), a.channelDistil())
}

func channelPath(name string) string {
	return "/channels" + client.Segment(name)
}

// inChannel gives cmd its work: one request below the channel that its first argument names.
func inChannel[T any](a *app, cmd *cobra.Command, request func() client.Request, show func(*terminal.Printer, T)) *cobra.Command {
	return runs(a, cmd, func(ctx context.Context, args []string) (T, error) {
		r := request()
		r.Path = channelPath(args[0]) + r.Path
		return call[T](ctx, a, r)
	}, show)
}

func (a *app) channelOpen() *cobra.Command {
	var request channel.OpenRequest
	cmd := command("open", "Open a channel, or meet in the one that exists", `sinaris channel open --subject gh:owner/repo#12 --handle login-bug
sinaris channel open --parent T-12 --anchor 4 --title "Which cache?"
sinaris channel open --handle releases`)
	cmd.Flags().StringVar(&request.Subject, "subject", "", "what it is about, as `STORE:ID`")
	cmd.Flags().StringVar(&request.Parent, "parent", "", "the `CHANNEL` that it branches from")
	cmd.Flags().Int64Var(&request.Anchor, "anchor", 0, "the `SEQ` that it branches from there")
	cmd.Flags().StringVar(&request.Handle, "handle", "", "its short `NAME`")
	cmd.Flags().StringVar(&request.Title, "title", "", "its title")
	cmd.Flags().StringVar(&request.Purpose, "purpose", "", "what it is for")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (channel.Result, error) {
		return call[channel.Result](ctx, a, client.Post("/channels", request))
	}, showChannel)
}

func (a *app) channelList() *cobra.Command {
	var request channel.ListRequest
	cmd := command("list", "List channels, the one that moved last first", "sinaris channel list --lifecycle active")
	cmd.Flags().StringVar(&request.Lifecycle, "lifecycle", "", "only those in this lifecycle")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[channel.Channel], error) {
		return call[domain.List[channel.Channel]](ctx, a, client.Get("/channels", request))
	}, showList("There are no channels. Start one with `sinaris entry append T-1 --body TEXT`.", []string{"CHANNEL", "LAST", "LIFECYCLE", "TITLE"},
		func(_ *terminal.Printer, c channel.Channel) terminal.Row {
			return terminal.Row{c.Handle, c.LastSeq, c.Lifecycle, c.Title}
		}))
}

func (a *app) channelShow() *cobra.Command {
	cmd := command("show CHANNEL", "Show a channel's keys, links, members, pins, open state, views and children", "sinaris channel show T-12")
	return inChannel(a, cmd, func() client.Request { return client.Get("", nil) }, showChannelDetail)
}

func (a *app) channelBrief() *cobra.Command {
	var request channel.BriefRequest
	cmd := command("brief CHANNEL", "Give a channel's purpose, open state, latest summary, pins and unread, within a budget", "sinaris channel brief T-12")
	cmd.Flags().IntVar(&request.Budget, "budget", 0, "the most `BYTES` of Markdown (default 8000)")
	return inChannel(a, cmd, func() client.Request { return client.Get("/briefing", request) },
		func(p *terminal.Printer, result channel.BriefResult) { p.Block("", result.Briefing.Markdown) })
}

func (a *app) channelUpdate() *cobra.Command {
	var request channel.UpdateRequest
	cmd := command("update CHANNEL", "Rename a channel, link it, add a key, or change its title, purpose or lifecycle",
		"sinaris channel update T-12 --link gh:owner/repo#12\nsinaris channel update login-bug --add-key gh:I_kwDOAbc --lifecycle closed")
	optionalText(cmd, &request.Handle, "handle", "its new `NAME`; the old one goes on working")
	optionalText(cmd, &request.Title, "title", "its title")
	optionalText(cmd, &request.Purpose, "purpose", "what it is for")
	optionalText(cmd, &request.Lifecycle, "lifecycle", "such as active, paused or closed")
	cmd.Flags().StringArrayVar(&request.AddKeys, "add-key", nil, "another `STORE:ID` of its subject; repeatable")
	cmd.Flags().StringArrayVar(&request.Link, "link", nil, "a `REFERENCE` to link, such as its issue or pull request; repeatable")
	cmd.Flags().StringArrayVar(&request.Unlink, "unlink", nil, "a `REFERENCE` to unlink; repeatable")
	a.takesStdin(cmd, &request)
	return inChannel(a, cmd, func() client.Request { return client.Request{Method: http.MethodPatch, Body: request} }, showChannel)
}

func (a *app) channelView() *cobra.Command {
	var view channel.View
	cmd := command("view CHANNEL", "Save a filter under a name, for `entry list --view`", "sinaris channel view T-12 --name rulings --type 'review.*'")
	cmd.Flags().StringVar(&view.Name, "name", "", "the view's `NAME`")
	cmd.Flags().BoolVar(&view.Remove, "remove", false, "remove it instead")
	filterFlags(cmd, &view.Filter)
	requires(cmd, "name")
	a.takesStdin(cmd, &view)
	return inChannel(a, cmd, func() client.Request { return client.Post("/views", view) }, func(p *terminal.Printer, result channel.ViewResult) {
		p.Line("%s the view %s.", map[bool]string{true: "Removed", false: "Saved"}[result.View.Remove], result.View.Name)
	})
}

func showChannel(p *terminal.Printer, result channel.Result) {
	c := result.Channel
	p.Line("%s  %s", p.In(terminal.Strong, c.Handle), c.Title)
	rows := []terminal.Row{field(p, "id", c.ID), field(p, "lifecycle", c.Lifecycle), field(p, "last seq", c.LastSeq)}
	for _, ref := range c.Refs {
		rows = append(rows, field(p, "link", referenceText(ref)))
	}
	p.Table(nil, rows)
	if c.Purpose != "" {
		p.Block("  ", c.Purpose)
	}
}

func referenceText(ref channel.Reference) string {
	if ref.URL == ref.Ref {
		return ref.Ref
	}
	return strings.TrimSpace(ref.Ref + " " + ref.URL)
}

func showChannelDetail(p *terminal.Printer, d channel.Detail) {
	showChannel(p, channel.Result{Channel: d.Channel})
	showSection(p, "Keys", d.Keys, func(_ *terminal.Printer, key channel.Reference) terminal.Row { return terminal.Row{referenceText(key)} })
	showSection(p, "Old handles", d.OldHandles, func(_ *terminal.Printer, handle string) terminal.Row { return terminal.Row{handle} })
	showSection(p, "Members", d.Members, func(_ *terminal.Printer, m channel.Member) terminal.Row {
		return terminal.Row{m.Name, "read to", m.ReadSeq}
	})
	showSection(p, "Open", d.States, func(_ *terminal.Printer, state channel.State) terminal.Row { return terminal.Row{state.Words()} })
	showSection(p, "Views", d.Views, func(_ *terminal.Printer, view channel.View) terminal.Row { return terminal.Row{view.Name} })
	showSection(p, "Children", d.Children, func(_ *terminal.Printer, c channel.Channel) terminal.Row { return terminal.Row{c.Handle, c.Title} })
	heading(p, "Pinned", len(d.Pins))
	showEntries(p, "  ", d.Pins)
}
