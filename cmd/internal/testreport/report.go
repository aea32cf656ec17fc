// Package testreport reads what test runners say of their tests: Go's, pytest, unittest, Cargo, Jest, Vitest, Mocha, Node's, CTest,
// any that prints TAP or writes JUnit XML, and the totals of some more. It runs nothing.
//
// A runner may name every test, only those that fail, or none. So a test that a report lacks has not run only if the report [Report.IsWhole].
package testreport

import (
	"slices"
	"strings"
)

// Outcome is how a test ended. Of several tests with one name, the highest counts.
type Outcome int

// The outcomes. A failure that was expected counts as a skip.
const (
	Unseen Outcome = iota
	Passed
	Skipped
	Failed
)

// Test is one test. With no Name it is a whole suite: one that failed to be built or loaded, or that was skipped by ending before its first test.
type Test struct {
	// Suite is a package, a file or a class. Some runners name none.
	Suite   string  `json:"suite,omitempty"`
	Name    string  `json:"name,omitempty"`
	Outcome Outcome `json:"outcome"`
}

// IsSuite reports whether it stands for all the tests of its suite.
func (t Test) IsSuite() bool {
	return t.Name == ""
}

// Parent returns its name less that of a subtest or of parameters. The source has that, while the rest may be made up as it runs.
func (t Test) Parent() string {
	if strings.HasPrefix(t.Name, "Test") || strings.HasPrefix(t.Name, "Fuzz") {
		parent, _, _ := strings.Cut(t.Name, "/")
		return parent
	}
	if parent, _, hasParameters := strings.Cut(t.Name, "["); hasParameters && parent != "" && !strings.Contains(parent, " ") {
		return parent
	}
	return t.Name
}

// String names it as a person would look for it.
func (t Test) String() string {
	switch {
	case !t.IsSuite():
		return t.Name
	case t.Suite == "":
		return "the tests"
	}
	return "the tests of " + t.Suite
}

// IsIn reports whether it belongs to a suite. Every test belongs to the one with no name.
func (t Test) IsIn(suite string) bool {
	return suite == "" || t.Suite == suite || strings.HasPrefix(t.Suite, suite+".")
}

// Counts are how many tests ended in each way.
type Counts struct {
	Passed  int `json:"passed,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	Failed  int `json:"failed,omitempty"`
}

// Ran returns how many were not skipped.
func (c Counts) Ran() int {
	return c.Passed + c.Failed
}

func (c *Counts) add(outcome Outcome, count int) {
	switch outcome {
	case Passed:
		c.Passed += count
	case Skipped:
		c.Skipped += count
	case Failed:
		c.Failed += count
	case Unseen:
	}
}

// Report is all that the runners in one run of a check have said.
type Report struct {
	Tests []Test `json:"tests,omitempty"`
	Counts
	// HasRunner says that a runner was heard from, even if only to say that it found no test.
	HasRunner bool `json:"has_runner,omitempty"`
	// PassesWithNone says that a runner is one for which finding no test is no failure.
	PassesWithNone bool `json:"passes_with_none,omitempty"`
	// IsWhole says that the tests which passed are all named.
	IsWhole bool `json:"is_whole,omitempty"`
}

// RanNone reports whether a runner has said that no test ran.
func (r Report) RanNone() bool {
	return r.HasRunner && r.Ran() == 0 && len(r.With(Failed)) == 0
}

// With returns the tests that had an outcome.
func (r Report) With(outcome Outcome) []Test {
	return slices.DeleteFunc(slices.Clone(r.Tests), func(t Test) bool { return t.Outcome != outcome })
}

// Index answers what became of the tests of another run.
type Index struct {
	Report
	exact, byName map[Test]Outcome
	// siblings counts the tests below each parent.
	siblings map[string]int
	broken   []Test
}

// Index takes time in proportion to the number of tests.
func (r Report) Index() Index {
	index := Index{Report: r, exact: map[Test]Outcome{}, byName: map[Test]Outcome{}, siblings: map[string]int{}}
	for _, t := range r.Tests {
		if t.IsSuite() {
			if t.Outcome == Failed {
				index.broken = append(index.broken, t)
			}
			continue
		}
		exact, name := Test{Suite: t.Suite, Name: t.Name}, Test{Name: t.Name}
		index.exact[exact], index.byName[name] = max(index.exact[exact], t.Outcome), max(index.byName[name], t.Outcome)
		if t.Outcome == Passed {
			index.siblings[t.Parent()]++
		}
	}
	return index
}

// OutcomeOf returns that of the same test, or else of one with its name in another suite, where it may have moved.
// A suite has failed if any of it has, and else passed if any of it has.
func (x Index) OutcomeOf(t Test) Outcome {
	if t.IsSuite() {
		return x.outcomeOfSuite(t.Suite)
	}
	if outcome := x.exact[Test{Suite: t.Suite, Name: t.Name}]; outcome != Unseen {
		return outcome
	}
	if slices.ContainsFunc(x.broken, func(suite Test) bool { return t.Suite == "" || t.IsIn(suite.Suite) }) {
		return Unseen
	}
	return x.byName[Test{Name: t.Name}]
}

func (x Index) outcomeOfSuite(suite string) Outcome {
	var own Counts
	hasSuites := false
	for _, t := range x.Tests {
		hasSuites = hasSuites || (t.Suite != "" && !t.IsSuite())
		if t.IsIn(suite) || (t.IsSuite() && t.Suite == "") {
			own.add(t.Outcome, 1)
		}
	}
	if !hasSuites && own.Failed == 0 {
		own = x.Counts // Any test may be one of its.
	}
	switch {
	case own.Failed > 0:
		return Failed
	case own.Passed > 0:
		return Passed
	case own.Skipped > 0:
		return Skipped
	}
	return Unseen
}

// PassesBelow returns how many tests have passed that have the same parent as one.
func (x Index) PassesBelow(t Test) int {
	return x.siblings[t.Parent()]
}

// HasBrokenSuite reports whether some tests could not be run at all.
func (x Index) HasBrokenSuite() bool {
	return len(x.broken) > 0
}
