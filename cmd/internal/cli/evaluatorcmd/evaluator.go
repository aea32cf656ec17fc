// Package evaluatorcmd is the commands on journeys, their runs and the delivery gate.
package evaluatorcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Evaluator returns `sinaris evaluator`.
func Evaluator(a *app.App) *cobra.Command {
	return app.Group("evaluator", "Run journeys, and ask whether the product can ship",
		`sinaris evaluator journey save .sinaris/journeys/count-a-file.md
sinaris evaluator run --all
sinaris evaluator gate`,
		journeyCommand(a), evaluatorRun(a), evaluatorStart(a), evaluatorRecord(a), evaluatorAttach(a), evaluatorFinish(a), evaluatorCancel(a),
		evaluatorRuns(a), evaluatorShow(a), evaluatorEvidence(a), evaluatorOpenTasks(a), evaluatorApprove(a), evaluatorReject(a),
		evaluatorWaive(a), evaluatorGate(a), evaluatorReport(a))
}

func evaluatorRuns(a *app.App) *cobra.Command {
	var request evaluator.RunsRequest
	cmd := app.Command("runs", "List runs, newest first", "sinaris evaluator runs\nsinaris evaluator runs --journey J-1")
	cmd.Flags().StringVar(&request.Journey, "journey", "", "only those of this `JOURNEY`")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[evaluator.RunSummary], error) {
		return ops.EvaluatorRuns.Call(ctx, a.Hub, request)
	}, render.List("There are no runs. Make some with `sinaris evaluator run --all`.", []string{"ID", "JOURNEY", "STATUS", "STARTED", "BY", "ON"}, runRow))
}

func evaluatorShow(a *app.App) *cobra.Command {
	cmd := app.Command("show RUN", "Show a run, with each checkpoint's verdict and evidence", "sinaris evaluator show R-3")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return ops.EvaluatorShow.Call(ctx, a.Hub, args[0])
	}, showRunResult)
}

func evaluatorOpenTasks(a *app.App) *cobra.Command {
	cmd := app.Command("open-tasks RUN", "Open a task for each failed checkpoint of a run, unless it has one", "sinaris evaluator open-tasks R-3")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.Repairs, error) {
		return ops.EvaluatorOpenTasks.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, repairs evaluator.Repairs) {
		showRun(p, repairs.Run)
		render.TaskIDs(p, "Opened", repairs.Opened)
	})
}

func evaluatorApprove(a *app.App) *cobra.Command {
	return reviewsRun(a, ops.EvaluatorApprove,
		app.Command("approve RUN", "Sign off the checkpoints of a run that wait for a person\n\nOnly a person may.",
			`sinaris evaluator approve R-3
sinaris evaluator approve R-3 --checkpoint 2 --message "Reads well on a phone"`))
}

func evaluatorReject(a *app.App) *cobra.Command {
	cmd := reviewsRun(a, ops.EvaluatorReject,
		app.Command("reject RUN", "Fail the checkpoints of a run that wait for a person\n\nOnly a person may.",
			`sinaris evaluator reject R-3 --message "The message does not name the file"`))
	app.Requires(cmd, "message")
	return cmd
}

func reviewsRun(a *app.App, review ops.ByIDBody[evaluator.ReviewRequest, evaluator.RunResult], cmd *cobra.Command) *cobra.Command {
	var request evaluator.ReviewRequest
	app.MessageFlag(cmd, &request.Message, "what you saw")
	cmd.Flags().IntSliceVar(&request.Checkpoints, "checkpoint", nil, "only the checkpoint with this `NUMBER`; repeatable")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return review.Call(ctx, a.Hub, args[0], request)
	}, showRunResult)
}

func runStatusOf(p *terminal.Printer, run evaluator.RunSummary) terminal.Styled {
	tone := map[evaluator.Status]terminal.Tone{
		evaluator.Passed: terminal.Good, evaluator.Failed: terminal.Bad, evaluator.Running: terminal.Working, evaluator.AwaitingReview: terminal.Working,
	}[run.Status]
	return p.In(tone, run.Words())
}

func runRow(p *terminal.Printer, run evaluator.RunSummary) terminal.Row {
	return terminal.Row{run.ID, run.Journey, runStatusOf(p, run), render.Time(run.StartedAt), run.Author, run.Where()}
}

func showRunResult(p *terminal.Printer, result evaluator.RunResult) {
	showRun(p, result.Run)
	if next := stepAfter(result.Run); next != "" {
		render.Next(p, next)
	}
}

func stepAfter(run evaluator.Run) string {
	for _, c := range run.Checkpoints {
		switch {
		case run.IsRunning() && c.IsOpen() && c.Judge == document.ByAgent:
			return fmt.Sprintf("sinaris evaluator record %s --checkpoint %d --verdict pass|fail --note TEXT", run.ID, c.Number)
		case run.Status == evaluator.Failed && c.NeedsRepair():
			return fmt.Sprintf("mend the product, or `sinaris evaluator open-tasks %s`", run.ID)
		}
	}
	switch {
	case run.IsRunning():
		return "sinaris evaluator finish " + run.ID.String()
	case run.Status == evaluator.AwaitingReview:
		return fmt.Sprintf("a person signs it off in the Hub, or with `sinaris evaluator approve %s`", run.ID)
	}
	return ""
}

func showRun(p *terminal.Printer, run evaluator.Run) {
	p.Line("%s of %s, %s: %s %s",
		p.In(terminal.Strong, run.ID), run.Journey, run.Title, runStatusOf(p, run.RunSummary), p.In(terminal.Faint, "on "+run.Where()))
	for _, c := range run.Checkpoints {
		showCheckpoint(p, c)
	}
}

func showCheckpoint(p *terminal.Printer, c evaluator.Checkpoint) {
	const indent = "     "
	p.Line("  %s %s", fmt.Sprintf("%d.", c.Number), domain.OneLine(c.Text))
	switch v := c.Verdict; {
	case v == nil:
		p.Line("%s%s  %s", indent, p.In(terminal.Working, "open"), p.In(terminal.Faint, "for "+c.Judge.Words()+" to judge"))
		if c.Doubt != nil {
			p.Line("%s%s %s", indent, p.In(terminal.Bad, "on this content it was "+c.Doubt.Account()+":"), domain.OneLine(c.Doubt.Note))
		}
	case v.Proof != nil:
		render.Proof(p, indent, proof.Proof{Run: *v.Proof})
	default:
		tone := terminal.Bad
		if v.Passed {
			tone = terminal.Good
		}
		p.Line("%s%s", indent, p.In(tone, c.Account()))
		if v.Note != "" {
			p.Block(indent+"  | ", v.Note)
		}
	}
	for _, file := range c.Evidence {
		p.Line("%s%s  %s", indent, file.Name, p.In(terminal.Faint, "sinaris evaluator evidence "+file.ID.String()))
	}
	if c.Repair != 0 {
		p.Line("%s%s is to mend it.", indent, c.Repair)
	}
}
