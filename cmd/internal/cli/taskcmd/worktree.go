package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
)

// Worktree returns `sinaris worktree`.
func Worktree(a *app.App) *cobra.Command {
	list := app.Command("list", "List the worktrees that tasks have in this repository", "sinaris worktree list")
	prune := app.Command("prune", "Remove the worktrees of done and cancelled tasks\n\nOne that has a change or a commit which its target lacks is never removed.",
		"sinaris worktree prune")
	show := render.List("No task has a worktree here. `sinaris task claim --worktree` makes one.", []string{"TASK", "STATUS", "WORK", "PATH"}, worktreeRow)
	return app.Group("worktree", "See and tidy the worktrees of tasks", "sinaris worktree list\nsinaris worktree prune",
		app.Runs(a, list, func(ctx context.Context, _ []string) (domain.List[work.Worktree], error) {
			worktrees, err := work.ListWorktrees(ctx, a.Env)
			return domain.List[work.Worktree]{Items: worktrees}, err
		}, show),
		app.Runs(a, prune, func(ctx context.Context, _ []string) (domain.List[work.Worktree], error) {
			worktrees, err := work.PruneWorktrees(ctx, a.Env)
			return domain.List[work.Worktree]{Items: worktrees}, err
		}, show))
}

func worktreeRow(p *terminal.Printer, item work.Worktree) terminal.Row {
	work := p.In(terminal.Faint, "nothing to land")
	if item.Removed {
		work = p.In(terminal.Good, "removed")
	} else if item.Unlanded {
		work = p.In(terminal.Working, "not on "+item.Target)
	}
	return terminal.Row{item.Task, item.Status, work, item.Path}
}
