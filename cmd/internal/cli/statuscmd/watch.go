package statuscmd

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/handlers/ops"
)

const recentEvents = 10

// Watch returns `sinaris watch`.
func Watch(a *app.App) *cobra.Command {
	cmd := app.Command("watch", `Follow the workspace's feed, until Ctrl-C

It starts with the last ten events, and misses none when the Hub restarts.
JSON output is one value, so with that it waits for the next events, lists them and exits.`, "sinaris watch\nsinaris watch --after 120 --format json")
	after := cmd.Flags().Int64("after", 0, "start after this `SEQ`")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, _ []string) error {
		ctx, stop := a.Interruptible(ctx)
		defer stop()
		recent, err := ops.EventList.Call(ctx, a.Hub, feed.ListRequest{Newest: true, Page: domain.Page{Limit: recentEvents}})
		if err != nil {
			return err
		}
		slices.Reverse(recent.Items)
		if len(recent.Items) > 0 && !cmd.Flags().Changed("after") {
			*after = recent.Items[0].Seq - 1
			if a.WantsJSON() {
				*after = recent.Items[len(recent.Items)-1].Seq
			}
		}
		if a.WantsJSON() {
			return listNextEvents(ctx, a, *after)
		}
		return printEvents(ctx, a, *after)
	})
}

func printEvents(ctx context.Context, a *app.App, after int64) error {
	p := terminal.New(a.Out)
	err := follow(ctx, a, after, func(event feed.Event) error {
		p.Line("%s  %s  %s", p.In(terminal.Faint, render.Time(event.At)), p.In(terminal.Strong, event.Actor.Name), eventText(event))
		return p.Err()
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // A signal is how it is meant to end.
	}
	return err
}

var errHasNews = errors.New("an event has come")

func listNextEvents(ctx context.Context, a *app.App, after int64) error {
	switch err := follow(ctx, a, after, func(feed.Event) error { return errHasNews }); {
	case ctx.Err() != nil:
		return app.Answer(a, domain.List[feed.Event]{Items: []feed.Event{}}, nil)
	case !errors.Is(err, errHasNews):
		return err
	}
	next, err := ops.EventList.Call(ctx, a.Hub, feed.ListRequest{After: after})
	if err != nil {
		return err
	}
	return app.Answer(a, next, nil)
}

func follow(ctx context.Context, a *app.App, after int64, receive func(feed.Event) error) error {
	return a.Hub.Follow(ctx, after, receive, func() { a.Warn("the connection to the Hub was lost; this will catch up once it is back") })
}
