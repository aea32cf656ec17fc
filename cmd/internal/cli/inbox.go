package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/inbox"
)

func (a *app) inboxCommand() *cobra.Command {
	var page domain.Page
	cmd := command("inbox", "List all that waits on you, with what holds most work up first", "sinaris inbox")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (inbox.Inbox, error) {
		return call[inbox.Inbox](ctx, a, client.Get("/inbox", page))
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
			p.Line("  %s %s", p.In(terminal.Faint, "next:"), item.Command)
		}
		showMore(p, all.NextCursor)
	})
}

const shownOfInboxText = 200
