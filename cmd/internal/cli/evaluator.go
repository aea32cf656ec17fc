package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/proof"
)

func (a *app) evaluatorCommand() *cobra.Command {
	return group("evaluator", "Run journeys, and ask whether the product can ship",
		`sinaris evaluator journey save .sinaris/journeys/count-a-file.md
sinaris evaluator run --all
sinaris evaluator gate`,
		a.journeyCommand(), a.evaluatorRun(), a.evaluatorStart(), a.evaluatorRecord(), a.evaluatorAttach(), a.evaluatorFinish(), a.evaluatorCancel(),
		a.evaluatorRuns(), a.evaluatorShow(), a.evaluatorEvidence(), a.evaluatorOpenTasks(), a.evaluatorApprove(), a.evaluatorReject(),
		a.evaluatorWaive(), a.evaluatorGate(), a.evaluatorReport())
}

// callRun acts on a run.
func callRun(ctx context.Context, a *app, run, act string, body any) (evaluator.RunResult, error) {
	return call[evaluator.RunResult](ctx, a, client.Post("/evaluator/runs"+client.Segment(run)+"/"+act, body))
}

func (a *app) evaluatorRuns() *cobra.Command {
	var request evaluator.RunsRequest
	cmd := command("runs", "List runs, newest first", "sinaris evaluator runs\nsinaris evaluator runs --journey J-1")
	cmd.Flags().StringVar(&request.Journey, "journey", "", "only those of this `JOURNEY`")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[evaluator.RunSummary], error) {
		return call[domain.List[evaluator.RunSummary]](ctx, a, client.Get("/evaluator/runs", request))
	}, showList("There are no runs. Make some with `sinaris evaluator run --all`.", []string{"ID", "JOURNEY", "STATUS", "STARTED", "BY", "ON"}, runRow))
}

func (a *app) evaluatorShow() *cobra.Command {
	cmd := command("show RUN", "Show a run, with each checkpoint's verdict and evidence", "sinaris evaluator show R-3")
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return call[evaluator.RunResult](ctx, a, client.Get(under("/evaluator/runs")(args), nil))
	}, showRunResult)
}

func (a *app) evaluatorOpenTasks() *cobra.Command {
	cmd := command("open-tasks RUN", "Open a task for each failed checkpoint of a run, unless it has one", "sinaris evaluator open-tasks R-3")
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.Repairs, error) {
		return call[evaluator.Repairs](ctx, a, client.Post(under("/evaluator/runs")(args)+"/tasks", nil))
	}, func(p *terminal.Printer, repairs evaluator.Repairs) {
		showRun(p, repairs.Run)
		showTaskIDs(p, "Opened", repairs.Opened)
	})
}

func (a *app) evaluatorApprove() *cobra.Command {
	return a.reviewsRun("approve", command("approve RUN", "Sign off the checkpoints of a run that wait for a person\n\nOnly a person may.",
		`sinaris evaluator approve R-3
sinaris evaluator approve R-3 --checkpoint 2 --message "Reads well on a phone"`))
}

func (a *app) evaluatorReject() *cobra.Command {
	cmd := a.reviewsRun("reject", command("reject RUN", "Fail the checkpoints of a run that wait for a person\n\nOnly a person may.",
		`sinaris evaluator reject R-3 --message "The message does not name the file"`))
	requires(cmd, "message")
	return cmd
}

func (a *app) reviewsRun(act string, cmd *cobra.Command) *cobra.Command {
	var request evaluator.ReviewRequest
	messageFlag(cmd, &request.Message, "what you saw")
	cmd.Flags().IntSliceVar(&request.Checkpoints, "checkpoint", nil, "only the checkpoint with this `NUMBER`; repeatable")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return callRun(ctx, a, args[0], act, request)
	}, showRunResult)
}

func runStatusOf(p *terminal.Printer, run evaluator.RunSummary) terminal.Styled {
	tone := map[evaluator.Status]terminal.Tone{
		evaluator.Passed: terminal.Good, evaluator.Failed: terminal.Bad, evaluator.Running: terminal.Working, evaluator.AwaitingReview: terminal.Working,
	}[run.Status]
	return p.In(tone, run.Words())
}

func runRow(p *terminal.Printer, run evaluator.RunSummary) terminal.Row {
	return terminal.Row{run.ID, run.Journey, runStatusOf(p, run), localTime(run.StartedAt), run.Author, run.Where()}
}

func showRunResult(p *terminal.Printer, result evaluator.RunResult) {
	showRun(p, result.Run)
	if next := stepAfter(result.Run); next != "" {
		showNext(p, next)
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
		showProof(p, indent, proof.Proof{Run: *v.Proof})
	default:
		p.Line("%s%s", indent, p.In(map[bool]terminal.Tone{true: terminal.Good, false: terminal.Bad}[v.Passed], c.Account()))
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
