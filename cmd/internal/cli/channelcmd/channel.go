// Package channelcmd is the commands on channels, their entries and their participants.
package channelcmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Channel returns `sinaris channel`.
func Channel(a *app.App) *cobra.Command {
	return app.Group("channel", `Open and read the conversations about the work

CHANNEL is an id, a handle, a key such as gh:owner/repo#12, a subject such as T-12, or @NAME for a participant's own.`,
		"sinaris channel brief T-12\nsinaris channel open --subject gh:owner/repo#12",
		channelOpen(a), channelList(a), channelShow(a), ChannelBrief(a), channelUpdate(a), channelView(a), channelLeave(a),
		channelGuide(a), channelCompose(a), channelDistil(a))
}

func channelOpen(a *app.App) *cobra.Command {
	var request channel.OpenRequest
	cmd := app.Command("open", "Open a channel, or meet in the one that exists", `sinaris channel open --subject gh:owner/repo#12 --handle login-bug
sinaris channel open --parent T-12 --anchor 4 --title "Which cache?"
sinaris channel open --handle releases`)
	cmd.Flags().StringVar(&request.Subject, "subject", "", "what it is about, as `STORE:ID`")
	cmd.Flags().StringVar(&request.Parent, "parent", "", "the `CHANNEL` that it branches from")
	cmd.Flags().Int64Var(&request.Anchor, "anchor", 0, "the `SEQ` that it branches from there")
	cmd.Flags().StringVar(&request.Handle, "handle", "", "its short `NAME`")
	cmd.Flags().StringVar(&request.Title, "title", "", "its title")
	cmd.Flags().StringVar(&request.Purpose, "purpose", "", "what it is for")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (channel.Result, error) {
		return ops.ChannelOpen.Call(ctx, a.Hub, request)
	}, showChannel)
}

func channelList(a *app.App) *cobra.Command {
	var request channel.ListRequest
	cmd := app.Command("list", "List channels, the one that moved last first", "sinaris channel list --lifecycle active")
	cmd.Flags().StringVar(&request.Lifecycle, "lifecycle", "", "only those in this lifecycle")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[channel.Channel], error) {
		return ops.ChannelList.Call(ctx, a.Hub, request)
	}, render.List("There are no channels. Start one with `sinaris entry append T-1 --body TEXT`.", []string{"CHANNEL", "LAST", "LIFECYCLE", "TITLE"},
		func(_ *terminal.Printer, c channel.Channel) terminal.Row {
			return terminal.Row{c.Handle, c.LastSeq, c.Lifecycle, c.Title}
		}))
}

func channelShow(a *app.App) *cobra.Command {
	cmd := app.Command("show CHANNEL", "Show a channel's keys, links, members, pins, open state, views and children", "sinaris channel show T-12")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.Detail, error) {
		return ops.ChannelShow.Call(ctx, a.Hub, args[0])
	}, showChannelDetail)
}

// ChannelBrief returns `sinaris channel brief`.
func ChannelBrief(a *app.App) *cobra.Command {
	var request channel.BriefRequest
	cmd := app.Command("brief CHANNEL", "Give a channel's purpose, open state, latest summary, pins and unread, within a budget", "sinaris channel brief T-12")
	cmd.Flags().IntVar(&request.Budget, "budget", 0, "the most `BYTES` of Markdown (default 8000)")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.BriefResult, error) {
		return ops.ChannelBrief.Call(ctx, a.Hub, args[0], request)
	}, func(p *terminal.Printer, result channel.BriefResult) { p.Block("", result.Briefing.Markdown) })
}

func channelUpdate(a *app.App) *cobra.Command {
	var request channel.UpdateRequest
	cmd := app.Command("update CHANNEL", "Rename a channel, link it, add a key, or change its title, purpose or lifecycle",
		"sinaris channel update T-12 --link gh:owner/repo#12\nsinaris channel update login-bug --add-key gh:I_kwDOAbc --lifecycle closed")
	app.OptionalText(cmd, &request.Handle, "handle", "its new `NAME`; the old one goes on working")
	app.OptionalText(cmd, &request.Title, "title", "its title")
	app.OptionalText(cmd, &request.Purpose, "purpose", "what it is for")
	app.OptionalText(cmd, &request.Lifecycle, "lifecycle", "such as active, paused or closed")
	cmd.Flags().StringArrayVar(&request.AddKeys, "add-key", nil, "another `STORE:ID` of its subject; repeatable")
	cmd.Flags().StringArrayVar(&request.Link, "link", nil, "a `REFERENCE` to link, such as its issue or pull request; repeatable")
	cmd.Flags().StringArrayVar(&request.Unlink, "unlink", nil, "a `REFERENCE` to unlink; repeatable")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.Result, error) {
		return ops.ChannelUpdate.Call(ctx, a.Hub, args[0], request)
	}, showChannel)
}

func channelView(a *app.App) *cobra.Command {
	var view channel.View
	cmd := app.Command("view CHANNEL", "Save a filter under a name, for `entry list --view`", "sinaris channel view T-12 --name rulings --type 'review.*'")
	cmd.Flags().StringVar(&view.Name, "name", "", "the view's `NAME`")
	cmd.Flags().BoolVar(&view.Remove, "remove", false, "remove it instead")
	filterFlags(cmd, &view.Filter)
	app.Requires(cmd, "name")
	a.TakesStdin(cmd, &view)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.ViewResult, error) {
		return ops.ChannelView.Call(ctx, a.Hub, args[0], view)
	}, func(p *terminal.Printer, result channel.ViewResult) {
		verb := "Saved"
		if result.View.Remove {
			verb = "Removed"
		}
		p.Line("%s the view %s.", verb, result.View.Name)
	})
}

func showChannel(p *terminal.Printer, result channel.Result) {
	c := result.Channel
	p.Line("%s  %s", p.In(terminal.Strong, c.Handle), c.Title)
	rows := []terminal.Row{render.Field(p, "id", c.ID), render.Field(p, "lifecycle", c.Lifecycle), render.Field(p, "last seq", c.LastSeq)}
	for _, ref := range c.Refs {
		rows = append(rows, render.Field(p, "link", referenceText(ref)))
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
	render.Section(p, "Keys", d.Keys, func(_ *terminal.Printer, key channel.Reference) terminal.Row { return terminal.Row{referenceText(key)} })
	render.Section(p, "Old handles", d.OldHandles, func(_ *terminal.Printer, handle string) terminal.Row { return terminal.Row{handle} })
	render.Section(p, "Members", d.Members, func(_ *terminal.Printer, m channel.Member) terminal.Row {
		return terminal.Row{m.Name, "read to", m.ReadSeq}
	})
	render.Section(p, "Open", d.States, func(_ *terminal.Printer, state channel.State) terminal.Row { return terminal.Row{state.Words()} })
	render.Section(p, "Views", d.Views, func(_ *terminal.Printer, view channel.View) terminal.Row { return terminal.Row{view.Name} })
	render.Section(p, "Children", d.Children, func(_ *terminal.Printer, c channel.Channel) terminal.Row { return terminal.Row{c.Handle, c.Title} })
	render.Heading(p, "Pinned", len(d.Pins))
	showEntries(p, "  ", d.Pins)
}
