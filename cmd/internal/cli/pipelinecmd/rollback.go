package pipelinecmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/handlers/ops"
)

func pipelineRollback(a *app.App) *cobra.Command {
	cmd := app.Command("rollback RUN", `Take a run's patch out of the checkout, all or nothing

Your other edits stay, in the patch's files too. If one conflicts, it names the file and changes nothing. It makes no commit.
A task that is done or in review by the patch is reopened, and loses its proof.`,
		"sinaris pipeline rollback RUN-1")
	isByHand := cmd.Flags().Bool("by-hand", false, "touch no file, and record that you have taken it out yourself")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (record.Result, error) {
		if *isByHand {
			return ops.PipelineRollback.Call(ctx, a.Hub, args[0])
		}
		return pipeline.RollBack(ctx, a.Env, args[0])
	}, func(p *terminal.Printer, result record.Result) {
		showRunStatus(p, result)
		for _, id := range result.Reopened {
			p.Line("%s is open again, and its proof is withdrawn.", id)
		}
	})
}
