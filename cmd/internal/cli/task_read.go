package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func (a *app) taskShow() *cobra.Command {
	cmd := command("show [TASK]", "Show a task, with its relatives, attempts and notes\n\nAn imported task also goes by its original id.",
		"sinaris task show T-12\nsinaris task show --format json")
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, path string) (task.Detail, error) {
		return call[task.Detail](ctx, a, client.Get(path, nil))
	}, showDetail)
}

func (a *app) taskList() *cobra.Command {
	var request listing.ListRequest
	cmd := command("list", "List tasks",
		"sinaris task list --ready\nsinaris task list --status in_progress\nsinaris task list --search login --limit 500 --format json")
	flags := cmd.Flags()
	choiceFlag(cmd, flags, &request.Status, "status", "", "only this status", task.Statuses()...)
	flags.BoolVar(&request.Ready, "ready", false, "only ready tasks, in the order that claims take them")
	flags.StringVar(&request.Search, "search", "", "only with this `TEXT` in the title or body")
	flags.StringVar(&request.Label, "label", "", "only with this `LABEL`")
	flags.StringVar(&request.Owner, "owner", "", "only those that this `SESSION` holds")
	flags.StringVar(&request.Parent, "parent", "", "only the children of this `TASK`")
	flags.StringVar(&request.Milestone, "milestone", "", "only those of this `MILESTONE`")
	flags.StringVar(&request.Phase, "phase", "", "only those of this `PHASE`")
	priorityFlag(cmd, func(priority int32) { request.Priority = strconv.Itoa(int(priority)) }, "only this priority")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[task.Summary], error) {
		return call[domain.List[task.Summary]](ctx, a, client.Get("/tasks", request))
	}, showTasks)
}

func showTasks(p *terminal.Printer, tasks domain.List[task.Summary]) {
	showList("There are no such tasks. Create one with `sinaris task create --title ...`.", []string{"ID", "STATE", "PRI", "OWNER", "TITLE"},
		func(p *terminal.Printer, t task.Summary) terminal.Row {
			return terminal.Row{t.ID, laneOf(p, t), t.Priority, orDash(t.OwnerAlias), titleOf(t)}
		})(p, tasks)
}

func (a *app) taskNext() *cobra.Command {
	cmd := command("next", "Show the task that claim would take, without taking it", "sinaris task next")
	return runs(a, cmd, func(ctx context.Context, _ []string) (claimResult, error) {
		return call[claimResult](ctx, a, client.Get("/tasks/next", nil))
	}, showClaim)
}

func (a *app) taskNotes() *cobra.Command {
	var page domain.Page
	cmd := command("notes [TASK]", "List a task's notes, newest first", "sinaris task notes T-12")
	pageFlags(cmd, &page)
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, path string) (domain.List[channel.Entry], error) {
		return call[domain.List[channel.Entry]](ctx, a, client.Get(path+"/notes", page))
	}, func(p *terminal.Printer, notes domain.List[channel.Entry]) {
		if len(notes.Items) == 0 {
			p.Line("It has no notes.")
		}
		showNotes(p, "", notes.Items)
		showMore(p, notes.NextCursor)
	})
}
