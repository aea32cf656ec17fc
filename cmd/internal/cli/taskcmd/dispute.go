package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Dispute returns `sinaris task dispute`.
func Dispute(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.DisputeRequest
	}
	cmd := app.Command("dispute [TASK]", `Tell a person that a check is wrong, and set your task waiting

Do this rather than change a test to make it pass. A maintainer keeps the check, waives it or takes your replacement,
and the task then comes back to this session.`,
		`sinaris task dispute --reason "The test expects 3 words, and the design says 4"
sinaris task dispute T-12 --check "make e2e" --instead "make test" --reason "There is no target e2e"`)
	cmd.Flags().StringVar(&input.Reason, "reason", "", "why the check is wrong")
	cmd.Flags().StringVar(&input.Check, "check", "", "its `COMMAND`, unless it is the only check or the only one that fails")
	cmd.Flags().StringVar(&input.Instead, "instead", "", "a `COMMAND` to propose in its place")
	app.Requires(cmd, "reason")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (lifecycle.DecisionResult, error) {
		result, err := ops.TaskDispute.Call(ctx, a.Hub, ref, input.DisputeRequest)
		if err == nil && result.Decision.Dispute.Instead != "" {
			work.TrustTyped(ctx, a.Env, []string{result.Decision.Dispute.Instead})
		}
		return result, err
	}, render.Decided)
}
