package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

const attemptAbout = "act only if this attempt is the one that is running"

func (a *app) taskClaim() *cobra.Command {
	var request task.ClaimRequest
	cmd := command("claim [TASK]", `Take the next ready task, or the one named

The next is the one with the highest priority, and of those the oldest.
A session holds one task at a time: claiming again returns that task.`,
		"sinaris task claim\nsinaris task claim T-12 --session builder")
	cmd.Flags().StringVar(&request.Task, "task", "", "the `TASK`, in place of the argument")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (task.Result, error) {
		if err := takeArgument(cmd, &request.Task, args); err != nil {
			return task.Result{}, err
		}
		return call[task.Result](ctx, a, client.Post("/tasks/claim", request))
	}, showTask)
}

func (a *app) taskRelease() *cobra.Command {
	var input struct {
		TaskRef
		task.ReleaseRequest
	}
	cmd := command("release [TASK]", "Give a task back, for anyone to claim",
		"sinaris task release -m \"Needs the new schema first\"\nsinaris task release T-12 --force")
	cmd.Flags().BoolVar(&input.Force, "force", false, "take it from whichever session holds it; only a person may")
	messageFlag(cmd, &input.Message, "what the next owner should know")
	optionalNumber(cmd, &input.Attempt, "attempt", attemptAbout)
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (task.Result, error) {
		return call[task.Result](ctx, a, client.Post(path+"/release", input.ReleaseRequest))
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

func (a *app) taskComplete() *cobra.Command {
	return a.finishing(task.Complete, "Completed", command("complete [TASK]", `Mark your task as done

While context_snapshots is on, the message needs a line that starts with "Criteria:" and one with "Risk:".`,
		`sinaris task complete T-12 -m "Criteria: go test ./... passes" -m "Risk: none known"`))
}

func (a *app) taskFail() *cobra.Command {
	return a.finishing(task.Fail, "Failed", command("fail [TASK]", `Mark your task as failed

It stays so, and holds up what depends on it, until someone reopens it. The message is as for complete.`,
		`sinaris task fail T-12 -m "Criteria: the upload test still fails" -m "Risk: the API may have changed"`))
}

func (a *app) finishing(action task.Action, verb string, cmd *cobra.Command) *cobra.Command {
	var input struct {
		TaskRef
		task.FinishRequest
	}
	messageFlag(cmd, &input.Message, "what happened")
	optionalNumber(cmd, &input.Attempt, "attempt", attemptAbout)
	requires(cmd, "message")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (task.FinishResult, error) {
		return call[task.FinishResult](ctx, a, client.Post(path+"/"+string(action), input.FinishRequest))
	}, func(p *terminal.Printer, result task.FinishResult) {
		showChanged(verb)(p, task.Result{Task: result.Task})
		if len(result.Unblocked) > 0 {
			p.Line("Now ready: %s", p.In(terminal.Ready, domain.JoinIDs(result.Unblocked, ", ")))
		}
	})
}

func (a *app) taskDefer() *cobra.Command {
	return a.moving(task.Defer, "Deferred",
		command("defer [TASK]", "Put a task aside until it is reopened", "sinaris task defer T-12"))
}

func (a *app) taskCancel() *cobra.Command {
	return a.moving(task.Cancel, "Cancelled", command("cancel [TASK]", `Give a task up

What depends on it stays blocked, and says so. Only a person may cancel a task that another session holds.`,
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
