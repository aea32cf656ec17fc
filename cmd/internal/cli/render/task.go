package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// TaskIDs prints a line that names some tasks, if there are any.
func TaskIDs(p *terminal.Printer, label string, ids []domain.TaskID) {
	if len(ids) > 0 {
		p.Line("%s: %s", label, domain.JoinIDs(ids, ", "))
	}
}

// TaskFinished is [TaskChanged] for a task that has ended, with what follows from that.
func TaskFinished(verb string) func(*terminal.Printer, lifecycle.FinishResult) {
	return func(p *terminal.Printer, result lifecycle.FinishResult) {
		TaskChanged(verb)(p, task.Result{Task: result.Task})
		if result.Task.Proof != "" {
			doubtsOf(p, "", result.Task.Doubts, result.Task.Status != task.Done)
		}
		if result.Task.AwaitsPerson() {
			p.Line("It is not done yet: its proof is in doubt, so only a person can approve it.")
		}
		if result.Approval != nil {
			p.Line("It is not done yet: it %s.", result.Approval.Words())
		}
		if len(result.Outside) > 0 {
			Warnings(p, "it changed files outside its paths: "+strings.Join(result.Outside, ", "))
		}
		if result.Decision != 0 {
			p.Line("It has failed too often, so %s asks a person whether to try again.", result.Decision)
		}
		if len(result.Unblocked) > 0 {
			p.Line("Now ready: %s", p.In(terminal.Ready, domain.JoinIDs(result.Unblocked, ", ")))
		}
	}
}

// Lane returns how a task stands, in its colour.
func Lane(p *terminal.Printer, t task.Summary) terminal.Styled {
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
		proofTone := map[task.Assurance]terminal.Tone{task.Broken: terminal.Bad, task.Weak: terminal.Working}[t.Proof]
		return p.In(cmp.Or(proofTone, tone), string(t.Status)+", "+string(t.Proof))
	case t.ReservedFor != "" && !t.Blocked:
		return p.In(terminal.Working, "reserved for "+t.ReservedFor)
	default:
		return p.In(tone, t.Lane())
	}
}

// Title returns a task's title, marked if it is flagged, and with the doubts about work that has been completed.
func Title(t task.Summary) string {
	title := t.Title
	if t.Proof != "" && len(t.Doubts) > 0 {
		title = "[" + t.Doubts.Words() + "] " + title
	}
	if t.Flagged {
		title = "[design changed] " + title
	}
	return title
}

// TaskChanged prints one line about a task that a command has changed.
func TaskChanged(verb string) func(*terminal.Printer, task.Result) {
	return func(p *terminal.Printer, result task.Result) {
		t := result.Task
		p.Line("%s %s (%s): %s", verb, p.In(terminal.Strong, t.ID), Lane(p, t.Summary), t.Title)
	}
}

// Relatives prints some tasks as a section.
func Relatives(p *terminal.Printer, title string, tasks []task.Summary) {
	if len(tasks) == task.ShownRelatives {
		title += " (the first 50)"
	}
	Section(p, title, tasks, func(p *terminal.Printer, t task.Summary) terminal.Row {
		return terminal.Row{t.ID, Lane(p, t), t.Title}
	})
}

// Proofs prints each proof of a task, and its doubts once all have passed; or it says that the task has no check.
func Proofs(p *terminal.Printer, result verification.ProofResult) {
	if len(result.Proofs) == 0 {
		p.Line("%s has no check, so it will show as done, unproved.", p.In(terminal.Strong, result.Task.ID))
	}
	for _, each := range result.Proofs {
		Proof(p, "", each)
	}
	if slices.ContainsFunc(result.Proofs, func(each proof.Proof) bool { return !each.HasPassed() }) {
		return
	}
	Doubts(p, "", result.Task.Doubts)
	if result.Task.Status == task.InProgress && result.Task.Doubts.AreHolding() {
		p.Line("If an agent completes it as it is, it goes to a person for review; %s.", proof.HowToDispute(result.Task.ID))
	}
}

// Proof prints one line, and the output of a run that failed.
func Proof(p *terminal.Printer, indent string, each proof.Proof) {
	took := (time.Duration(each.DurationMS) * time.Millisecond).String()
	switch {
	case each.Waiver != "":
		p.Line("%s%s  %s  %s", indent, p.In(terminal.Working, "waived"), each.Command, p.In(terminal.Faint, fmt.Sprintf("by %s: %s", each.Author, each.Waiver)))
	case each.HasPassed():
		p.Line("%s%s  %s  %s", indent, p.In(terminal.Good, "passed"), each.Command, p.In(terminal.Faint, took))
	default:
		p.Line("%s%s  %s  %s", indent, p.In(terminal.Bad, "failed"), each.Command, p.In(terminal.Faint, each.Outcome()+" after "+took))
		if output := strings.TrimRight(each.Output, "\n"); output != "" {
			p.Block(indent+"  | ", output)
		}
	}
}
