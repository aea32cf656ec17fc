package render

import (
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/proof"
)

// disputedOutput is how many bytes of a disputed check's output are printed. JSON has the rest.
const disputedOutput = 1_000

// Dispute prints the check that a decision is about, the end of its last output, and what is proposed instead.
func Dispute(p *terminal.Printer, indent string, d decision.Decision) {
	if last := d.Dispute.LastRun; last == nil {
		p.Line("%s%s  %s", indent, p.In(terminal.Faint, "not run"), d.Dispute.Check)
	} else {
		run := *last
		run.Output = domain.Tail(run.Output, disputedOutput)
		Proof(p, indent, proof.Proof{Run: run})
	}
	if d.Dispute.Instead != "" {
		p.Line("%s%s %s", indent, p.In(terminal.Faint, "proposed instead:"), d.Dispute.Instead)
	}
	if d.Status == decision.Open {
		p.Line("%s%s", indent, p.In(terminal.Faint, "The verdict can be "+d.Dispute.Choices()+"."))
	}
}
