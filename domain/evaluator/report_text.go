package evaluator

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// markdownWriter writes Markdown in which only the format is markup: every value that is text stays text.
type markdownWriter struct {
	text strings.Builder
}

// markup is a value that is Markdown already.
type markup string

func escaped(format string, values ...any) string {
	return fmt.Sprintf(format, domain.Map(values, func(value any) any {
		if text, isText := value.(string); isText {
			return markdown.Plain(text)
		}
		return value
	})...)
}

func (s *markdownWriter) line(format string, values ...any) {
	s.text.WriteString(escaped(format, values...) + "\n")
}

func (s *markdownWriter) block(format string, values ...any) {
	if s.text.Len() > 0 {
		s.text.WriteString("\n")
	}
	s.line(format, values...)
}

// inCell is for a command. In a table a bar ends the cell, even inside code.
func inCell(command string) markup {
	return markup(strings.ReplaceAll(markdown.Code(command), "|", `\|`))
}

func (r record) markdown() string {
	var s markdownWriter
	s.block("# Delivery report: %s", r.title)
	on := "before any content was reported"
	if r.gate.Content.Fingerprint != "" {
		on = "on " + r.gate.Content.Where()
	}
	s.block("The delivery gate is **%s** %s, as of %s.", map[bool]string{true: "open", false: "closed"}[r.gate.Open], on, r.at.Format(time.DateOnly+" 15:04 MST"))
	for i, reason := range r.gate.Reasons {
		if i == 0 {
			s.line("")
		}
		s.line("- %s", reason.Message)
	}
	if counts := r.proofCounts(); len(counts) > 0 {
		s.block("Tasks that are done: %s.", countsText(counts))
	}
	s.block("## Journeys")
	for _, standing := range r.gate.Journeys {
		r.writeJourney(&s, standing)
	}
	if len(r.gate.Journeys) == 0 {
		s.block("There are none.")
	}
	var milestone int64 = -1
	for phase, tasks := range r.byPhase() {
		if phase.MilestoneID != milestone && phase.ID != 0 {
			s.block("## %s %s", domain.MilestoneID(phase.MilestoneID), phase.MilestoneTitle)
		}
		milestone = phase.MilestoneID
		writePhase(&s, phase, tasks)
	}
	if r.isCut {
		s.block("Only the first %d tasks are traced. A report on one milestone has fewer.", tracedTasks)
	}
	return s.text.String() + "\n" + r.releaseNotes(2)
}

// proofCounts returns how many done tasks have each kind of proof.
func (r record) proofCounts() map[task.Assurance]int {
	counts := map[task.Assurance]int{}
	for _, t := range r.tasks {
		if t.Status == task.Done {
			counts[t.Proof]++
		}
	}
	return counts
}

func countsText(counts map[task.Assurance]int) string {
	var parts []string
	for _, assurance := range []task.Assurance{task.Proved, task.Weak, task.Waived, task.Unproved, task.Broken} {
		if counts[assurance] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[assurance], assurance))
		}
	}
	return strings.Join(parts, ", ")
}

