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

It merges the two in a tree of its own, reruns the task's checks there, and only then fast-forwards. A conflict or a failed
check leaves both branches as they were. A workspace lands one task at a time, so this waits for its turn.
Once a done task has landed its worktree is removed, unless someone is in it or it has more work.`, "sinaris task land T-12")
	var request work.LandRequest
	app.CheckFlags(cmd, &request.Checks)
	cmd.Flags().StringVar(&request.Into, "into", "", "the `BRANCH` to land on from now on (default: the one that its worktree was made from)")
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, ref string) (work.LandResult, error) {
		return work.Land(ctx, a.Env, ref, request)
	}, showLanding)
}

func showLanding(p *terminal.Printer, result work.LandResult) {
	for _, each := range result.Proofs {
		render.Proof(p, "", each)
	}
	if result.Landed != nil {
		format := "Landed %s on %s as %s"
		if result.AlreadyLanded {
			format = "%s has landed already, on %s as %s"
		}
		p.Line(format, p.In(terminal.Strong, result.Task.ID), result.Landed.Branch, fmt.Sprintf("%.12s", result.Landed.Commit))
	}
	if result.Removed {
		p.Line("Its worktree and branch are removed.")
	}
	showRemoval(p, result.Task.ID, result.Removal)
}
