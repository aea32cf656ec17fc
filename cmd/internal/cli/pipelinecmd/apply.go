package pipelinecmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/approval"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/handlers/ops"
)

func pipelineApply(a *app.App) *cobra.Command {
	cmd := app.Command("apply RUN", `Put a run's patch into the checkout, all or nothing

It refuses a patch that awaits approval, and files that have changed since it was written.
If the run has a task, that is then verified and completed. After a kill, run it again.`,
		"sinaris pipeline apply RUN-1\nsinaris pipeline apply RUN-1 --branch json-output --commit\nsinaris pipeline apply RUN-1 --pr")
	var options pipeline.ApplyOptions
	app.CheckFlags(cmd, &options.Checks)
	cmd.Flags().StringVar(&options.Ship.Branch, "branch", "", "switch to a new branch with this `NAME`")
	cmd.Flags().BoolVar(&options.Ship.Commit, "commit", false, "commit the patch's files, and no others")
	app.MessageFlag(cmd, &options.Ship.Message, "that commit's message, by default the goal")
	cmd.Flags().BoolVar(&options.Ship.PullRequest, "pr", false, "commit on a new branch, push it, and open a pull request with gh")
	cmd.Flags().BoolVar(&options.LeaveTaskOpen, "no-complete", false, "give the run's task back, and do not complete it")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (pipeline.ApplyResult, error) {
		return pipeline.Apply(ctx, a.Env, args[0], options)
	}, showApplied)
}

// offerToApply is for a person who has just been shown the diff.
func offerToApply(ctx context.Context, a *app.App, ended pipeline.Result) error {
	run := ended.Run
	if run.Patch == nil || run.Patch.Secrets || !a.Confirm("Approve this patch, and apply it?") {
		return nil
	}
	approved, err := ops.PipelineApprove.Call(ctx, a.Hub, run.ID.String(), approval.VoteRequest{})
	if err != nil {
		return err
	}
	if approved.Run.Status != record.Approved {
		return app.Answer(a, approved, showRunStatus)
	}
	result, err := pipeline.Apply(ctx, a.Env, run.ID.String(), pipeline.ApplyOptions{Checks: work.CheckOptions{Limit: ended.CheckTime}})
	if err != nil {
		return app.ShowFailed(err, showApplied)
	}
	return app.Answer(a, result, showApplied)
}
