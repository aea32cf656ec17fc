package taskcmd

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/search"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/task"
)

// Context returns `sinaris task context`.
func Context(a *app.App) *cobra.Command {
	var request packet.Request
	cmd := app.Command("context [TASK]", `Print a task's work packet, and write it to .sinaris/local/packets

It has the task and its checks, earlier attempts, the decisions that apply, what its dependencies reported,
and the parts of its design, proposal and guide that bear on it, as they were at the claim.
It ends with the memories and the files that a search for the task finds.`,
		"sinaris task context\nsinaris task context T-12 --budget 8000")
	cmd.Flags().IntVar(&request.Budget, "budget", 0, "the most `BYTES` of Markdown (default 24000)")
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, ref string) (search.PacketResult, error) {
		return search.Packet(ctx, a.Env, ref, cmp.Or(request.Budget, packet.DefaultBudget))
	}, func(p *terminal.Printer, result search.PacketResult) {
		p.Block("", strings.TrimSuffix(result.Context.Markdown(), "\n"))
	})
}

// Checkpoint returns `sinaris task checkpoint`.
func Checkpoint(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		task.CheckpointRequest
	}
	cmd := app.Command("checkpoint [TASK]", "Save where your work stands, with its branch and changed files, for whoever carries on",
		`sinaris task checkpoint -m "The parser is written and tested" --next "Wire it into the CLI"`)
	app.MessageFlag(cmd, &input.Message, "what is done")
	cmd.Flags().StringVar(&input.Next, "next", "", "what is left to do")
	app.Requires(cmd, "message")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (task.Result, error) {
		return work.Checkpoint(ctx, a.Env, ref, input.CheckpointRequest)
	}, render.TaskChanged("Saved a checkpoint of"))
}
