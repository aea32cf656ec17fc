// Package searchcmd is the commands that index, search and explain a checkout, and those on memories.
package searchcmd

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/search"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

const (
	defaultSearchLimit = 15
	// searchGCPercent spares a short process the many collections of a heap that grows from nothing.
	searchGCPercent = 400
)

// Search returns `sinaris search`.
func Search(a *app.App) *cobra.Command {
	cmd := app.Command("search QUERY...", `Find the files, tests, decisions and memories that bear on some words

It needs no model and no Hub, and first reads whatever has changed. Paths are from the checkout's root.`,
		"sinaris search retry after a lost reply\nsinaris search parseHeader --limit 3\nsinaris search --everywhere rate limit")
	limit := cmd.Flags().Int("limit", defaultSearchLimit, "the most items, up to 500")
	everywhere := cmd.Flags().Bool("everywhere", false, "search tasks, designs, proposals, decisions and memories of all workspaces, not files")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (list domain.List[search.Item], err error) {
		if *limit < 1 || *limit > domain.MaxPageSize {
			return list, app.Usage(cmd, "the limit must be from 1 to %d", domain.MaxPageSize)
		}
		debug.SetGCPercent(searchGCPercent)
		find := search.Checkout
		if *everywhere {
			find = search.Everywhere
		}
		list.Items, err = find(ctx, a.Env, strings.Join(args, " "), *limit)
		return list, err
	}, render.List("Nothing was found. Try other words.", []string{"KIND", "SCORE", "WHERE", "WHAT"}, func(p *terminal.Printer, item search.Item) terminal.Row {
		where, what := cmp.Or(item.ID, item.Path), domain.OneLine(item.Title+" "+item.Text)
		if item.Line > 0 {
			where = fmt.Sprint(where, ":", item.Line)
		} else if item.Title != "" && item.Text != "" {
			what = domain.OneLine(item.Title + " | " + item.Text)
		}
		if item.Stale {
			what = "(may be out of date) " + what
		}
		return terminal.Row{item.Kind, fmt.Sprintf("%.2f", item.Score), p.In(terminal.Strong, strings.TrimSpace(item.Workspace+" "+where)), what}
	}))
}
