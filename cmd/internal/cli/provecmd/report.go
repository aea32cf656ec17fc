package provecmd

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/judge"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
)

// verdictOf returns the verdict in a word, what that means, and its colour.
func verdictOf(result work.ProveResult) (word, meaning string, tone terminal.Tone) {
	switch {
	case result.Held:
		return "Held", "a person would have to look at this change.", terminal.Bad
	case result.Proof == task.Broken:
		return "Failed", "a check fails.", terminal.Bad
	case result.Proof == task.Unproved:
		return "Refused", "the checks pass here, and that does not hold for what git has.", terminal.Bad
	case result.Proof == task.Weak:
		return "Weak", "the checks pass, and show less than they seem to.", terminal.Working
	}
	return "Proved", "the checks pass with the work, and fail without it.", terminal.Good
}

// columnsOf returns how a run ended, what its runner counted, and how long it took.
func columnsOf(trial judge.Trial) (outcome, tests, took string) {
	outcome = "passes"
	switch {
	case trial.SetupFailed:
		return "set-up failed", "", ""
	case trial.TimedOut:
		outcome = "times out"
	case trial.ExitStatus != 0:
		outcome = "fails"
	}
	if counts := trial.Tests; counts != nil && counts.Ran()+counts.Skipped > 0 {
		tests = fmt.Sprintf("%d passed", counts.Passed)
		if counts.Failed > 0 {
			tests += fmt.Sprintf(", %d failed", counts.Failed)
		}
		if counts.Skipped > 0 {
			tests += fmt.Sprintf(", %d skipped", counts.Skipped)
		}
	}
	if trial.Remembered {
		return outcome, tests, "remembered"
	}
	return outcome, tests, (time.Duration(trial.DurationMS) * time.Millisecond).String()
}

// trialsOf returns the last of each kind, since a failure may have been tried again. JSON has them all.
func trialsOf(result work.ProveResult, check string) (trials []judge.Trial) {
	for _, trial := range result.Runs {
		if trial.Check == check {
			trials = append(slices.DeleteFunc(trials, func(earlier judge.Trial) bool { return earlier.Words() == trial.Words() }), trial)
		}
	}
	return trials
}

// commandsOf also has those that are only the old part of a check.
func commandsOf(result work.ProveResult) []string {
	return domain.Distinct(domain.Map(result.Runs, func(trial judge.Trial) string { return trial.Check }))
}

func failedRuns(result work.ProveResult) (runs []proof.Run) {
	for _, run := range result.Checks {
		if !run.HasPassed() {
			runs = append(runs, run)
		}
	}
	return runs
}

func mutationSummary(m judge.Mutations) string {
	summary := fmt.Sprintf("The checks notice %d of the work's %s.", m.Tried-len(m.Unnoticed), domain.Counted(m.Hunks, "hunk"))
	if m.Tried < m.Hunks {
		summary += fmt.Sprintf(" There was no time to try %d; --mutate-for gives more.", m.Hunks-m.Tried)
	}
	if len(m.Unnoticed) > 0 {
		summary += " They pass just as well without each of these:"
	}
	return summary
}

func placeOf(hunk judge.Hunk) string {
	if hunk.Line == 0 {
		return hunk.Path
	}
	return fmt.Sprintf("%s:%d", hunk.Path, hunk.Line)
}

func show(p *terminal.Printer, result work.ProveResult) {
	for _, command := range commandsOf(result) {
		p.Line("%s", p.In(terminal.Strong, "$ "+command))
		p.Table(nil, domain.Map(trialsOf(result, command), func(trial judge.Trial) terminal.Row {
			outcome, tests, took := columnsOf(trial)
			return terminal.Row{"  " + trial.Words(), outcome, p.In(terminal.Faint, took), p.In(terminal.Faint, tests)}
		}))
	}
	for _, run := range failedRuns(result) {
		p.Line("")
		render.Proof(p, "", proof.Proof{Run: run})
	}
	word, meaning, tone := verdictOf(result)
	p.Line("")
	p.Line("%s against %s: %s", p.In(tone, word), domain.Head(result.Base, shownCommit), meaning)
	render.Doubts(p, "", result.Doubts)
	if m := result.Mutations; m != nil {
		p.Line("")
		p.Line("%s", mutationSummary(*m))
		p.Table(nil, domain.Map(m.Unnoticed, func(hunk judge.Hunk) terminal.Row { return terminal.Row{"  " + placeOf(hunk), hunk.Text} }))
	}
}

// shownCommit is how many digits of a commit's id are printed.
const shownCommit = 12

func markdownOf(result work.ProveResult) string {
	word, meaning, _ := verdictOf(result)
	blocks := []string{"## Proof: " + strings.ToLower(word), "Against " + markdown.Code(domain.Head(result.Base, shownCommit)) + ", " + meaning}
	for _, doubt := range result.Doubts {
		blocks = append(blocks, fmt.Sprintf("- %s: %s Next: %s.", markdown.Code(string(doubt.Code)), markdown.Plain(doubt.Message), markdown.Plain(doubt.Hint)))
	}
	for _, command := range commandsOf(result) {
		table := []string{"| Run | Outcome | Tests | Time |", "|---|---|---|---|"}
		for _, trial := range trialsOf(result, command) {
			outcome, tests, took := columnsOf(trial)
			table = append(table, "| "+strings.Join([]string{trial.Words(), outcome, tests, took}, " | ")+" |")
		}
		blocks = append(blocks, markdown.Fenced("$ "+command), strings.Join(table, "\n"))
	}
	for _, run := range failedRuns(result) {
		blocks = append(blocks, markdown.Fenced("$ "+run.Command+"\n"+strings.TrimSpace(run.Output)))
	}
	if m := result.Mutations; m != nil {
		lines := domain.Map(m.Unnoticed, func(hunk judge.Hunk) string {
			return "- " + markdown.Code(strings.TrimSpace(placeOf(hunk)+" "+hunk.Text))
		})
		blocks = append(blocks, mutationSummary(*m), strings.Join(lines, "\n"))
	}
	return strings.TrimSpace(strings.Join(blocks, "\n\n"))
}
