package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
)

const (
	recentEvents   = 10
	reconnectPause = time.Second
)

func (a *app) watchCommand() *cobra.Command {
	cmd := command("watch", `Follow the workspace's feed, until Ctrl-C

It starts with the last ten events, and misses none when the Hub restarts.
JSON output is one value, so with that it waits for the next events, lists them and exits.`, "sinaris watch\nsinaris watch --after 120 --format json")
	after := cmd.Flags().Int64("after", 0, "start after this `SEQ`")
	return a.acts(cmd, func(ctx context.Context, _ []string) error {
		ctx, stop := interruptible(ctx)
		defer stop()
		recent, err := call[domain.List[feed.Event]](ctx, a, client.Get("/events", feed.ListRequest{Newest: true, Page: domain.Page{Limit: recentEvents}}))
		if err != nil {
			return err
		}
		if slices.Reverse(recent.Items); len(recent.Items) > 0 && !cmd.Flags().Changed("after") {
			if *after = recent.Items[0].Seq - 1; a.wantsJSON() {
				*after = recent.Items[len(recent.Items)-1].Seq
			}
		}
		if a.wantsJSON() {
			return a.listNextEvents(ctx, *after)
		}
		return a.printEvents(ctx, *after)
	})
}

func (a *app) printEvents(ctx context.Context, after int64) error {
	p := terminal.New(a.Out)
	err := a.follow(ctx, after, func(event feed.Event) error {
		p.Line("%s  %s  %s", p.In(terminal.Faint, localTime(event.At)), p.In(terminal.Strong, event.Actor.Name), eventText(event))
		return p.Err()
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // A signal is how it is meant to end.
	}
	return err
}

var errHasNews = errors.New("an event has come")

func (a *app) listNextEvents(ctx context.Context, after int64) error {
	switch err := a.follow(ctx, after, func(feed.Event) error { return errHasNews }); {
	case ctx.Err() != nil:
		return answer(a, domain.List[feed.Event]{Items: []feed.Event{}}, nil)
	case !errors.Is(err, errHasNews):
		return err
	}
	next, err := call[domain.List[feed.Event]](ctx, a, client.Get("/events", feed.ListRequest{After: after}))
	if err != nil {
		return err
	}
	return answer(a, next, nil)
}

// follow connects again for as long as the Hub is unreachable, which a local one may come back from on another port.
func (a *app) follow(ctx context.Context, after int64, receive func(feed.Event) error) error {
	for isLost := false; ; isLost = true {
		_, err := inWorkspace(ctx, a, func(c client.Client) (struct{}, error) {
			return struct{}{}, client.Follow(ctx, c, after, func(event feed.Event) error {
				after, isLost = event.Seq, false
				return receive(event)
			})
		})
		if domain.CodeOf(err) != domain.HubUnreachable || pause(ctx, reconnectPause) != nil {
			return err
		}
		if !isLost {
			showWarnings(terminal.New(a.Err), "the connection to the Hub was lost; this will catch up once it is back")
		}
	}
}
