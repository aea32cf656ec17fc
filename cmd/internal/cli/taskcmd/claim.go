package taskcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// Claim returns `sinaris task claim`.
func Claim(a *app.App) *cobra.Command {
	var request lifecycle.ClaimRequest
	cmd := app.Command("claim [TASK]", `Take the next ready task, or the one named

The next is the first of: a task that has come back to you, a review, and the ready task with the highest priority,
oldest first, whose paths no one is working on. A session holds one task at a time: claiming again returns that task.`,
		"sinaris task claim\nsinaris task claim T-12 --session builder\nsinaris task claim --worktree")
	cmd.Flags().StringVar(&request.Task, "task", "", "the `TASK`, in place of the argument")
	withWorktree := cmd.Flags().Bool("worktree", false, "give the task a git worktree and branch of its own, which task land brings back")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (work.Claimed, error) {
		if err := app.TaskArgument(cmd, &request.Task, args); err != nil {
			return work.Claimed{}, err
		}
		if *withWorktree {
			return work.ClaimWithWorktree(ctx, a.Env, request)
		}
		return work.Claim(ctx, a.Env, request)
	}, showClaim)
}

func showClaim(p *terminal.Printer, result work.Claimed) {
	showTask(p, task.Result{Task: result.Task})
	var rows []terminal.Row
	if result.Worktree != nil {
		rows = append(rows, terminal.Row{"Worktree", result.Worktree.Path})
		if ports := result.Worktree.Ports; ports.First != 0 {
			rows = append(rows, terminal.Row{"Ports", fmt.Sprintf("%d to %d", ports.First, ports.Last)})
		}
	}
	if result.Packet != "" {
		rows = append(rows, terminal.Row{"Packet", result.Packet})
	}
	if result.Review {
		rows = append(rows, terminal.Row{"Review", "read `sinaris task diff`, then run `sinaris task approve` or `sinaris task request-changes`"})
	}
	if len(rows)+len(result.Warnings) > 0 {
		p.Line("")
	}
	p.Table(nil, rows)
	render.Warnings(p, result.Warnings...)
}
