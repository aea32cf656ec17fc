package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
)

func laneOf(p *terminal.Printer, t task.Summary) terminal.Styled {
	tone := map[task.Lane]terminal.Tone{
		task.ReadyLane:             terminal.Ready,
		task.Lane(task.InProgress): terminal.Working,
		task.Lane(task.Done):       terminal.Good,
		task.Lane(task.Failed):     terminal.Bad,
		task.Lane(task.Deferred):   terminal.Faint,
		task.Lane(task.Cancelled):  terminal.Faint,
	}[t.Lane()]
	switch {
	case t.Proof != "":
		return p.In(cmp.Or(map[task.Assurance]terminal.Tone{task.Broken: terminal.Bad}[t.Proof], tone), string(t.Status)+", "+string(t.Proof))
	case t.ReservedFor != "" && !t.Blocked:
		return p.In(terminal.Working, "reserved for "+t.ReservedFor)
	default:
		return p.In(tone, t.Lane())
	}
}

// titleOf returns a task's title, with a mark if it is flagged.
func titleOf(t task.Summary) string {
	if t.Flagged {
		return "[design changed] " + t.Title
	}
	return t.Title
}

// showChanged prints one line about a task that a command has changed.
func showChanged(verb string) func(*terminal.Printer, task.Result) {
	return func(p *terminal.Printer, result task.Result) {
		t := result.Task
		p.Line("%s %s (%s): %s", verb, p.In(terminal.Strong, t.ID), laneOf(p, t.Summary), t.Title)
	}
}

func showTask(p *terminal.Printer, result task.Result) {
	t := result.Task
	p.Line("%s  %s", p.In(terminal.Strong, t.ID), p.In(terminal.Strong, titleOf(t.Summary)))
	rows := []terminal.Row{field(p, "state", laneOf(p, t.Summary)), field(p, "priority", t.Priority)}
	optional := func(name string, isSet bool, value any) {
		if isSet {
			rows = append(rows, field(p, name, value))
		}
	}
	optional("owner", t.OwnerAlias != nil, orDash(t.OwnerAlias))
	optional("lease ends", t.LeaseExpiresAt != nil, localTime(domain.ValueOr(t.LeaseExpiresAt, t.UpdatedAt)))
	optional("reviewer", t.Status == task.InReview && t.ReservedFor != "", t.ReservedFor)
	optional("phase", t.Phase != nil, orDash(t.Phase))
	optional("key", t.Key != "", t.Key)
	optional("parent", t.Parent != nil, orDash(t.Parent))
	optional("depends on", len(t.DependsOn) > 0, domain.JoinIDs(t.DependsOn, ", "))
	optional("labels", len(t.Labels) > 0, strings.Join(t.Labels, ", "))
	optional("paths", len(t.Paths) > 0, strings.Join(t.Paths, " "))
	optional("external id", t.ExternalID != nil, orDash(t.ExternalID))
	p.Table(nil, append(rows, field(p, "revision", t.Revision)))

	if t.Body != "" {
		p.Line("")
		p.Block("", t.Body)
	}
	heading(p, "Criteria", len(t.Criteria))
	for _, criterion := range t.Criteria {
		p.Block("  ", "- "+strings.ReplaceAll(criterion.Text, "\n", "\n  "))
		if criterion.Check != "" {
			p.Block("    $ ", criterion.Check)
		}
	}
}

func showDetail(p *terminal.Printer, detail task.Detail) {
	showTask(p, task.Result{Task: detail.Task})
	if detail.DesignChange != "" {
		heading(p, "Its design changed after it was claimed, which its owner must acknowledge; or a person, once it is done", 1)
		showDiff(p, "  ", detail.DesignChange)
		showNext(p, fmt.Sprintf("sinaris task acknowledge %s --revision %d", detail.Task.ID, detail.Task.Revision))
	}
	ran := slices.DeleteFunc(detail.Checks, func(check proof.Check) bool { return check.Proof == nil })
	heading(p, "Proofs", len(ran))
	for _, check := range ran {
		showProof(p, "  ", *check.Proof)
	}
	if detail.Approval != nil {
		showStanding(p, *detail.Approval)
	}
	showSection(p, "Decisions", detail.Decisions, decisionRow)
	showRelatives(p, "Depends on", detail.Dependencies)
	showRelatives(p, "Blocks", detail.Dependants)
	showRelatives(p, "Children", detail.Children)
	heading(p, "Attempts", len(detail.Attempts))
	for _, attempt := range detail.Attempts {
		showAttempt(p, attempt)
	}
	heading(p, "Notes", len(detail.Notes))
	showNotes(p, "  ", detail.Notes)
}

func showAttempt(p *terminal.Printer, attempt task.Attempt) {
	const indent = "     "
	said := func(lead, text string) {
		if text != "" {
			p.Block(indent, lead+text)
		}
	}
	p.Line("  %s. %s, %s  %s", attempt.Number, attempt.Alias, cmp.Or(attempt.Outcome, "running"), p.In(terminal.Faint, localTime(attempt.StartedAt)))
	if c := attempt.Checkpoint; c != nil {
		said("Checkpoint: ", c.Message)
		said("Next: ", c.Next)
		said("", c.String())
	}
	said("", attempt.Message)
	if attempt.Change != nil {
		showChange(p, indent, *attempt.Change)
	}
	if review := attempt.Review; review != nil {
		said("", strings.TrimSuffix(review.Reviewer+" "+review.Verb()+": "+review.Message, ": "))
	}
}

// heading starts a section, unless that has no items.
func heading(p *terminal.Printer, title string, items int) {
	if items > 0 {
		p.Line("")
		p.Line("%s", p.In(terminal.Strong, title))
	}
}

func showRelatives(p *terminal.Printer, title string, tasks []task.Summary) {
	if len(tasks) == task.ShownRelatives {
		title += " (the first 50)"
	}
	showSection(p, title, tasks, func(p *terminal.Printer, t task.Summary) terminal.Row {
		return terminal.Row{t.ID, laneOf(p, t), t.Title}
	})
}

func showNotes(p *terminal.Printer, indent string, notes []channel.Entry) {
	for _, note := range notes {
		p.Line("%s%s  %s", indent, note.Author.Name, p.In(terminal.Faint, localTime(note.CreatedAt)))
		p.Block(indent+"  ", note.Text())
	}
}
