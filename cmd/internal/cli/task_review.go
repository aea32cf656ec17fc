package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func (a *app) taskApprove() *cobra.Command {
	cmd := command("approve [TASK]", `Approve a task in review, which makes it done

A person may. Under review=agent so may a session, if its conversation has not worked on the task.
Where a chain guards reviews, only the last approval that it needs makes the task done.`, "sinaris task approve T-12")
	return reviewing(a, cmd, "/approve", showFinished("Approved"))
}

func (a *app) taskRequestChanges() *cobra.Command {
	cmd := command("request-changes [TASK]", "Return a task in review to the session that worked on it, with your comments",
		`sinaris task request-changes T-12 -m "An empty file still panics"`)
	reviewing(a, cmd, "/request-changes", showChanged("Returned"))
	requires(cmd, "message")
	return cmd
}

func reviewing[T any](a *app, cmd *cobra.Command, verdict string, show func(*terminal.Printer, T)) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.ReviewRequest
	}
	messageFlag(cmd, &input.Message, "your comments")
	optionalNumber(cmd, &input.Attempt, "attempt", "act only if this attempt is the one in review")
	optionalNumber(cmd, &input.Revision, "revision", "act only if the task is still at this revision")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (T, error) {
		input.From = a.shell.Session()
		return call[T](ctx, a, client.Post(path+verdict, input.ReviewRequest))
	}, show)
}

func (a *app) taskDiff() *cobra.Command {
	cmd := command("diff [TASK]", "Show what a task had changed when it was last completed or failed", "sinaris task diff T-12")
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, path string) (task.ChangeResult, error) {
		return call[task.ChangeResult](ctx, a, client.Get(path+"/diff", nil))
	}, func(p *terminal.Printer, result task.ChangeResult) {
		showDiff(p, "", result.Diff)
		showChange(p, "", result.Change)
	})
}

func showChange(p *terminal.Printer, indent string, change task.Change) {
	if change.Empty {
		p.Line("%s%s", indent, p.In(terminal.Faint, "It changed nothing."))
	} else if where := change.String(); where != "" {
		p.Line("%s%s", indent, p.In(terminal.Faint, where))
	}
	if change.Truncated {
		p.Line("%s%s", indent, p.In(terminal.Faint, "The diff is cut at its limit."))
	}
	if len(change.Outside) > 0 {
		p.Line("%s%s %s", indent, p.In(terminal.Working, "outside its paths:"), strings.Join(change.Outside, ", "))
	}
	if landed := change.Landed; landed != nil {
		p.Line("%s%s", indent, p.In(terminal.Faint, "landed on "+landed.Branch+" as "+landed.Commit))
	}
}
