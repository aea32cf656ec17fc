package taskcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
)

func taskLand(a *app.App) *cobra.Command {
	cmd := app.Command("land [TASK]", `Bring a task's branch into the one that it was made from

It merges the two, reruns the task's checks on the result, and only then fast-forwards. A conflict or a failed
check leaves both branches as they were. A workspace lands one task at a time, so this waits for its turn.
Once a done task has landed its worktree is removed, unless you are in it.`, "sinaris task land T-12")
	var checks work.CheckOptions
	app.CheckFlags(cmd, &checks)
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, ref string) (work.LandResult, error) {
		return work.Land(ctx, a.Env, ref, checks)
	}, showLanding)
}

func showLanding(p *terminal.Printer, result work.LandResult) {
	for _, each := range result.Proofs {
		render.Proof(p, "", each)
	}
	if result.Landed != nil {
		p.Line("Landed %s on %s as %s", p.In(terminal.Strong, result.Task.ID), result.Landed.Branch, fmt.Sprintf("%.12s", result.Landed.Commit))
	}
	if result.Removed {
		p.Line("Its worktree and branch are removed.")
	}
}
