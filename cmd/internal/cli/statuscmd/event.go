package statuscmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Event returns `sinaris event`.
func Event(a *app.App) *cobra.Command {
	var request feed.ListRequest
	list := app.Command("list", "List events, oldest first",
		"sinaris event list --newest --limit 10\nsinaris event list --after 120 --format json\nsinaris event list --task T-12")
	list.Flags().Int64Var(&request.After, "after", 0, "start after this `SEQ`")
	list.Flags().StringVar(&request.Task, "task", "", "only the events of this `TASK`")
	list.Flags().StringVar(&request.About, "about", "", "only what this `SESSION` did or was sent")
	list.Flags().StringVar(&request.Kind, "kind", "", "only the types that start with this `WORD`, such as task, session, dispatch or wake")
	list.Flags().BoolVar(&request.Newest, "newest", false, "start from the newest, and go back")
	app.PageFlags(list, &request.Page)
	app.Runs(a, list, func(ctx context.Context, _ []string) (domain.List[feed.Event], error) {
		return ops.EventList.Call(ctx, a.Hub, request)
	}, render.List("There are no such events.", []string{"SEQ", "TIME", "WHO", "WHAT"}, eventRow))

	return app.Group("event", "Read the workspace's feed", "sinaris event list --newest", list)
}

func eventRow(p *terminal.Printer, event feed.Event) terminal.Row {
	return terminal.Row{event.Seq, p.In(terminal.Faint, render.Time(event.At)), event.Actor.Name, eventText(event)}
}

func eventText(event feed.Event) string {
	switch {
	case event.TaskID != nil:
		return fmt.Sprintf("%s %s: %s", event.Summary, event.TaskID, render.OrDash(event.TaskTitle))
	case event.Subject != "":
		return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", event.Summary, event.Subject, event.SubjectTitle), ": ")
	}
	return event.Summary
}
