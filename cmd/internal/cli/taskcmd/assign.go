package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

func taskAssign(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.AssignRequest
	}
	cmd := app.Command("assign [TASK]", `Give a ready task to a session, and wake it if it is offline

A free session holds it at once. For one that holds another, it is reserved, and its next claim takes it.`,
		"sinaris task assign T-12 --to builder")
	cmd.Flags().StringVar(&input.To, "to", "", "the `SESSION`, by id or alias")
	app.MessageFlag(cmd, &input.Message, "what to tell it")
	app.Requires(cmd, "to")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, mustName, func(ctx context.Context, ref string) (lifecycle.DispatchResult, error) {
		return ops.TaskAssign.Call(ctx, a.Hub, ref, input.AssignRequest)
	}, showDispatched("Assigned"))
}

func taskContinue(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.ContinueRequest
	}
	cmd := app.Command("continue [TASK]", "Ask the session that has a task to carry on with it, and wake it if it is offline",
		`sinaris task continue T-12 -m "The build is mended"`)
	app.MessageFlag(cmd, &input.Message, "what to tell it")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, mustName, func(ctx context.Context, ref string) (lifecycle.DispatchResult, error) {
		return ops.TaskContinue.Call(ctx, a.Hub, ref, input.ContinueRequest)
	}, showDispatched("Continuing"))
}

func showDispatched(verb string) func(*terminal.Printer, lifecycle.DispatchResult) {
	return func(p *terminal.Printer, result lifecycle.DispatchResult) {
		render.TaskChanged(verb)(p, task.Result{Task: result.Task})
		if d := result.Dispatch; d != nil {
			p.Line("Queued %s to %s; `sinaris why %[2]s` says when it is delivered.", d.Event.Type.Words(), d.Event.Session.Alias)
		}
	}
}
