package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

func taskBulk(a *app.App) *cobra.Command {
	var request lifecycle.BulkRequest
	cmd := app.Command("bulk [TASK...]", "Make the same change to several tasks: to all of them, or to none",
		"sinaris task bulk T-4 T-5 T-9 --priority 1 --label release\nsinaris task bulk T-4 T-5 --action defer")
	app.ChoiceFlag(cmd, cmd.Flags(), &request.Action, "action", "", "what to do with them", task.Defer, task.Cancel, task.Reopen)
	priorityFlag(cmd, func(priority int32) { request.Priority = &priority }, "their new priority")
	cmd.Flags().StringArrayVar(&request.Labels, "label", nil, "a `LABEL` to add; repeatable")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[task.Summary], error) {
		request.Tasks = append(request.Tasks, args...)
		return ops.TaskBulk.Call(ctx, a.Hub, request)
	}, showTasks)
}
