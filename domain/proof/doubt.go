package proof

import (
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// DoubtCode names a reason why passing checks show less than they seem to.
type DoubtCode string

// ChangesTests is only told: the proof stands.
const ChangesTests DoubtCode = "changes_tests"

// These make a proof weak.
const (
	PassesWithoutWork DoubtCode = "passes_without_work"
	NeedsIgnoredFiles DoubtCode = "needs_ignored_files"
	RemovesTests      DoubtCode = "removes_tests"
	ReportedOnly      DoubtCode = "reported_only"
	NotCompared       DoubtCode = "not_compared"
)

// These make a proof weak, and hold the task for a person.
const (
	MasksFailure   DoubtCode = "masks_failure"
	SkipsTests     DoubtCode = "skips_tests"
	NoTestRan      DoubtCode = "no_test_ran"
	ChangedNothing DoubtCode = "changed_nothing"
	OnlyPassesHere DoubtCode = "only_passes_here"
)

// Weakens reports whether a proof with this doubt is weak.
func (c DoubtCode) Weakens() bool {
	return c != ChangesTests
}

// Holds reports whether only a person may finish a task with this doubt.
func (c DoubtCode) Holds() bool {
	return slices.Contains([]DoubtCode{MasksFailure, SkipsTests, NoTestRan, ChangedNothing, OnlyPassesHere}, c)
}

// Doubt is one such reason, as it was found for some work.
type Doubt struct {
	Code    DoubtCode `json:"code"`
	Message string    `json:"message" doc:"What was found, on one line."`
	Hint    string    `json:"hint,omitempty" doc:"What would lift it, on one line."`
	Tests   []string  `json:"tests,omitempty" doc:"The first 20 tests or files that it is about."`
}

// MoreTests returns those of its tests that its message has had no room for.
func (d Doubt) MoreTests() []string {
	return slices.DeleteFunc(slices.Clone(d.Tests), func(test string) bool { return strings.Contains(d.Message, test) })
}

// MaxDoubtTests is how many tests a doubt names.
const MaxDoubtTests = 20

// Doubts is all that was found, the gravest first.
type Doubts []Doubt

// AreWeakening reports whether any makes the proof weak.
func (doubts Doubts) AreWeakening() bool {
	return slices.ContainsFunc(doubts, func(doubt Doubt) bool { return doubt.Code.Weakens() })
}

// AreHolding reports whether any holds the task for a person.
func (doubts Doubts) AreHolding() bool {
	return slices.ContainsFunc(doubts, func(doubt Doubt) bool { return doubt.Code.Holds() })
}

// Codes returns the code of each.
func (doubts Doubts) Codes() []DoubtCode {
	return domain.Map(doubts, func(doubt Doubt) DoubtCode { return doubt.Code })
}
