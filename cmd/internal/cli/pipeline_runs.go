package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

func (a *app) pipelineRuns() *cobra.Command {
	var page domain.Page
	cmd := command("runs", "List runs, newest first", "sinaris pipeline runs")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[record.Summary], error) {
		a.warnOf("a command was cut off", a.checkNoPatchIsCutOff())
		return call[domain.List[record.Summary]](ctx, a, client.Get("/pipeline-runs", page))
	}, showList("There are no runs. Start one with `sinaris implement GOAL`.", []string{"ID", "PIPELINE", "STATUS", "TASK", "GOAL"},
		func(p *terminal.Printer, run record.Summary) terminal.Row {
			return terminal.Row{run.ID, run.Pipeline, pipelineStatusOf(p, run.Status), orDash(run.Task), run.Headline()}
		}))
}

func (a *app) pipelineShow() *cobra.Command {
	cmd := command("show RUN", `Show a run: each step's output, the diff and its risk

Where the run was started, a person's terminal gets the diff with nothing taken out as a secret.`, "sinaris pipeline show RUN-1")
	return runs(a, cmd, func(ctx context.Context, args []string) (runResult, error) {
		run, err := a.fetchRun(ctx, args[0])
		if err == nil && run.Patch != nil && !a.wantsJSON() && !a.isAgent() {
			if local, err := a.patchOf(ctx, run); err == nil {
				run.Diff = local.patch.Diff()
			}
		}
		return runResult{Result: record.Result{Run: run}}, err
	}, showPipelineRun)
}

func (a *app) pipelineCancel() *cobra.Command {
	cmd := command("cancel RUN", "Stop a run, wherever it is running. It can be resumed", "sinaris pipeline cancel RUN-1")
	return runs(a, cmd, func(ctx context.Context, args []string) (record.Result, error) {
		return call[record.Result](ctx, a, client.Post(under("/pipeline-runs")(args)+"/cancel", nil))
	}, showRunStatus)
}

func (a *app) pipelineApprove() *cobra.Command {
	var request approval.VoteRequest
	cmd := command("approve RUN", "Approve a run's patch, which never changes afterwards\n\nOnly a person may.", "sinaris pipeline approve RUN-1")
	messageFlag(cmd, &request.Message, "your comments")
	return runs(a, cmd, func(ctx context.Context, args []string) (record.Result, error) {
		return call[record.Result](ctx, a, client.Post(under("/pipeline-runs")(args)+"/approve", request))
	}, showRunStatus)
}

func (a *app) pipelineReject() *cobra.Command {
	var request approval.VoteRequest
	cmd := command("reject RUN", "Keep a run's patch from being applied\n\nOnly a person may.", `sinaris pipeline reject RUN-1 -m "It drops the cache"`)
	messageFlag(cmd, &request.Message, "why")
	requires(cmd, "message")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (record.Result, error) {
		result, err := call[record.Result](ctx, a, client.Post(under("/pipeline-runs")(args)+"/reject", request))
		if err == nil {
			// If the run is someone else's, its lease lapses instead.
			a.as(result.Run.Session).giveBack(ctx, taskOf(result.Run), "The patch of "+result.Run.ID.String()+" was rejected: "+request.Message)
		}
		return result, err
	}, showRunStatus)
}
