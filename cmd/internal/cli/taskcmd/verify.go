package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Verify returns `sinaris task verify`.
func Verify(a *app.App) *cobra.Command {
	cmd := app.Command("verify [TASK]", `Run a task's checks, and record what they prove

A check that passes is also run in clean copies, with and without the work. A doubt says what that has found.
A proof holds for the content of the task's paths, or with none for all that git does not ignore. An edit
afterwards needs a new run, and a commit does not. It exits with 1 if a check fails.`,
		"sinaris task verify\nsinaris task verify T-12 --timeout 30m")
	var checks work.CheckOptions
	app.CheckFlags(cmd, &checks)
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, ref string) (verification.ProofResult, error) {
		return work.Verify(ctx, a.Env, ref, checks)
	}, render.Proofs)
}

func taskWaive(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		verification.WaiveRequest
	}
	cmd := app.Command("waive [TASK]", "Let a task be completed without its checks\n\nOnly a maintainer may. The reason shows wherever the proof would.",
		`sinaris task waive T-12 --reason "The test needs a GPU; checked by hand"`)
	cmd.Flags().StringVar(&input.Reason, "reason", "", "why the check need not pass")
	cmd.Flags().StringArrayVar(&input.Checks, "check", nil, "waive only this `COMMAND`; repeatable")
	app.Requires(cmd, "reason")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (verification.ProofResult, error) {
		return ops.TaskWaive.Call(ctx, a.Hub, ref, input.WaiveRequest)
	}, render.Proofs)
}
