package pipelinecmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/verification"
)

func pipelineStatusOf(p *terminal.Printer, status record.Status) terminal.Styled {
	tones := map[record.Status]terminal.Tone{
		record.Running: terminal.Working, record.AwaitingApproval: terminal.Working, record.Ready: terminal.Ready, record.Approved: terminal.Ready,
		record.Completed: terminal.Good, record.Applied: terminal.Good, record.Failed: terminal.Bad, record.Rejected: terminal.Bad,
	}
	return p.In(tones[status], status.Words())
}

func showRunStart(p *terminal.Printer, run record.Run) {
	p.Line("%s  %s  %s", p.In(terminal.Strong, run.ID), run.Pipeline, run.Headline())
}

// showProgress prints a line for each step that has started or ended.
func showProgress(p *terminal.Printer, steps []record.Step) {
	for _, step := range steps {
		if step.Status != record.StepPending {
			p.Line("  %s", stepLine(p, step))
		}
	}
}

func stepLine(p *terminal.Printer, step record.Step) terminal.Styled {
	word := string(step.Status)
	tone := map[record.StepStatus]terminal.Tone{record.StepRunning: terminal.Working, record.StepDone: terminal.Good, record.StepFailed: terminal.Bad}[step.Status]
	if step.HasObjection() {
		word, tone = "objects", terminal.Bad
	}
	var facts []string
	if step.Status == record.StepDone || step.Status == record.StepFailed {
		facts = append(facts, step.Took().String())
	}
	if step.Provider != "" && step.Status != record.StepRunning {
		facts = append(facts, step.Provider+" "+step.Model, domain.Counted(step.Usage.Tokens(), "token"))
	}
	if step.Failure != "" {
		facts = append(facts, domain.OneLine(step.Failure))
	}
	return p.Join(p.In(tone, fmt.Sprintf("%-7s", word)), p.In(terminal.Strong, step.Key), p.In(terminal.Faint, strings.Join(facts, ", ")))
}

func showOutput(p *terminal.Printer, o record.Output) {
	const indent = "    "
	p.Block(indent, strings.TrimSpace(o.Summary))
	for i, step := range o.Steps {
		p.Line("%s%s. %s  %s", indent, i+1, step.Title, p.In(terminal.Faint, strings.Join(step.Paths, ", ")))
		p.Line("%s   %s", indent, p.In(terminal.Faint, domain.OneLine(step.Criterion)))
	}
	for _, finding := range o.Findings {
		tone := map[string]terminal.Tone{"blocker": terminal.Bad, "warning": terminal.Working}[finding.Severity]
		p.Line("%s%s %s  %s", indent, p.In(tone, finding.Severity+":"), domain.OneLine(finding.Message), p.In(terminal.Faint, finding.Place()))
	}
	for _, run := range o.Checks {
		render.Proof(p, indent, proof.Proof{Run: run})
	}
	if o.Confidence != nil {
		verdict := strings.ReplaceAll(string(o.Verdict), "_", " ")
		p.Line("%s%s", indent, p.In(terminal.Faint, strings.TrimPrefix(fmt.Sprintf("%s, confidence %.2f", verdict, *o.Confidence), ", ")))
	}
}

func showPipelineRun(p *terminal.Printer, result pipeline.Result) {
	run := result.Run
	p.Line("")
	// A planner's recruits are added last, and are shown where they ran.
	for _, step := range slices.SortedStableFunc(slices.Values(run.Steps), record.ByStart) {
		p.Line("%s", stepLine(p, step))
		if step.Output != nil {
			showOutput(p, *step.Output)
		}
	}
	p.Line("")
	if run.Patch != nil {
		render.Diff(p, "", run.Diff)
		p.Line("")
		p.Line("Risk: %s", p.In(terminal.Strong, fmt.Sprintf("%s, %d of 100", run.Risk.Level(), run.Risk.Score)))
		for _, reason := range run.Risk.Reasons {
			p.Line("  +%s  %s", reason.Points, reason.Message)
		}
	}
	spent := fmt.Sprintf("%d tokens in, %d out", run.Usage.InputTokens, run.Usage.OutputTokens)
	if run.Usage.CostUSD > 0 {
		spent += fmt.Sprintf(", $%.4f", run.Usage.CostUSD)
	}
	p.Line("%s", p.In(terminal.Faint, spent))
	showRunStatus(p, result.Result)
	if result.Design != nil {
		p.Line("Wrote %s", p.In(terminal.Strong, result.Design.Path))
		render.Next(p, "read it, then run `"+result.Design.Next+"`")
	}
}

func showRunStatus(p *terminal.Printer, result record.Result) {
	run := result.Run
	p.Line("%s is %s: %s", p.In(terminal.Strong, run.ID), pipelineStatusOf(p, run.Status), run.Headline())
	if run.Failure != "" {
		p.Block("  ", run.Failure)
	}
	for _, step := range run.Steps {
		if run.Status == record.Completed && step.HasObjection() {
			render.Warnings(p, "the "+step.Specialist+" objects")
		}
	}
	if run.Approval != nil && len(run.Approval.Votes) > 0 && run.Status != record.Approved {
		render.Standing(p, *run.Approval)
	}
	if next := run.Next(); next != "" {
		render.Next(p, next)
	}
}

func showApplied(p *terminal.Printer, result pipeline.ApplyResult) {
	p.Line("Applied %s  %s", p.In(terminal.Strong, result.Run.ID), p.In(terminal.Faint, "checkpoint "+result.Checkpoint))
	p.Table(nil, domain.Map(result.Run.Patch.Files, func(file record.PatchFile) terminal.Row {
		return terminal.Row{"", file.Action, file.Path, p.In(terminal.Faint, fmt.Sprintf("+%d -%d", file.Added, file.Removed))}
	}))
	if len(result.Proofs) > 0 {
		render.Proofs(p, verification.ProofResult{Proofs: result.Proofs})
	}
	for _, fact := range [][2]string{{"Switched to", result.Branch}, {"Committed", result.Commit}, {"Opened", result.PullRequest}} {
		if fact[1] != "" {
			p.Line("%s %s", fact[0], p.In(terminal.Strong, fact[1]))
		}
	}
	if result.Task != nil {
		render.TaskFinished("Completed")(p, result.Finished)
	}
}
