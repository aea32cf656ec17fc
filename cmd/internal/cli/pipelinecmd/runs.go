package pipelinecmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/handlers/ops"
)

func pipelineRuns(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("runs", "List runs, newest first", "sinaris pipeline runs")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[record.Summary], error) {
		a.WarnOf("a command was cut off", pipeline.CheckNotCutOff(a.Env))
		return ops.PipelineRuns.Call(ctx, a.Hub, page)
	}, render.List("There are no runs. Start one with `sinaris implement GOAL`.", []string{"ID", "PIPELINE", "STATUS", "TASK", "GOAL"},
		func(p *terminal.Printer, run record.Summary) terminal.Row {
			return terminal.Row{run.ID, run.Pipeline, pipelineStatusOf(p, run.Status), render.OrDash(run.Task), run.Headline()}
		}))
}

func pipelineShow(a *app.App) *cobra.Command {
	cmd := app.Command("show RUN", `Show a run: each step's output, the diff and its risk

Where the run was started, a person's terminal gets the diff with nothing taken out as a secret.`, "sinaris pipeline show RUN-1")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (pipeline.Result, error) {
		run, err := pipeline.Fetch(ctx, a.Hub, args[0])
		if err == nil && !a.WantsJSON() && !a.Hub.IsAgent {
			run.Diff = pipeline.WholeDiff(ctx, a.Env, run)
		}
		return pipeline.Result{Result: record.Result{Run: run}}, err
	}, showPipelineRun)
}

func pipelineCancel(a *app.App) *cobra.Command {
	cmd := app.Command("cancel RUN", "Stop a run, wherever it is running. It can be resumed", "sinaris pipeline cancel RUN-1")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (record.Result, error) {
		return ops.PipelineCancel.Call(ctx, a.Hub, args[0])
	}, showRunStatus)
}

func pipelineApprove(a *app.App) *cobra.Command {
	var request approval.VoteRequest
	cmd := app.Command("approve RUN", "Approve a run's patch, which never changes afterwards\n\nOnly a person may.", "sinaris pipeline approve RUN-1")
	app.MessageFlag(cmd, &request.Message, "your comments")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (record.Result, error) {
		return ops.PipelineApprove.Call(ctx, a.Hub, args[0], request)
	}, showRunStatus)
}

func pipelineReject(a *app.App) *cobra.Command {
	var request approval.VoteRequest
	cmd := app.Command("reject RUN", "Keep a run's patch from being applied\n\nOnly a person may.", `sinaris pipeline reject RUN-1 -m "It drops the cache"`)
	app.MessageFlag(cmd, &request.Message, "why")
	app.Requires(cmd, "message")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (record.Result, error) {
		return pipeline.Reject(ctx, a.Env, args[0], request)
	}, showRunStatus)
}
