package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

func (a *app) pipelineRollback() *cobra.Command {
	cmd := command("rollback RUN", `Take a run's patch out of the checkout, all or nothing

Your other edits stay, in the patch's files too. If one conflicts, it names the file and changes nothing. It makes no commit.`,
		"sinaris pipeline rollback RUN-1")
	isByHand := cmd.Flags().Bool("by-hand", false, "touch no file, and record that you have taken it out yourself")
	return runs(a, cmd, func(ctx context.Context, args []string) (record.Result, error) {
		if *isByHand {
			return call[record.Result](ctx, a, client.Post(under("/pipeline-runs")(args)+"/rolled-back", nil))
		}
		result, err := a.rollBack(ctx, args[0])
		if err == nil {
			a.as(result.Run.Session).giveBack(ctx, taskOf(result.Run), "The patch of "+result.Run.ID.String()+" was rolled back.")
		}
		return result, err
	}, func(p *terminal.Printer, result record.Result) {
		showRunStatus(p, result)
		if id := result.Run.Task; id != nil && result.Run.Status == record.RolledBack {
			p.Line("If %s is done it stays so, until `sinaris task reopen %s`.", id, id)
		}
	})
}

func (a *app) rollBack(ctx context.Context, id string) (result record.Result, err error) {
	checkout, err := a.beginPatching(ctx)
	if err != nil {
		return result, err
	}
	defer checkout.Close()
	result.Run, err = a.fetchRun(ctx, id)
	if isUndone := checkout.undone.Run == result.Run.ID && checkout.undone.Outcome == record.Applied; err != nil || isUndone {
		return result, err
	}
	if err := result.Run.MayRollBack(); err != nil {
		return result, err
	}
	local, err := a.patchOf(ctx, result.Run)
	if err != nil {
		return result, err
	}
	act := patch.Act{Workspace: checkout.workspace, Run: local.ID, Outcome: record.RolledBack}
	err = checkout.RollBack(ctx, act, local.patch, func() (err error) {
		result, err = call[record.Result](ctx, a, client.Post(runPath(local.ID)+"/rolled-back", nil))
		return err
	})
	return result, err
}
