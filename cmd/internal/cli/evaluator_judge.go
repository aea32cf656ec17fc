package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
)

func (a *app) evaluatorStart() *cobra.Command {
	cmd := command("start JOURNEY", "Start a run in which you judge checkpoints; it runs the checks first", "sinaris evaluator start J-1")
	runner := a.checkRunner(cmd)
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		journeys, err := a.journeysToRun(ctx, args, "")
		if err == nil {
			err = runner.mayWalk(ctx, journeys)
		}
		if err != nil {
			return evaluator.RunResult{}, err
		}
		return a.startRun(ctx, runner, journeys[0])
	}, showRunResult)
}

func (a *app) evaluatorRecord() *cobra.Command {
	var input struct {
		Checkpoint int      `json:"checkpoint"`
		Verdict    string   `json:"verdict" enum:"pass,fail"`
		Note       string   `json:"note,omitempty"`
		Files      []string `json:"files,omitempty"`
	}
	cmd := command("record RUN", `Judge a checkpoint that no check decides

A verdict needs evidence, and stands once it is given. Keep files in .sinaris/local, since a new file in the checkout changes its content.`,
		`sinaris evaluator record R-3 --checkpoint 2 --verdict pass --note "The page lists both" --file .sinaris/local/list.png`)
	checkpointFlag(cmd, &input.Checkpoint)
	choiceFlag(cmd, cmd.Flags(), &input.Verdict, "verdict", "", "whether it holds (required)", "pass", "fail")
	cmd.Flags().StringVar(&input.Note, "note", "", "what you did and saw, as Markdown")
	cmd.Flags().StringArrayVar(&input.Files, "file", nil, "attach this `FILE` as evidence; repeatable")
	a.takesStdin(cmd, &input)
	return runs(a, cmd, func(ctx context.Context, args []string) (result evaluator.RunResult, err error) {
		if input.Verdict != "pass" && input.Verdict != "fail" {
			return result, usage(cmd, "--verdict must be pass or fail")
		}
		content, err := a.content(ctx)
		if err != nil {
			return result, err
		}
		if _, err := a.attach(ctx, args[0], input.Checkpoint, input.Files); err != nil {
			return result, err
		}
		request := evaluator.RecordRequest{Checkpoint: input.Checkpoint, Passed: input.Verdict == "pass", Fingerprint: content.Fingerprint}
		if request.Note, err = secrets.Redact(input.Note, os.Environ()); err != nil {
			return result, err
		}
		return callRun(ctx, a, args[0], "record", request)
	}, showRunResult)
}

func checkpointFlag(cmd *cobra.Command, target *int) {
	cmd.Flags().IntVar(target, "checkpoint", 0, "its `NUMBER`, from 1")
	requires(cmd, "checkpoint")
}

func (a *app) evaluatorAttach() *cobra.Command {
	var checkpoint int
	cmd := command("attach RUN FILE...", "Add evidence to a checkpoint, such as a screenshot for the person who will judge it\n\nSecrets are taken out of text.",
		"sinaris evaluator attach R-3 .sinaris/local/phone.png --checkpoint 3")
	cmd.ValidArgsFunction = nil
	checkpointFlag(cmd, &checkpoint)
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return a.attach(ctx, args[0], checkpoint, args[1:])
	}, showRunResult)
}

func (a *app) attach(ctx context.Context, run string, checkpoint int, files []string) (result evaluator.RunResult, err error) {
	for _, file := range files {
		request := evaluator.AttachRequest{Checkpoint: checkpoint, Name: filepath.Base(file)}
		if request.Content, err = readEvidence(file); err != nil {
			return result, err
		}
		if result, err = callRun(ctx, a, run, "evidence", request); err != nil {
			return result, err
		}
	}
	return result, nil
}

func readEvidence(name string) (content []byte, err error) {
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		content, err = io.ReadAll(io.LimitReader(file, domain.MaxEvidenceBytes+1))
	}
	switch {
	case err != nil:
		return nil, domain.Errorf(domain.Invalid, "the evidence cannot be read: %s", err).Next("name a file")
	case len(content) > domain.MaxEvidenceBytes:
		return nil, evaluator.TooLarge(name)
	case evaluator.MediaTypeOf(content) != evaluator.TextType:
		return content, nil
	}
	text, err := secrets.Redact(string(content), os.Environ())
	return []byte(text), err
}

func (a *app) evaluatorFinish() *cobra.Command {
	cmd := command("finish RUN", "End a run\n\nWhat has no verdict then waits for a person. It exits with 1 if a checkpoint has failed.",
		"sinaris evaluator finish R-3")
	opensTasks := cmd.Flags().Bool("open-tasks", false, "open a task for each failed checkpoint, unless it has one")
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		result, err := callRun(ctx, a, args[0], "finish", nil)
		if err != nil {
			return result, err
		}
		if *opensTasks && result.Run.Status == evaluator.Failed {
			result.Run = a.withRepairs(ctx, result.Run)
		}
		return result, failedRuns([]evaluator.Run{result.Run}, result, func(p *terminal.Printer) { showRun(p, result.Run) })
	}, showRunResult)
}

func (a *app) evaluatorCancel() *cobra.Command {
	cmd := command("cancel RUN", "Give a run up\n\nOne with a failed checkpoint ends as failed.", "sinaris evaluator cancel R-3")
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.RunResult, error) {
		return callRun(ctx, a, args[0], "cancel", nil)
	}, showRunResult)
}

func (a *app) evaluatorEvidence() *cobra.Command {
	cmd := command("evidence ID", "Print a file of evidence, or save it", "sinaris evaluator evidence 0199c0de-0000-7000-8000-000000000000 --output page.png")
	output := cmd.Flags().StringP("output", "o", "", "write it to this `FILE`")
	return a.acts(cmd, func(ctx context.Context, args []string) error {
		evidence, err := call[evaluator.Evidence](ctx, a, client.Get(under("/evaluator/evidence")(args), nil))
		switch {
		case err != nil:
			return err
		case *output != "":
			err, evidence.Content = writeOutput(*output, evidence.Content), nil
		case evidence.File.MediaType != evaluator.TextType && !a.wantsJSON():
			err = usage(cmd, "%s is not text: save it with --output FILE", evidence.File.Name)
		}
		if err != nil {
			return err
		}
		return answer(a, evidence, func(p *terminal.Printer, evidence evaluator.Evidence) { showText(p, *output, string(evidence.Content)) })
	})
}
