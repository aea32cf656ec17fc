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

func taskApprove(a *app.App) *cobra.Command {
	cmd := app.Command("approve [TASK]", `Approve a task in review, which makes it done

A person may. Under review=agent so may a session, if its conversation has not worked on the task.
Where a chain guards reviews, only the last approval that it needs makes the task done.`, "sinaris task approve T-12")
	return reviewing(a, cmd, ops.TaskApprove, render.TaskFinished("Approved"))
}

func taskRequestChanges(a *app.App) *cobra.Command {
	cmd := app.Command("request-changes [TASK]", "Return a task in review to the session that worked on it, with your comments",
		`sinaris task request-changes T-12 -m "An empty file still panics"`)
	reviewing(a, cmd, ops.TaskRequestChanges, render.TaskChanged("Returned"))
	app.Requires(cmd, "message")
	return cmd
}

func reviewing[T any](a *app.App, cmd *cobra.Command, review ops.ByIDBody[lifecycle.ReviewRequest, T], show func(*terminal.Printer, T)) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.ReviewRequest
	}
	app.MessageFlag(cmd, &input.Message, "your comments")
	app.OptionalNumber(cmd, &input.Attempt, "attempt", "act only if this attempt is the one in review")
	app.OptionalNumber(cmd, &input.Revision, "revision", "act only if the task is still at this revision")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (T, error) {
		input.From = a.Shell.Session()
		return review.Call(ctx, a.Hub, ref, input.ReviewRequest)
	}, show)
}

func taskDiff(a *app.App) *cobra.Command {
	cmd := app.Command("diff [TASK]", "Show what a task had changed when it was last completed or failed", "sinaris task diff T-12")
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, ref string) (task.ChangeResult, error) {
		return ops.TaskDiff.Call(ctx, a.Hub, ref)
	}, func(p *terminal.Printer, result task.ChangeResult) {
		render.Diff(p, "", result.Diff)
		showChange(p, "", result.Change)
	})
}

func showChange(p *terminal.Printer, indent string, change task.Change) {
	if change.Empty {
		p.Line("%s%s", indent, p.In(terminal.Faint, "It changed nothing."))
	} else if where := change.String(); where != "" {
		p.Line("%s%s", indent, p.In(terminal.Faint, where))
	}
	for _, caution := range change.Cautions() {
		p.Line("%s%s", indent, p.In(terminal.Working, caution))
	}
	if landed := change.Landed; landed != nil {
		p.Line("%s%s", indent, p.In(terminal.Faint, "landed on "+landed.Branch+" as "+landed.Commit))
	}
}