// byPhase yields each phase with its tasks, and last those with no phase, under the zero value.
func (r record) byPhase() iter.Seq2[query.PhaseListTracedRow, []listing.Trace] {
	phaseOf := func(t listing.Trace) domain.PhaseID { return domain.ValueOr(t.Phase, 0) }
	return func(yield func(query.PhaseListTracedRow, []listing.Trace) bool) {
		for rest := r.tasks; len(rest) > 0; {
			end := slices.IndexFunc(rest, func(t listing.Trace) bool { return phaseOf(t) != phaseOf(rest[0]) })
			if end < 0 {
				end = len(rest)
			}
			if !yield(r.phases[phaseOf(rest[0])], rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func (r record) writeJourney(s *markdownWriter, standing Standing) {
	j := standing.Journey
	s.block("### %s %s", j.ID, j.Title)
	s.block("%s, at revision %d: **%s**.", map[bool]string{true: "Required", false: "Optional"}[j.Required], j.Revision, standing.Words())
	if w := standing.Waiver; w != nil {
		s.line("Waived by %s: %s", w.By, w.Reason)
	}
	if standing.Run == nil {
		return
	}
	run := r.runs[standing.Run.ID]
	if s.line("%s was run by %s, on %s.", run.ID, run.Author, run.Where()); run.Flaky {
		s.line("It is flaky: it has both passed and failed on this content.")
	}
	s.block("| Checkpoint | Decided by | Verdict |\n|---|---|---|")
	for _, c := range run.Checkpoints {
		judge := markup(c.Judge.Words())
		if c.Check != "" {
			judge = inCell(c.Check)
		}
		s.line("| %s | %s | %s |", c.Text, judge, c.Account())
	}
}

// Account says how a checkpoint was judged, and by whom.
func (c Checkpoint) Account() string {
	if c.IsOpen() {
		return "not judged"
	}
	return c.Verdict.Account()
}

// Account says what the verdict is, and whose.
func (v Verdict) Account() string {
	if v.Proof != nil {
		return v.Proof.Outcome()
	}
	verbs := map[bool]string{true: "judged to hold", false: "judged to fail"}
	if v.ByKind == domain.Person {
		verbs = map[bool]string{true: "signed off", false: "rejected"}
	}
	account := verbs[v.Passed] + " by " + v.By
	if v.From != 0 {
		account += " in " + v.From.String()
	}
	return account
}

func writePhase(s *markdownWriter, phase query.PhaseListTracedRow, tasks []listing.Trace) {
	if phase.ID == 0 {
		s.block("## Work outside the plan")
	} else {
		s.block("### %s %s", domain.PhaseID(phase.ID), phase.Title)
		s.block("- Design: %s, revision %d, by %s", markup(markdown.Code(phase.Path)), phase.Revision, phase.Author)
	}
	if phase.ProposalID != nil {
		s.line("- Proposal: %s %s", domain.ProposalID(*phase.ProposalID), phase.ProposalTitle)
	}
	for _, t := range tasks {
		writeTask(s, t, markup(map[bool]string{true: "###", false: "####"}[phase.ID == 0]))
	}
}

func writeTask(s *markdownWriter, t listing.Trace, level markup) {
	s.block("%s %s %s", level, t.ID, t.Title)
	s.block("- Status: %s", t.State())
	for _, doubt := range t.Doubts {
		s.line("- %s: %s", domain.Sentence(doubt.Code.Words()), doubt.Message)
	}
	if t.Flagged {
		s.line("- Its design has changed since, and no one has acknowledged that")
	}
	if t.Worker != "" {
		s.line("- Worked on by: %s", t.Worker)
	}
	if t.Change != nil {
		s.line("- Commit: %s", commitOf(*t.Change))
	}
	if t.Review != nil {
		s.line("- Review: %s %s, on %s", t.Review.Reviewer, t.Review.Verb(), t.Review.CreatedAt.Format(time.DateOnly))
	}
	for i, criterion := range t.Criteria {
		if i == 0 {
			s.block("| Criterion | Check | Proof |\n|---|---|---|")
		}
		if criterion.Check == "" {
			s.line("| %s | none | none |", criterion.Text)
		} else {
			s.line("| %s | %s | %s |", criterion.Text, inCell(criterion.Check), proofOf(t.Checks.Of(criterion.Check)))
		}
	}
}

func commitOf(change task.Change) string {
	branch, commit := change.Whereabouts()
	switch {
	case change.Empty && commit == "":
		return "none, as nothing changed"
	case commit == "":
		return "none when it was completed, on " + cmp.Or(branch, "no branch")
	}
	return strings.TrimSuffix(fmt.Sprintf("%.12s on %s", commit, branch), " on ")
}

func proofOf(check proof.Check) string {
	p := check.Proof
	switch {
	case p == nil:
		return "not run"
	case check.IsWaived():
		return fmt.Sprintf("waived by %s: %s", p.Author, p.Waiver)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s for %s on %s, at %.8s", p.Outcome(), p.Author, p.CreatedAt.Format(time.DateOnly), p.Commit), ", at ")
}

// releaseNotes lists what is done and not broken, under what was asked for, and then what ships with weak proof or none. level is that of its heading.
func (r record) releaseNotes(level int) string {
	var s markdownWriter
	top := markup(strings.Repeat("#", level))
	s.block("%s Release notes: %s", top, r.title)
	headed, described := "", map[int64]bool{}
	for phase, tasks := range r.byPhase() {
		tasks = slices.DeleteFunc(slices.Clone(tasks), func(t listing.Trace) bool { return t.Status != task.Done || t.Proof == task.Broken })
		if title := cmp.Or(phase.ProposalTitle, phase.Title, "Other changes"); len(tasks) > 0 && title != headed {
			s.block("%s# %s", top, title)
			if headed = title; phase.ProposalID != nil && !described[*phase.ProposalID] {
				s.block("%s", markup(markdown.Quoted(phase.ProposalSummary)))
				described[*phase.ProposalID] = true
			}
			s.line("")
		}
		for _, t := range tasks {
			s.line("- %s (%s)", t.Title, t.ID)
		}
	}
	if headed == "" {
		s.block("Nothing is done yet.")
	}
	writeDoubts(&s, top+"# Changes what existing tests expect", r.doneWith(task.Proved))
	writeDoubts(&s, top+"# Weakly proved", r.doneWith(task.Weak))
	r.writeGaps(&s, top)
	return s.text.String()
}

func (r record) doneWith(assurances ...task.Assurance) []listing.Trace {
	return slices.DeleteFunc(slices.Clone(r.tasks), func(t listing.Trace) bool { return t.Status != task.Done || !slices.Contains(assurances, t.Proof) })
}

// writeDoubts lists those of some tasks that have doubts, under a heading.
func writeDoubts(s *markdownWriter, heading markup, tasks []listing.Trace) {
	tasks = slices.DeleteFunc(tasks, func(t listing.Trace) bool { return len(t.Doubts) == 0 })
	if len(tasks) > 0 {
		s.block("%s\n", heading)
	}
	for _, t := range tasks {
		s.line("- %s (%s)", t.Title, t.ID)
		for _, doubt := range t.Doubts {
			s.line("  - %s: %s", domain.Sentence(doubt.Code.Words()), doubt.Message)
		}
	}
}

func (r record) writeGaps(s *markdownWriter, top markup) {
	unproved := r.doneWith(task.Waived, task.Unproved, task.Broken)
	gaps := domain.Map(unproved, func(t listing.Trace) string { return escaped("%s (%s) is %s.", t.Title, t.ID, t.State()) })
	for _, standing := range r.gate.Journeys {
		if j, words := standing.Journey, standing.Words(); words == "waived" {
			gaps = append(gaps, escaped("The journey %s (%s) is waived: %s", j.Title, j.ID, standing.Waiver.Reason))
		} else if words == "failed" || (j.Required && words != "passed") {
			gaps = append(gaps, escaped("The journey %s (%s) has not passed: %s.", j.Title, j.ID, words))
		}
	}
	if len(gaps) > 0 {
		s.block("%s# Not proved", top)
		s.block("- %s", markup(strings.Join(gaps, "\n- ")))
	}
}
