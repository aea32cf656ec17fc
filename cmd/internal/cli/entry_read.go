package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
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

func (a *app) entryList() *cobra.Command {
	var request channel.EntriesRequest
	cmd := command("list CHANNEL", "List a channel's entries, in order\n\nIt marks nothing as read.",
		"sinaris entry list T-12 --unread\nsinaris entry list T-12 --type 'review.*' --after 20")
	filterFlags(cmd, &request.Filter)
	cmd.Flags().StringVar(&request.View, "view", "", "use the saved filter of this `NAME`")
	cmd.Flags().BoolVar(&request.Unread, "unread", false, "only others' messages after your cursor")
	cmd.Flags().BoolVar(&request.FromSummary, "from-summary", false, "start at the latest summary")
	cmd.Flags().BoolVar(&request.Newest, "newest", false, "start from the newest, and go back")
	cmd.Flags().BoolVar(&request.Headers, "headers", false, "leave out bodies and data")
	asFlag(cmd, &request.As)
	pageFlags(cmd, &request.Page)
	return inChannel(a, cmd, func() client.Request { return client.Get("/entries", request) }, func(p *terminal.Printer, list domain.List[channel.Entry]) {
		if showEntries(p, "", list.Items); len(list.Items) == 0 {
			p.Line("There are no such entries.")
		}
		showMore(p, list.NextCursor)
	})
}

func (a *app) entrySearch() *cobra.Command {
	var request channel.SearchRequest
	cmd := command("search WORDS", "Search every channel, newest first", `sinaris entry search "stale cache"`)
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, args []string) (domain.List[channel.Match], error) {
		request.Search = args[0]
		return call[domain.List[channel.Match]](ctx, a, client.Get("/entries", request))
	}, showList("Nothing matches.", []string{"CHANNEL", "SEQ", "AUTHOR", "TEXT"}, func(_ *terminal.Printer, m channel.Match) terminal.Row {
		return terminal.Row{m.Handle, m.Seq, m.Author.Name, domain.Head(domain.OneLine(m.Text()), domain.MaxTitleLength)}
	}))
}

func (a *app) entryWait() *cobra.Command {
	var request channel.WaitRequest
	patience := 10 * time.Minute
	cmd := command("wait CHANNEL", "Wait for someone else's next message, and exit with 3 if none comes",
		"sinaris entry wait T-12 --timeout 5m\nsinaris entry wait T-12 --thread 4")
	cmd.Flags().Int64Var(&request.After, "after", -1, "wait for one after this `SEQ`; -1 stands for your last message, or else your cursor")
	cmd.Flags().Int64Var(&request.Thread, "thread", 0, "only in the thread that this `SEQ` is in")
	cmd.Flags().Int64Var(&request.Thread, "parent", 0, "the same as --thread, for the `SEQ` that you asked in")
	cmd.Flags().DurationVar(&patience, "timeout", patience, "how long to wait; 0 looks once")
	asFlag(cmd, &request.As)
	return runs(a, cmd, func(ctx context.Context, args []string) (channel.EntryResult, error) {
		for deadline := time.Now().Add(patience); ; {
			request.MS = min(time.Until(deadline), channel.LongestWait).Milliseconds()
			// Unlike any other, this query's 0 is not its default.
			query := struct {
				channel.WaitRequest
				After string `query:"after"`
			}{request, strconv.FormatInt(request.After, 10)}
			result, err := call[channel.WaitResult](ctx, a, client.Get(channelPath(args[0])+"/wait", query))
			if err != nil || result.Entry != nil {
				return channel.EntryResult{Entry: domain.ValueOr(result.Entry, channel.Entry{})}, err
			}
			if request.After = result.After; time.Until(deadline) < time.Millisecond {
				return channel.EntryResult{}, domain.Errorf(domain.Timeout, "no one has replied within %s", patience).
					Next("wait again with --after %d, or do other work and see `sinaris unread` later", result.After)
			}
		}
	}, showEntry)
}

func (a *app) unreadCommand() *cobra.Command {
	var request channel.UnreadRequest
	cmd := command("unread", "List the channels in which others have written since you last read", "sinaris unread")
	asFlag(cmd, &request.As)
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[channel.Place], error) {
		return call[domain.List[channel.Place]](ctx, a, client.Get("/unread", request))
	}, showList("Nothing is unread.", []string{"CHANNEL", "UNREAD", "READ TO", "LAST", "TITLE"}, func(_ *terminal.Printer, place channel.Place) terminal.Row {
		return terminal.Row{place.Handle, place.Count, place.ReadSeq, place.LastSeq, place.Title}
	}))
}

func (a *app) readCommand() *cobra.Command {
	var request channel.ReadRequest
	cmd := command("read CHANNEL", "Mark a channel as read, and subscribe to it", "sinaris read T-12 --to 9")
	cmd.Flags().Var(&flagValue{kind: "int", set: func(text string) error {
		seq, err := strconv.ParseInt(text, 10, 64)
		if request.To = &seq; err != nil {
			return errors.New("give an entry's number")
		}
		return nil
	}}, "to", "the last `SEQ` that you read (default: all, even what you have not seen)")
	asFlag(cmd, &request.As)
	a.takesStdin(cmd, &request)
	return inChannel(a, cmd, func() client.Request { return client.Post("/read", request) }, func(p *terminal.Printer, place channel.Place) {
		p.Line("Read %s to #%s, with %s unread.", place.Handle, place.ReadSeq, place.Count)
	})
}

func (a *app) channelLeave() *cobra.Command {
	request := channel.ReadRequest{Leave: true}
	cmd := command("leave CHANNEL", "Unsubscribe, until you write, read or are mentioned there", "sinaris channel leave releases")
	asFlag(cmd, &request.As)
	return inChannel(a, cmd, func() client.Request { return client.Post("/read", request) },
		func(p *terminal.Printer, place channel.Place) { p.Line("Left %s.", place.Handle) })
}

func (a *app) changesCommand() *cobra.Command {
	var request channel.ChangesRequest
	cmd := command("changes", "List the channels that have moved since a token, and give the next token", "sinaris changes --format json")
	cmd.Flags().StringVar(&request.Since, "since", "", "the last answer's `TOKEN` (default: list every channel)")
	return runs(a, cmd, func(ctx context.Context, _ []string) (all channel.Changes, err error) {
		for all = (channel.Changes{Items: []channel.Moved{}, More: true}); all.More; request.Since = all.Token {
			next, err := call[channel.Changes](ctx, a, client.Get("/changes", request))
			if err != nil {
				return all, err
			}
			all.Items, all.Token, all.More = append(all.Items, next.Items...), next.Token, next.More
		}
		slices.SortFunc(all.Items, func(a, b channel.Moved) int {
			return cmp.Or(slices.Compare(a.ID[:], b.ID[:]), cmp.Compare(b.LastSeq, a.LastSeq))
		})
		all.Items = slices.CompactFunc(all.Items, func(a, b channel.Moved) bool { return a.ID == b.ID })
		return all, nil
	}, func(p *terminal.Printer, changes channel.Changes) {
		p.Table(nil, domain.Map(changes.Items, func(moved channel.Moved) terminal.Row { return terminal.Row{moved.Handle, moved.LastSeq} }))
		showNext(p, "sinaris changes --since "+changes.Token)
	})
}
