package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

type finishInput struct {
	TaskRef
	lifecycle.FinishRequest
}

func finishFlags(a *app.App, cmd *cobra.Command) *finishInput {
	input := new(finishInput)
	app.MessageFlag(cmd, &input.Message, "what happened")
	app.OptionalNumber(cmd, &input.Attempt, "attempt", attemptAbout)
	app.Requires(cmd, "message")
	a.TakesStdin(cmd, input)
	return input
}

// Complete returns `sinaris task complete`.
func Complete(a *app.App) *cobra.Command {
	cmd := app.Command("complete [TASK]", `Mark your task as done, or put it in review

Each of its checks must last have passed on the content as it is now. What has changed since the claim goes with it.
While context_snapshots is on, the message needs a line that starts with "Criteria:" and one with "Risk:".`,
		`sinaris task complete --verify -m "Criteria: go test ./... passes" -m "Risk: none known"`)
	cmd.SuggestFor = []string{"done", "finish", "close"}
	input := finishFlags(a, cmd)
	var request work.CompleteRequest
	app.CheckFlags(cmd, &request.Checks)
	cmd.Flags().BoolVar(&request.Verify, "verify", false, "run its checks first")
	cmd.Flags().StringVar(&input.Waive, "waive", "", "waive the checks that are not proved, for this `REASON`; only a maintainer may")
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (lifecycle.FinishResult, error) {
		request.FinishRequest = input.FinishRequest
		result, err := work.Complete(ctx, a.Env, ref, request)
		return result, app.ShowFailed(err, render.Proofs)
	}, func(p *terminal.Printer, result lifecycle.FinishResult) {
		render.TaskFinished("Completed")(p, result)
		if result.Task.Status == task.Done && work.HasWorktree(cmd.Context(), a.Env, result.Task) {
			render.Next(p, "commit in its worktree, then run `sinaris task land "+result.Task.ID.String()+"`")
		}
	})
}

func taskFail(a *app.App) *cobra.Command {
	cmd := app.Command("fail [TASK]", `Mark your task as failed

It stays so, and holds up what depends on it, until someone reopens it. The message is as for complete.`,
		`sinaris task fail T-12 -m "Criteria: the upload test still fails" -m "Risk: the API may have changed"`)
	input := finishFlags(a, cmd)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (lifecycle.FinishResult, error) {
		return work.MarkFailed(ctx, a.Env, ref, input.FinishRequest)
	}, render.TaskFinished("Failed"))
}
