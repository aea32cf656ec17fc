package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
)

// Recheck returns `sinaris recheck`.
func Recheck(a *app.App) *cobra.Command {
	cmd := app.Command("recheck", `Rerun the checks of done tasks, unless they have passed on the checkout as it is

It exits with 1 if one has broken, so it works as a step in CI. No task is reopened.`,
		"sinaris recheck\nsinaris recheck --open-tasks")
	var request work.RecheckRequest
	app.CheckFlags(cmd, &request.Checks)
	cmd.Flags().BoolVar(&request.OpenTasks, "open-tasks", false, "open a task for each that has broken, unless it has one")
	cmd.Flags().BoolVar(&request.All, "all", false, "also rerun those that have passed on this content")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (work.RecheckResult, error) {
		return work.Recheck(ctx, a.Env, request)
	}, showRecheck)
}

func showRecheck(p *terminal.Printer, result work.RecheckResult) {
	for _, outcome := range result.Rechecked {
		p.Line("%s  %s", p.In(terminal.Strong, outcome.ID), outcome.Title)
		for _, each := range outcome.Proofs {
			render.Proof(p, "  ", each)
		}
		if outcome.Mend != 0 {
			p.Line("  %s is to mend it.", outcome.Mend)
		}
	}
	render.TaskIDs(p, "Not in this checkout yet, so left out", result.Unlanded)
	p.Line("%s rechecked, %s broken, %s unchanged.", len(result.Rechecked), len(result.Broken), result.Unchanged)
}
