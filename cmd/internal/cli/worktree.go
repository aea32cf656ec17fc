package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

type worktreeItem struct {
	repo.Worktree
	Status   task.Status `json:"status"`
	Unlanded bool        `json:"unlanded"`
	Removed  bool        `json:"removed"`
}

func (a *app) worktreeCommand() *cobra.Command {
	list := command("list", "List the worktrees that tasks have in this repository", "sinaris worktree list")
	prune := command("prune", "Remove the worktrees of done and cancelled tasks\n\nOne that has a change or a commit which its target lacks is never removed.",
		"sinaris worktree prune")
	show := showList("No task has a worktree here. `sinaris task claim --worktree` makes one.", []string{"TASK", "STATUS", "WORK", "PATH"}, worktreeRow)
	return group("worktree", "See and tidy the worktrees of tasks", "sinaris worktree list\nsinaris worktree prune",
		runs(a, list, func(ctx context.Context, _ []string) (domain.List[worktreeItem], error) {
			return a.worktrees(ctx, false)
		}, show),
		runs(a, prune, func(ctx context.Context, _ []string) (domain.List[worktreeItem], error) {
			return a.worktrees(ctx, true)
		}, show))
}

func (a *app) worktrees(ctx context.Context, prunes bool) (list domain.List[worktreeItem], err error) {
	here, err := repo.Open(a.checkout.Root)
	if err != nil {
		return list, err
	}
	worktrees, err := here.Worktrees(ctx)
	list.Items = make([]worktreeItem, len(worktrees))
	for i, worktree := range worktrees {
		detail, err := call[task.Detail](ctx, a, client.Get("/tasks/"+worktree.Task.String(), nil))
		item := worktreeItem{Worktree: worktree, Status: detail.Task.Status, Unlanded: worktree.HasUnlandedWork(ctx)}
		if err == nil && prunes && item.Status.IsFinished() {
			item.Removed, err = here.Remove(ctx, worktree)
		}
		if err != nil {
			return list, err
		}
		list.Items[i] = item
	}
	return list, err
}

func worktreeRow(p *terminal.Printer, item worktreeItem) terminal.Row {
	work := p.In(terminal.Faint, "nothing to land")
	if item.Removed {
		work = p.In(terminal.Good, "removed")
	} else if item.Unlanded {
		work = p.In(terminal.Working, "not on "+item.Target)
	}
	return terminal.Row{item.Task, item.Status, work, item.Path}
}
