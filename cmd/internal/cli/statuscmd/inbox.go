package statuscmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/inbox"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Inbox returns `sinaris inbox`.
func Inbox(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("inbox", "List all that waits on you, with what holds most work up first", "sinaris inbox")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (inbox.Inbox, error) {
		return ops.InboxList.Call(ctx, a.Hub, page)
	}, func(p *terminal.Printer, all inbox.Inbox) {
		if len(all.Items) == 0 {
			p.Line("Nothing needs you.")
		}
		for _, item := range all.Items {
			p.Line("%s %s", p.In(terminal.Working, item.Kind.Words()+":"), item.Summary)
			if item.Task != nil {
				p.Line("  %s", p.In(terminal.Faint, strings.TrimSuffix(item.Task.String()+" "+item.TaskTitle+"; "+item.Cost(), "; ")))
			}
			if first, _, _ := strings.Cut(item.Text, "\n"); first != "" {
				p.Line("  | %s", domain.Head(first, shownOfInboxText))
			}
			if item.Decision != nil && item.Decision.Dispute != nil {
				render.Dispute(p, "  ", *item.Decision)
			}
			render.Doubts(p, "  ", item.Doubts)
			p.Line("  %s %s", p.In(terminal.Faint, "next:"), item.Command)
		}
		render.More(p, all.NextCursor)
	})
}

const shownOfInboxText = 200
