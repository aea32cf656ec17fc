package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func (a *app) taskAssign() *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.AssignRequest
	}
	cmd := command("assign [TASK]", `Give a ready task to a session, and wake it if it is offline

A free session holds it at once. For one that holds another, it is reserved, and its next claim takes it.`,
		"sinaris task assign T-12 --to builder")
	cmd.Flags().StringVar(&input.To, "to", "", "the `SESSION`, by id or alias")
	messageFlag(cmd, &input.Message, "what to tell it")
	requires(cmd, "to")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, mustName, func(ctx context.Context, path string) (lifecycle.DispatchResult, error) {
		return call[lifecycle.DispatchResult](ctx, a, client.Post(path+"/assign", input.AssignRequest))
	}, showDispatched("Assigned"))
}

func (a *app) taskContinue() *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.ContinueRequest
	}
	cmd := command("continue [TASK]", "Ask the session that has a task to carry on with it, and wake it if it is offline",
		`sinaris task continue T-12 -m "The build is mended"`)
	messageFlag(cmd, &input.Message, "what to tell it")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, mustName, func(ctx context.Context, path string) (lifecycle.DispatchResult, error) {
		return call[lifecycle.DispatchResult](ctx, a, client.Post(path+"/continue", input.ContinueRequest))
	}, showDispatched("Continuing"))
}

func showDispatched(verb string) func(*terminal.Printer, lifecycle.DispatchResult) {
	return func(p *terminal.Printer, result lifecycle.DispatchResult) {
		showChanged(verb)(p, task.Result{Task: result.Task})
		if d := result.Dispatch; d != nil {
			p.Line("Queued %s to %s; `sinaris why %[2]s` says when it is delivered.", d.Event.Type.Words(), d.Event.Session.Alias)
		}
	}
}
