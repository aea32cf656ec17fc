package pipeline

import (
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

const (
	// mostReportedBytes is shared by the reports of all earlier steps.
	mostReportedBytes = 64 << 10
	mostDiffBytes     = 64 << 10
)

// assignment is all that a step is told before it uses a tool.
func (w Worker) assignment(step record.Step, graph []record.Step, p patch.Patch) string {
	sections := []string{"## Goal\n\n" + w.Goal}
	if step.Instructions != "" {
		sections = append(sections, "## Your part\n\n"+step.Instructions)
	}
	if w.Setup.Background != "" {
		sections = append(sections, "## Background\n\n"+markdown.Fenced(w.Setup.Background))
	}
	earlier := reportersTo(step, graph)
	for _, other := range earlier {
		sections = append(sections, "## Report of "+other.Key+"\n\n"+markdown.Fenced(cut(reportOf(*other.Output), mostReportedBytes/len(earlier))))
	}
	if len(p) > 0 {
		sections = append(sections, "## The patch so far\n\nYour tools show the files with it in.\n\n"+markdown.Fenced(cut(p.Diff(), mostDiffBytes)))
	}
	if step.Edits {
		sections = append(sections, fmt.Sprintf("## Round %d of at most %d\n\nMake the change with your tools, and mend whatever a report objects to.",
			step.Round, max(w.Setup.Limits.Rounds, step.Round)))
	}
	if step.Edits && len(w.Checks) > 0 {
		sections = append(sections, "These will then be run on it:\n\n"+markdown.Fenced(strings.Join(w.Checks, "\n")))
	}
	return strings.ToValidUTF8(strings.Join(sections, "\n\n"), "?")
}

// reportersTo returns the steps that lead to one and have an output, less those of rounds before the last.
func reportersTo(step record.Step, graph []record.Step) (earlier []record.Step) {
	ancestors := ancestorsOf(graph, step)
	for _, other := range graph {
		if ancestors[other.Key] && other.Output != nil && (other.Round == 0 || other.Round >= step.Round-1) {
			earlier = append(earlier, other)
		}
	}
	return earlier
}

func reportOf(o record.Output) string {
	var text strings.Builder
	if o.Verdict != "" {
		fmt.Fprintf(&text, "Verdict: %s\n", o.Verdict)
	}
	for _, finding := range o.Findings {
		fmt.Fprintf(&text, "- %s: %s %s\n", finding.Severity, finding.Message, finding.Place())
	}
	fmt.Fprintln(&text, o.Summary)
	for _, step := range o.Steps {
		fmt.Fprintf(&text, "- Step %s: %s. %s\n  Paths: %s\n  Criterion: %s\n", step.Key, step.Title, step.Detail, strings.Join(step.Paths, ", "), step.Criterion)
	}
	for _, run := range o.Checks {
		if !run.HasPassed() {
			fmt.Fprintf(&text, "\nFAILED (%s): %s\n%s\n", run.Outcome(), run.Command, run.Output)
		}
	}
	return text.String()
}

func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	// Half a secret would not be known for one.
	head := domain.Head(text, size)
	return head[:strings.LastIndexAny(head, " \n")+1] + "\n[cut here]"
}
