package render

import (
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/proof"
)

// Doubts prints two lines for each: what was found, and then what would lift it. They line up with those of [Proof].
func Doubts(p *terminal.Printer, indent string, doubts proof.Doubts) {
	doubtsOf(p, indent, doubts, true)
}

// doubtsOf calls a doubt weak that would hold a task, if that is past being held.
func doubtsOf(p *terminal.Printer, indent string, doubts proof.Doubts, mayHold bool) {
	for _, doubt := range doubts {
		label := p.In(terminal.Working, "note")
		switch {
		case doubt.Code.Holds() && mayHold:
			label = p.In(terminal.Bad, "held")
		case doubt.Code.Weakens():
			label = p.In(terminal.Working, "weak")
		}
		p.Line("%s%s    %s", indent, label, doubt.Message)
		if doubt.Hint != "" {
			p.Line("%s        %s", indent, p.In(terminal.Faint, doubt.Hint))
		}
	}
}

// DoubtsWithTests is [Doubts] for a reviewer: each is followed by the tests that it is about.
func DoubtsWithTests(p *terminal.Printer, indent string, doubts proof.Doubts) {
	for _, doubt := range doubts {
		Doubts(p, indent, proof.Doubts{doubt})
		for _, test := range doubt.MoreTests() {
			p.Line("%s        - %s", indent, test)
		}
	}
}
