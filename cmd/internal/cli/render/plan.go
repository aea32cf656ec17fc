package render

import (
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// Standing prints the votes on a request for approval, and what it still needs.
func Standing(p *terminal.Printer, standing approval.Standing) {
	Section(p, "Votes", standing.Votes, func(_ *terminal.Printer, vote approval.Vote) terminal.Row {
		return terminal.Row{vote.Name, vote.Role, vote.Verb(), domain.OneLine(vote.Message)}
	})
	p.Line("It %s.", standing.Words())
}

// DecisionRow is a decision in a table.
func DecisionRow(p *terminal.Printer, d decision.Decision) terminal.Row {
	text, tone := d.Headline(), terminal.Faint
	if d.Status == decision.Open {
		tone = terminal.Working
	} else if d.Answer != "" {
		text += " → " + domain.Head(domain.OneLine(d.Answer), 200)
	}
	return terminal.Row{d.ID, p.In(tone, d.Status), OrDash(d.Task), text}
}

// Decision prints a question, and its answer or how to give one.
func Decision(p *terminal.Printer, result decision.Result) {
	d := result.Decision
	p.Line("%s  %s  %s", p.In(terminal.Strong, d.ID), d.Title(), p.In(terminal.Faint, Time(d.CreatedAt)))
	p.Block("  ", d.Question)
	if d.Dispute != nil {
		Dispute(p, "  ", d)
	}
	for _, option := range d.Options {
		p.Line("  - %s", option)
	}
	if d.Recommendation != "" {
		p.Block("  ", "Recommended: "+d.Recommendation)
	}
	switch d.Status {
	case decision.Open:
		Next(p, "a person answers in the Hub, or with `"+d.Command()+"`")
	case decision.Withdrawn:
		p.Line("It was withdrawn.")
	case decision.Answered:
		p.Line("%s %s:", d.AnsweredBy, d.Verb())
		p.Block("  ", d.Answer)
	}
}

// Progress says how far some tasks have come, and what the rest are doing.
func Progress(progress plan.Progress) string {
	if progress.Total == 0 {
		return "no tasks"
	}
	done := fmt.Sprintf("%d/%d done", progress.Done, progress.Total)
	return strings.Join(append([]string{done}, domain.Map(progress.Rest(), plan.Share.String)...), ", ")
}

// Stage colours the status of a proposal, milestone or phase.
func Stage[Status ~string](p *terminal.Printer, status Status) terminal.Styled {
	tone := map[string]terminal.Tone{
		string(plan.Designed): terminal.Working, string(plan.MilestoneActive): terminal.Working, string(plan.PhaseCurrent): terminal.Working,
		string(plan.Applied): terminal.Good, string(plan.PhaseEnded): terminal.Good,
		string(plan.Rejected): terminal.Faint,
	}[string(status)]
	return p.In(tone, status)
}

// MilestoneRow is a milestone in a table.
func MilestoneRow(p *terminal.Printer, m plan.Milestone) terminal.Row {
	return terminal.Row{m.ID, Stage(p, m.Status), m.Key, m.Title, p.In(terminal.Faint, Progress(m.Progress))}
}

// Milestones prints them as a section.
func Milestones(p *terminal.Printer, milestones []plan.Milestone) {
	Section(p, "Milestones", milestones, MilestoneRow)
}

// Decided prints a decision, and how its task stands now.
func Decided(p *terminal.Printer, result lifecycle.DecisionResult) {
	Decision(p, decision.Result{Decision: result.Decision})
	if result.Task != nil {
		p.Line("")
		TaskChanged("Now")(p, task.Result{Task: *result.Task})
	}
}
