package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

const attemptAbout = "act only if this attempt is the one that is running"

func taskRelease(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.ReleaseRequest
	}
	cmd := app.Command("release [TASK]", "Give a task back, for anyone to claim",
		"sinaris task release -m \"Needs the new schema first\"\nsinaris task release T-12 --force")
	cmd.Flags().BoolVar(&input.Force, "force", false, "take it from whichever session holds it; only a maintainer may")
	app.MessageFlag(cmd, &input.Message, "what the next owner should know")
	app.OptionalNumber(cmd, &input.Attempt, "attempt", attemptAbout)
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (task.Result, error) {
		return work.Release(ctx, a.Env, ref, input.ReleaseRequest)
	}, render.TaskChanged("Released"))
}

func taskAcknowledge(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		task.AcknowledgeRequest
	}
	cmd := app.Command("acknowledge [TASK]", `Accept a change to the design of your task

A task whose design changed after it was claimed cannot be completed until then. Once it is done, only a person may.`,
		"sinaris task acknowledge\nsinaris task acknowledge T-12 --revision 4")
	app.OptionalNumber(cmd, &input.Revision, "revision", "act only if the task is still at this revision")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (task.AcknowledgeResult, error) {
		return ops.TaskAcknowledge.Call(ctx, a.Hub, ref, input.AcknowledgeRequest)
	}, func(p *terminal.Printer, result task.AcknowledgeResult) {
		if result.Diff == "" {
			p.Line("%s has no change to acknowledge.", p.In(terminal.Strong, result.Task.ID))
			return
		}
		render.TaskChanged("Acknowledged the change to")(p, task.Result{Task: result.Task})
		render.Diff(p, "  ", result.Diff)
	})
}

func taskDefer(a *app.App) *cobra.Command {
	return moving(a, ops.TaskDefer, "Deferred",
		app.Command("defer [TASK]", "Put a task aside until it is reopened", "sinaris task defer T-12"))
}

func taskCancel(a *app.App) *cobra.Command {
	return moving(a, ops.TaskCancel, "Cancelled", app.Command("cancel [TASK]", `Give a task up

What depends on it stays blocked, and says so. Only a maintainer may cancel a task that another session holds,
and an agent needs a person's consent to cancel a planned one.`,
		"sinaris task cancel T-12"))
}

func taskReopen(a *app.App) *cobra.Command {
	return moving(a, ops.TaskReopen, "Reopened",
		app.Command("reopen [TASK]", "Make a done, failed, cancelled or deferred task open again", "sinaris task reopen T-12"))
}

func moving(a *app.App, move ops.ByID[task.Result], verb string, cmd *cobra.Command) *cobra.Command {
	return onTask(a, cmd, new(TaskRef), mustName, func(ctx context.Context, ref string) (task.Result, error) {
		return move.Call(ctx, a.Hub, ref)
	}, render.TaskChanged(verb))
}
