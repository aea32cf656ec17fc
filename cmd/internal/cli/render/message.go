package render

import (
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

// Refusal prints an error: its cause, the details that a person acts on, and its next step.
func Refusal(p *terminal.Printer, refusal *domain.Error) {
	first, rest, hasMore := strings.Cut(refusal.Message, "\n")
	p.Line("%s %s %s", p.In(terminal.Bad, "error:"), first, p.In(terminal.Faint, "("+refusal.Code+")"))
	if hasMore {
		p.Block("  ", rest)
	}
	showFindings(p, refusal.Details.Findings)
	showObjections(p, refusal.Details.Reasons)
	Diff(p, "  ", refusal.Details.Diff)
	if refusal.Hint != "" {
		p.Line("%s %s", p.In(terminal.Faint, " next:"), refusal.Hint)
	}
}

// Warnings prints a line for each.
func Warnings(p *terminal.Printer, warnings ...string) {
	for _, warning := range warnings {
		p.Line("%s %s", p.In(terminal.Working, "warning:"), warning)
	}
}

// Next prints the step to take next.
func Next(p *terminal.Printer, step string) {
	p.Line("%s %s", p.In(terminal.Faint, "next:"), step)
}

// showFindings starts each with file:line, which editors and terminals follow.
func showFindings(p *terminal.Printer, findings []domain.Finding) {
	for _, finding := range findings {
		p.Line("  %s: %s %s", p.In(terminal.Strong, fmt.Sprintf("%s:%d", finding.File, finding.Line)), finding.Message, p.In(terminal.Faint, "("+finding.Code+")"))
		p.Line("    %s %s", p.In(terminal.Faint, "fix:"), finding.Fix)
	}
}

func showObjections(p *terminal.Printer, objections []domain.Objection) {
	for _, objection := range objections {
		p.Line("  - %s %s", objection.Message, p.In(terminal.Faint, "("+objection.Code+")"))
		p.Line("    %s %s", p.In(terminal.Faint, "fix:"), objection.Hint)
	}
}

// OrProblem shows what is wrong with a listed thing in place of its description, if anything is.
func OrProblem(p *terminal.Printer, description, problem string) terminal.Styled {
	if problem != "" {
		return p.In(terminal.Bad, problem)
	}
	return p.In(terminal.Plain, description)
}
