package render

import (
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
)

// Verdict prints what a gate said of a document that passed.
func Verdict(p *terminal.Printer, verdict plan.Verdict) {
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

// Published prints one line about a document that was sent to be stored.
func Published(p *terminal.Printer, verb string, isChanged bool, id any, revision int32, title string) {
	if !isChanged {
		verb = "Unchanged:"
	}
	p.Line("%s %s, revision %s: %s", verb, p.In(terminal.Strong, id), revision, title)
}

// Document prints a revision of a document, or its diff, below its history.
func Document(p *terminal.Printer, doc plan.Document) {
	Heading(p, "History", len(doc.History))
	p.Table(nil, domain.Map(doc.History, func(revision plan.Revision) terminal.Row {
		return terminal.Row{fmt.Sprintf("  revision %d", revision.Number), revision.Author, p.In(terminal.Faint, Time(revision.CreatedAt))}
	}))
	if doc.Diff != "" {
		p.Line("")
		Diff(p, "", doc.Diff)
		return
	}
	for _, file := range doc.Files {
		Heading(p, fmt.Sprintf("%s, revision %d", file.Path, doc.Number), 1)
		p.Line("")
		p.Block("", strings.TrimRight(file.Content, "\n"))
	}
}

// Diff prints a unified diff.
func Diff(p *terminal.Printer, indent, diff string) {
	tones := map[byte]terminal.Tone{'+': terminal.Good, '-': terminal.Bad, '@': terminal.Faint}
	for line := range strings.Lines(diff) {
		p.Line("%s%s", indent, p.In(tones[line[0]], strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
}
