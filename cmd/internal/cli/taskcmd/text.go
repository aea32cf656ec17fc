package taskcmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
)

func showTask(p *terminal.Printer, result task.Result) {
	t := result.Task
	p.Line("%s  %s", p.In(terminal.Strong, t.ID), p.In(terminal.Strong, render.Title(t.Summary)))
	rows := []terminal.Row{render.Field(p, "state", render.Lane(p, t.Summary)), render.Field(p, "priority", t.Priority)}
	optional := func(name string, isSet bool, value any) {
		if isSet {
			rows = append(rows, render.Field(p, name, value))
		}
	}
	optional("owner", t.OwnerAlias != nil, render.OrDash(t.OwnerAlias))
	optional("lease ends", t.LeaseExpiresAt != nil, render.Time(domain.ValueOr(t.LeaseExpiresAt, t.UpdatedAt)))
	optional("reviewer", t.Status == task.InReview && t.ReservedFor != "", t.ReservedFor)
	optional("phase", t.Phase != nil, render.OrDash(t.Phase))
	optional("key", t.Key != "", t.Key)
	optional("parent", t.Parent != nil, render.OrDash(t.Parent))
	optional("depends on", len(t.DependsOn) > 0, domain.JoinIDs(t.DependsOn, ", "))
	optional("labels", len(t.Labels) > 0, strings.Join(t.Labels, ", "))
	optional("paths", len(t.Paths) > 0, strings.Join(t.Paths, " "))
	optional("external id", t.ExternalID != nil, render.OrDash(t.ExternalID))
	p.Table(nil, append(rows, render.Field(p, "revision", t.Revision)))

	if t.Body != "" {
		p.Line("")
		p.Block("", t.Body)
	}
	render.Heading(p, "Criteria", len(t.Criteria))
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
		render.Heading(p, "Its design changed after it was claimed, which its owner must acknowledge; or a person, once it is done", 1)
		render.Diff(p, "  ", detail.DesignChange)
		render.Next(p, fmt.Sprintf("sinaris task acknowledge %s --revision %d", detail.Task.ID, detail.Task.Revision))
	}
	ran := slices.DeleteFunc(detail.Checks, func(check proof.Check) bool { return check.Proof == nil })
	render.Heading(p, "Proofs", len(ran))
	for _, check := range ran {
		render.Proof(p, "  ", *check.Proof)
	}
	render.DoubtsWithTests(p, "  ", detail.Task.Doubts)
	if detail.Task.AwaitsPerson() {
		p.Line("  Only a person can approve it.")
	}
	if detail.Approval != nil {
		render.Standing(p, *detail.Approval)
	}
	render.Section(p, "Decisions", detail.Decisions, render.DecisionRow)
	render.Relatives(p, "Depends on", detail.Dependencies)
	render.Relatives(p, "Blocks", detail.Dependants)
	render.Relatives(p, "Children", detail.Children)
	render.Heading(p, "Attempts", len(detail.Attempts))
	for _, attempt := range detail.Attempts {
		showAttempt(p, attempt)
	}
	render.Heading(p, "Notes", len(detail.Notes))
	showNotes(p, "  ", detail.Notes)
}

func showAttempt(p *terminal.Printer, attempt task.Attempt) {
	const indent = "     "
	said := func(lead, text string) {
		if text != "" {
			p.Block(indent, lead+text)
		}
	}
	p.Line("  %s. %s, %s  %s", attempt.Number, attempt.Alias, cmp.Or(attempt.Outcome, "running"), p.In(terminal.Faint, render.Time(attempt.StartedAt)))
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

func showNotes(p *terminal.Printer, indent string, notes []channel.Entry) {
	for _, note := range notes {
		p.Line("%s%s  %s", indent, note.Author.Name, p.In(terminal.Faint, render.Time(note.CreatedAt)))
		p.Block(indent+"  ", note.Text())
	}
}
