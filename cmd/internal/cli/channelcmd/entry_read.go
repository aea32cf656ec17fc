package channelcmd

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
)

func filterFlags(cmd *cobra.Command, filter *channel.Filter) {
	flags := cmd.Flags()
	flags.Int64Var(&filter.After, "after", 0, "only those after this `SEQ`")
	flags.Int64Var(&filter.Thread, "thread", 0, "only the thread that this `SEQ` is in")
	flags.StringSliceVar(&filter.Types, "type", nil, "only this `TYPE`, or with a final star this prefix; repeatable")
	flags.StringSliceVar(&filter.NotTypes, "not-type", nil, "not this `TYPE`; repeatable")
	flags.StringSliceVar(&filter.Tags, "tag", nil, "only with this `TAG`; repeatable")
	flags.StringSliceVar(&filter.NotTags, "not-tag", nil, "not with this `TAG`; repeatable")
	flags.StringSliceVar(&filter.Authors, "author", nil, "only by this `NAME`; repeatable")
	flags.StringSliceVar(&filter.NotAuthors, "not-author", nil, "not by this `NAME`; repeatable")
	flags.StringVar(&filter.Search, "search", "", "only with these `WORDS`")
	flags.BoolVar(&filter.Messages, "messages", false, "leave out the entries that only record a change")
}

func entryList(a *app.App) *cobra.Command {
	var request channel.EntriesRequest
	cmd := app.Command("list CHANNEL", "List a channel's entries, in order\n\nIt marks nothing as read.",
		"sinaris entry list T-12 --unread\nsinaris entry list T-12 --type 'review.*' --after 20")
	filterFlags(cmd, &request.Filter)
	cmd.Flags().StringVar(&request.View, "view", "", "use the saved filter of this `NAME`")
	cmd.Flags().BoolVar(&request.Unread, "unread", false, "only others' messages after your cursor")
	cmd.Flags().BoolVar(&request.FromSummary, "from-summary", false, "start at the latest summary")
	cmd.Flags().BoolVar(&request.Newest, "newest", false, "start from the newest, and go back")
	cmd.Flags().BoolVar(&request.Headers, "headers", false, "leave out bodies and data")
	asFlag(cmd, &request.As)
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[channel.Entry], error) {
		return ops.EntryList.Call(ctx, a.Hub, args[0], request)
	}, func(p *terminal.Printer, list domain.List[channel.Entry]) {
		showEntries(p, "", list.Items)
		if len(list.Items) == 0 {
			p.Line("There are no such entries.")
		}
		render.More(p, list.NextCursor)
	})
}

func entrySearch(a *app.App) *cobra.Command {
	var request channel.SearchRequest
	cmd := app.Command("search WORDS", "Search every channel, newest first", `sinaris entry search "stale cache"`)
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[channel.Match], error) {
		request.Search = args[0]
		return ops.EntrySearch.Call(ctx, a.Hub, request)
	}, render.List("Nothing matches.", []string{"CHANNEL", "SEQ", "AUTHOR", "TEXT"}, func(_ *terminal.Printer, m channel.Match) terminal.Row {
		return terminal.Row{m.Handle, m.Seq, m.Author.Name, domain.Head(domain.OneLine(m.Text()), domain.MaxTitleLength)}
	}))
}

func entryWait(a *app.App) *cobra.Command {
	var request channel.WaitRequest
	timeout := 10 * time.Minute
	cmd := app.Command("wait CHANNEL", "Wait for someone else's next message, and exit with 3 if none comes",
		"sinaris entry wait T-12 --timeout 5m\nsinaris entry wait T-12 --thread 4")
	cmd.Flags().Int64Var(&request.After, "after", -1, "wait for one after this `SEQ`; -1 stands for your last message, or else your cursor")
	cmd.Flags().Int64Var(&request.Thread, "thread", 0, "only in the thread that this `SEQ` is in")
	cmd.Flags().Int64Var(&request.Thread, "parent", 0, "the same as --thread, for the `SEQ` that you asked in")
	cmd.Flags().DurationVar(&timeout, "timeout", timeout, "how long to wait; 0 looks once")
	asFlag(cmd, &request.As)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.EntryResult, error) {
		entry, err := client.AwaitReply(ctx, a.Hub, args[0], request, timeout)
		return channel.EntryResult{Entry: entry}, err
	}, showEntry)
}

// Unread returns `sinaris unread`.
func Unread(a *app.App) *cobra.Command {
	var request channel.UnreadRequest
	cmd := app.Command("unread", "List the channels in which others have written since you last read", "sinaris unread")
	asFlag(cmd, &request.As)
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[channel.Place], error) {
		return ops.ChannelUnread.Call(ctx, a.Hub, request)
	}, render.List("Nothing is unread.", []string{"CHANNEL", "UNREAD", "READ TO", "LAST", "TITLE"}, func(_ *terminal.Printer, place channel.Place) terminal.Row {
		return terminal.Row{place.Handle, place.Count, place.ReadSeq, place.LastSeq, place.Title}
	}))
}

// Read returns `sinaris read`.
func Read(a *app.App) *cobra.Command {
	var request channel.ReadRequest
	cmd := app.Command("read CHANNEL", "Mark a channel as read, and subscribe to it", "sinaris read T-12 --to 9")
	cmd.Flags().Var(&app.Flag{Kind: "int", Parse: func(text string) error {
		seq, err := strconv.ParseInt(text, 10, 64)
		request.To = &seq
		if err != nil {
			return errors.New("give an entry's number")
		}
		return nil
	}}, "to", "the last `SEQ` that you read (default: all, even what you have not seen)")
	asFlag(cmd, &request.As)
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.Place, error) {
		return ops.ChannelRead.Call(ctx, a.Hub, args[0], request)
	}, func(p *terminal.Printer, place channel.Place) {
		p.Line("Read %s to #%s, with %s unread.", place.Handle, place.ReadSeq, place.Count)
	})
}

func channelLeave(a *app.App) *cobra.Command {
	request := channel.ReadRequest{Leave: true}
	cmd := app.Command("leave CHANNEL", "Unsubscribe, until you write, read or are mentioned there", "sinaris channel leave releases")
	asFlag(cmd, &request.As)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.Place, error) {
		return ops.ChannelRead.Call(ctx, a.Hub, args[0], request)
	}, func(p *terminal.Printer, place channel.Place) { p.Line("Left %s.", place.Handle) })
}

// Changes returns `sinaris changes`.
func Changes(a *app.App) *cobra.Command {
	var request channel.ChangesRequest
	cmd := app.Command("changes", "List the channels that have moved since a token, and give the next token", "sinaris changes --format json")
	cmd.Flags().StringVar(&request.Since, "since", "", "the last answer's `TOKEN` (default: list every channel)")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (channel.Changes, error) {
		return client.ChannelChanges(ctx, a.Hub, request.Since)
	}, func(p *terminal.Printer, changes channel.Changes) {
		p.Table(nil, domain.Map(changes.Items, func(moved channel.Moved) terminal.Row { return terminal.Row{moved.Handle, moved.LastSeq} }))
		render.Next(p, "sinaris changes --since "+changes.Token)
	})
}
