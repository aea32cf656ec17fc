package evaluatorcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/journeys"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/handlers/ops"
)

func evaluatorStart(a *app.App) *cobra.Command {
	cmd := app.Command("start JOURNEY", "Start a run in which you judge checkpoints; it runs the checks first", "sinaris evaluator start J-1")
	var checks work.CheckOptions
	app.CheckFlags(cmd, &checks)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return journeys.Start(ctx, a.Env, args[0], checks)
	}, showRunResult)
}

func evaluatorRecord(a *app.App) *cobra.Command {
	var input struct {
		Checkpoint int      `json:"checkpoint"`
		Verdict    string   `json:"verdict" enum:"pass,fail"`
		Note       string   `json:"note,omitempty"`
		Files      []string `json:"files,omitempty"`
	}
	cmd := app.Command("record RUN", `Judge a checkpoint that no check decides

A verdict needs evidence, and stands once it is given. Keep files in .sinaris/local, since a new file in the checkout changes its content.`,
		`sinaris evaluator record R-3 --checkpoint 2 --verdict pass --note "The page lists both" --file .sinaris/local/list.png`)
	checkpointFlag(cmd, &input.Checkpoint)
	app.ChoiceFlag(cmd, cmd.Flags(), &input.Verdict, "verdict", "", "whether it holds (required)", "pass", "fail")
	cmd.Flags().StringVar(&input.Note, "note", "", "what you did and saw, as Markdown")
	cmd.Flags().StringArrayVar(&input.Files, "file", nil, "attach this `FILE` as evidence; repeatable")
	a.TakesStdin(cmd, &input)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		if input.Verdict != "pass" && input.Verdict != "fail" {
			return evaluator.RunResult{}, app.Usage(cmd, "--verdict must be pass or fail")
		}
		verdict := journeys.Verdict{Checkpoint: input.Checkpoint, Passed: input.Verdict == "pass", Note: input.Note, Files: input.Files}
		return journeys.Record(ctx, a.Env, args[0], verdict)
	}, showRunResult)
}

func checkpointFlag(cmd *cobra.Command, target *int) {
	cmd.Flags().IntVar(target, "checkpoint", 0, "its `NUMBER`, from 1")
	app.Requires(cmd, "checkpoint")
}

func evaluatorAttach(a *app.App) *cobra.Command {
	var checkpoint int
	cmd := app.Command("attach RUN FILE...", `Add evidence to a checkpoint, such as a screenshot for the person who will judge it

Secrets are taken out of text.`,
		"sinaris evaluator attach R-3 .sinaris/local/phone.png --checkpoint 3")
	cmd.ValidArgsFunction = nil
	checkpointFlag(cmd, &checkpoint)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return journeys.Attach(ctx, a.Env, args[0], checkpoint, args[1:])
	}, showRunResult)
}

func evaluatorFinish(a *app.App) *cobra.Command {
	cmd := app.Command("finish RUN", "End a run\n\nWhat has no verdict then waits for a person. It exits with 1 if a checkpoint has failed.",
		"sinaris evaluator finish R-3")
	opensTasks := cmd.Flags().Bool("open-tasks", false, "open a task for each failed checkpoint, unless it has one")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		result, err := journeys.Finish(ctx, a.Env, args[0], *opensTasks)
		if err != nil {
			return result, err
		}
		if refusal := refusalOf([]evaluator.Run{result.Run}); refusal != nil {
			return result, work.Fail(refusal, result)
		}
		return result, nil
	}, func(p *terminal.Printer, result evaluator.RunResult) { showEnded(p, result.Run) })
}

func evaluatorCancel(a *app.App) *cobra.Command {
	cmd := app.Command("cancel RUN", "Give a run up\n\nOne with a failed checkpoint ends as failed.", "sinaris evaluator cancel R-3")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return ops.EvaluatorCancel.Call(ctx, a.Hub, args[0])
	}, showRunResult)
}

func evaluatorEvidence(a *app.App) *cobra.Command {
	cmd := app.Command("evidence ID", "Print a file of evidence, or save it", "sinaris evaluator evidence 0199c0de-0000-7000-8000-000000000000 --output page.png")
	output := cmd.Flags().StringP("output", "o", "", "write it to this `FILE`")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		evidence, err := ops.EvaluatorEvidence.Call(ctx, a.Hub, args[0])
		switch {
		case err != nil:
			return err
		case *output != "":
			err, evidence.Content = writeOutput(*output, evidence.Content), nil
		case evidence.File.MediaType != evaluator.TextType && !a.WantsJSON():
			err = app.Usage(cmd, "%s is not text: save it with --output FILE", evidence.File.Name)
		}
		if err != nil {
			return err
		}
		return app.Answer(a, evidence, func(p *terminal.Printer, evidence evaluator.Evidence) { showText(p, *output, string(evidence.Content)) })
	})
}
