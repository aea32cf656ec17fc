package taskcmd

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/handlers/ops"
)

func taskShow(a *app.App) *cobra.Command {
	cmd := app.Command("show [TASK]", "Show a task, with its relatives, attempts and notes\n\nAn imported task also goes by its original id.",
		"sinaris task show T-12\nsinaris task show --format json")
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, ref string) (task.Detail, error) {
		return ops.TaskShow.Call(ctx, a.Hub, ref)
	}, showDetail)
}

// List returns `sinaris task list`.
func List(a *app.App) *cobra.Command {
	var request listing.ListRequest
	cmd := app.Command("list", "List tasks",
		"sinaris task list --ready\nsinaris task list --status in_progress\nsinaris task list --search login --limit 500 --format json")
	flags := cmd.Flags()
	app.ChoiceFlag(cmd, flags, &request.Status, "status", "", "only this status", task.Statuses()...)
	flags.BoolVar(&request.Ready, "ready", false, "only ready tasks, in the order that claims take them")
	flags.StringVar(&request.Search, "search", "", "only with this `TEXT` in the title or body")
	flags.StringVar(&request.Label, "label", "", "only with this `LABEL`")
	flags.StringVar(&request.Owner, "owner", "", "only those that this `SESSION` holds")
	flags.StringVar(&request.Parent, "parent", "", "only the children of this `TASK`")
	flags.StringVar(&request.Milestone, "milestone", "", "only those of this `MILESTONE`")
	flags.StringVar(&request.Phase, "phase", "", "only those of this `PHASE`")
	priorityFlag(cmd, func(priority int32) { request.Priority = strconv.Itoa(int(priority)) }, "only this priority")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[task.Summary], error) {
		return ops.TaskList.Call(ctx, a.Hub, request)
	}, showTasks)
}

func showTasks(p *terminal.Printer, tasks domain.List[task.Summary]) {
	render.List("There are no such tasks. Create one with `sinaris task create --title ...`.", []string{"ID", "STATE", "PRI", "OWNER", "TITLE"},
		func(p *terminal.Printer, t task.Summary) terminal.Row {
			return terminal.Row{t.ID, render.Lane(p, t), t.Priority, render.OrDash(t.OwnerAlias), render.Title(t)}
		})(p, tasks)
}

func taskNext(a *app.App) *cobra.Command {
	cmd := app.Command("next", "Show the task that claim would take, without taking it", "sinaris task next")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (work.Claimed, error) {
		next, err := ops.TaskNext.Call(ctx, a.Hub)
		return work.Claimed{ClaimResult: next}, err
	}, showClaim)
}

func taskNotes(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("notes [TASK]", "List a task's notes, newest first", "sinaris task notes T-12")
	app.PageFlags(cmd, &page)
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, ref string) (domain.List[channel.Entry], error) {
		return ops.TaskNotes.Call(ctx, a.Hub, ref, page)
	}, func(p *terminal.Printer, notes domain.List[channel.Entry]) {
		if len(notes.Items) == 0 {
			p.Line("It has no notes.")
		}
		showNotes(p, "", notes.Items)
		render.More(p, notes.NextCursor)
	})
}
