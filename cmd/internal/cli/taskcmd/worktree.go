package taskcmd

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
)

// Worktree returns `sinaris worktree`.
func Worktree(a *app.App) *cobra.Command {
	list := app.Command("list", "List the worktrees that tasks have in this repository\n\nOne that is lost, moved or stranded comes with the way to mend it.",
		"sinaris worktree list")
	repair := app.Command("repair", `Mend the worktrees of tasks

It makes one that is lost again from its branch, ties one to git again after it or the project's folder has moved,
and moves one out that is inside the checkout. It deletes nothing. Run it inside a worktree that you have moved by hand.`, "sinaris worktree repair")
	setUp := repair.Flags().Bool("set-up", false, "also run the set-up again in the worktrees of unfinished tasks")
	prune := app.Command("prune", `Remove the worktrees of done and cancelled tasks

One that has a change or a commit which its target lacks is never removed. Ignored files that neither set-up nor a build has made
are kept for `+strconv.Itoa(worktree.KeptDays)+` days.`, "sinaris worktree prune\nsinaris worktree prune --spares")
	spares := prune.Flags().Bool("spares", false, "also delete the prepared trees that wait for the next task")
	lists := func(cmd *cobra.Command, run func(context.Context, work.Env) ([]work.Worktree, error)) *cobra.Command {
		return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[work.Worktree], error) {
			worktrees, err := run(ctx, a.Env)
			return domain.List[work.Worktree]{Items: worktrees}, err
		}, showWorktrees)
	}
	return app.Group("worktree", "See, mend and tidy the worktrees of tasks", "sinaris worktree list\nsinaris worktree prune",
		lists(list, work.ListWorktrees),
		lists(repair, func(ctx context.Context, env work.Env) ([]work.Worktree, error) {
			return work.RepairWorktrees(ctx, env, *setUp)
		}),
		lists(prune, func(ctx context.Context, env work.Env) ([]work.Worktree, error) {
			return work.PruneWorktrees(ctx, env, *spares)
		}))
}

func showWorktrees(p *terminal.Printer, list domain.List[work.Worktree]) {
	render.List("No task has a worktree here. `sinaris task claim --worktree` makes one.", []string{"TASK", "STATUS", "WORK", "PATH"}, worktreeRow)(p, list)
	for _, item := range list.Items {
		if item.Problem != "" || item.Stays != "" || item.Kept != nil {
			p.Line("")
		}
		if item.Problem != "" {
			render.Warnings(p, item.Problem)
			render.Next(p, item.Fix)
		}
		showRemoval(p, item.Task, item.Removal)
	}
}

func worktreeRow(p *terminal.Printer, item work.Worktree) terminal.Row {
	work := p.In(terminal.Faint, "nothing to land")
	switch {
	case item.Removed:
		work = p.In(terminal.Good, "removed")
	case item.Condition != worktree.Sound:
		work = p.In(terminal.Bad, strings.ReplaceAll(string(item.Condition), "_", " "))
	case item.Unlanded:
		work = p.In(terminal.Working, "not on "+item.Target)
	}
	if item.Task == 0 {
		return terminal.Row{"-", "-", work, item.Path}
	}
	return terminal.Row{item.Task, cmp.Or(item.Status, "-"), work, cmp.Or(item.Path, "-")}
}

func showRemoval(p *terminal.Printer, id domain.TaskID, removal worktree.Removal) {
	if removal.Stays != "" {
		p.Line("The worktree of %s stays: %s.", id, removal.Stays)
	}
	if kept := removal.Kept; kept != nil {
		p.Line("Ignored files of %s are kept for %s days in %s: %s", id, worktree.KeptDays, kept.Folder, worktree.Listed(kept.Files))
	}
}
