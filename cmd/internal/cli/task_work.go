package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

const attemptAbout = "act only if this attempt is the one that is running"

func (a *app) taskRelease() *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.ReleaseRequest
	}
	cmd := command("release [TASK]", "Give a task back, for anyone to claim",
		"sinaris task release -m \"Needs the new schema first\"\nsinaris task release T-12 --force")
	cmd.Flags().BoolVar(&input.Force, "force", false, "take it from whichever session holds it; only a maintainer may")
	messageFlag(cmd, &input.Message, "what the next owner should know")
	optionalNumber(cmd, &input.Attempt, "attempt", attemptAbout)
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (task.Result, error) {
		list, path, err := a.checklist(ctx, path)
		if err != nil {
			return task.Result{}, err
		}
		// Another session's work may be anywhere.
		if !input.Force && input.Change == nil {
			input.Change = a.changeOf(ctx, list)
		}
		result, err := call[task.Result](ctx, a, client.Post(path+"/release", input.ReleaseRequest))
		if err == nil && input.Change != nil && len(input.Change.Files) == 0 {
			a.forgetClaim(result.Task)
		}
		return result, err
	}, showChanged("Released"))
}

func (a *app) taskAcknowledge() *cobra.Command {
	var input struct {
		TaskRef
		task.AcknowledgeRequest
	}
	cmd := command("acknowledge [TASK]", `Accept a change to the design of your task

A task whose design changed after it was claimed cannot be completed until then. Once it is done, only a person may.`,
		"sinaris task acknowledge\nsinaris task acknowledge T-12 --revision 4")
	optionalNumber(cmd, &input.Revision, "revision", "act only if the task is still at this revision")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (task.AcknowledgeResult, error) {
		return call[task.AcknowledgeResult](ctx, a, client.Post(path+"/acknowledge", input.AcknowledgeRequest))
	}, func(p *terminal.Printer, result task.AcknowledgeResult) {
		if result.Diff == "" {
			p.Line("%s has no change to acknowledge.", p.In(terminal.Strong, result.Task.ID))
			return
		}
		showChanged("Acknowledged the change to")(p, task.Result{Task: result.Task})
		showDiff(p, "  ", result.Diff)
	})
}

func (a *app) taskDefer() *cobra.Command {
	return a.moving(task.Defer, "Deferred",
		command("defer [TASK]", "Put a task aside until it is reopened", "sinaris task defer T-12"))
}

func (a *app) taskCancel() *cobra.Command {
	return a.moving(task.Cancel, "Cancelled", command("cancel [TASK]", `Give a task up

What depends on it stays blocked, and says so. Only a maintainer may cancel a task that another session holds,
and an agent needs a person's consent to cancel a planned one.`,
		"sinaris task cancel T-12"))
}

func (a *app) taskReopen() *cobra.Command {
	return a.moving(task.Reopen, "Reopened",
		command("reopen [TASK]", "Make a done, failed, cancelled or deferred task open again", "sinaris task reopen T-12"))
}

func (a *app) moving(action task.Action, verb string, cmd *cobra.Command) *cobra.Command {
	return onTask(a, cmd, new(TaskRef), mustName, func(ctx context.Context, path string) (task.Result, error) {
		return call[task.Result](ctx, a, client.Post(path+"/"+string(action), nil))
	}, showChanged(verb))
}
