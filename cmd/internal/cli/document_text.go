package cli

import (
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
)

func showNext(p *terminal.Printer, step string) {
	p.Line("%s %s", p.In(terminal.Faint, "next:"), step)
}

func showVerdict(p *terminal.Printer, verdict plan.Verdict) {
	outlook := "It differs from what is published."
	switch tasks := verdict.Tasks; {
	case !verdict.Changed:
		outlook = "It is published as it is."
	case tasks != nil:
		outlook = fmt.Sprintf("Saving would create %s, update %d, cancel %d and flag %d.",
			domain.Counted(tasks.Created, "task"), tasks.Updated, tasks.Cancelled, tasks.Flagged)
	}
	p.Line("%s %s", p.In(terminal.Good, "Passed."), outlook)
}

// showPublished prints one line about a document that was sent to be stored.
func showPublished(p *terminal.Printer, verb string, isChanged bool, id any, revision int32, title string) {
	if !isChanged {
		verb = "Unchanged:"
	}
	p.Line("%s %s, revision %s: %s", verb, p.In(terminal.Strong, id), revision, title)
}

func showDocument(p *terminal.Printer, doc plan.Document) {
	heading(p, "History", len(doc.History))
	p.Table(nil, domain.Map(doc.History, func(revision plan.Revision) terminal.Row {
		return terminal.Row{fmt.Sprintf("  revision %d", revision.Number), revision.Author, p.In(terminal.Faint, localTime(revision.CreatedAt))}
	}))
	if doc.Diff != "" {
		p.Line("")
		showDiff(p, "", doc.Diff)
		return
	}
	for _, file := range doc.Files {
		heading(p, fmt.Sprintf("%s, revision %d", file.Path, doc.Number), 1)
		p.Line("")
		p.Block("", strings.TrimRight(file.Content, "\n"))
	}
}

func showDiff(p *terminal.Printer, indent, diff string) {
	tones := map[byte]terminal.Tone{'+': terminal.Good, '-': terminal.Bad, '@': terminal.Faint}
	for line := range strings.Lines(diff) {
		p.Line("%s%s", indent, p.In(tones[line[0]], strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
}

// showFindings starts each with file:line, which editors and terminals follow.
func showFindings(p *terminal.Printer, findings []domain.Finding) {
	for _, finding := range findings {
		p.Line("  %s: %s %s", p.In(terminal.Strong, fmt.Sprintf("%s:%d", finding.File, finding.Line)), finding.Message, p.In(terminal.Faint, "("+finding.Code+")"))
		p.Line("    %s %s", p.In(terminal.Faint, "fix:"), finding.Fix)
	}
}

// progressText says how far some tasks have come, and what the rest are doing.
func progressText(progress plan.Progress) string {
	if progress.Total == 0 {
		return "no tasks"
	}
	done := fmt.Sprintf("%d/%d done", progress.Done, progress.Total)
	return strings.Join(append([]string{done}, domain.Map(progress.Rest(), plan.Share.String)...), ", ")
}

// stageOf colours the status of a proposal, milestone or phase.
func stageOf[Status ~string](p *terminal.Printer, status Status) terminal.Styled {
	tone := map[string]terminal.Tone{
		string(plan.Designed): terminal.Working, string(plan.MilestoneActive): terminal.Working, string(plan.PhaseCurrent): terminal.Working,
		string(plan.Applied): terminal.Good, string(plan.PhaseEnded): terminal.Good,
		string(plan.Rejected): terminal.Faint,
	}[string(status)]
	return p.In(tone, status)
}

// showTaskIDs prints a line that names some tasks, if there are any.
func showTaskIDs(p *terminal.Printer, label string, ids []domain.TaskID) {
	if len(ids) > 0 {
		p.Line("%s: %s", label, domain.JoinIDs(ids, ", "))
	}
}
