package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/split"
	"github.com/sinaris/sinaris/cmd/internal/testreport"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
)

// evidence is the runs of one check that say what became of the base's tests. The result has passed.
type evidence struct {
	check                  string
	split                  split.Split
	result, oldTests, base outcome
	// lack is set if the base has failed.
	lack split.Lack
}

func (e evidence) doubts(ctx context.Context) proof.Doubts {
	switch {
	case e.base.hasFailed():
		return e.afterFailedBase(ctx)
	case e.base.HasPassed() && e.oldTests.hasFailed():
		return e.changedExpectations(ctx)
	}
	return nil
}

// afterFailedBase asks whether what failed on the base was mended, or only hidden.
func (e evidence) afterFailedBase(ctx context.Context) proof.Doubts {
	if e.oldTests.hasFailed() {
		if masked := e.stillFailing(); len(masked) > 0 {
			return proof.Doubts{masksFailure(namesOf(masked), e.split.Reverted())}
		}
		if len(e.oldFailures(e.oldTests)) == 0 && !e.isTestFirst() && !e.failsForNoTest() {
			return proof.Doubts{masksUnnamedFailure(e.check, e.split.Reverted())}
		}
	}
	base := e.base
	base.Report.Tests = e.oldFailures(e.base)
	if unseen := notSeenToPass(base, e.result, e.oldTests); len(unseen) > 0 {
		return proof.Doubts{notSeenPassing(namesOf(unseen))}
	}
	if e.oldTests.hasFailed() && len(e.oldFailures(e.oldTests)) > 0 {
		return e.changedExpectations(ctx)
	}
	return nil
}

// isTestFirst reports whether the base's tests fail only because the one that the check asks for is not among them.
func (e evidence) isTestFirst() bool {
	foundNoTest := e.base.Report.RanNone() && !e.base.Report.PassesWithNone && e.split.CanFailOnlyInARunner()
	return e.oldTests.hasFailed() && len(e.oldFailures(e.oldTests)) == 0 && (e.lack.Exists || foundNoTest)
}

// failsForNoTest reports whether the base's tests all pass, and the check fails for something else that new tests mend, such as their coverage.
func (e evidence) failsForNoTest() bool {
	return e.oldTests.Report.Passed > 0 && !e.oldTests.TimedOut && e.split.ChangesOnlyReportedTests()
}

// oldFailures returns the tests that a run names as failed, less those that failed for not being written yet.
func (e evidence) oldFailures(run outcome) []testreport.Test {
	return slices.DeleteFunc(run.Report.With(testreport.Failed), func(t testreport.Test) bool {
		return t.IsSuite() && slices.ContainsFunc(e.lack.Names, func(name string) bool { return strings.HasSuffix(t.Suite, name) })
	})
}

// stillFailing returns the base's tests that fail both with and without the work, as far as the runs tell.
// A run that stops at its first failure says nothing of the rest, so each failure on one side must be seen to pass on the other.
func (e evidence) stillFailing() (tests []testreport.Test) {
	onBase, withWork := e.base.Report.Index(), e.oldTests.Report.Index()
	for _, t := range e.oldFailures(e.oldTests) {
		if !passesIn(onBase, t, withWork) {
			tests = append(tests, t)
		}
	}
	for _, t := range e.oldFailures(e.base) {
		if !passesIn(withWork, t, onBase) {
			tests = append(tests, t)
		}
	}
	return tests
}

// passesIn takes a runner that names only failures at its word, if it ran as many tests as the other did.
func passesIn(run testreport.Index, t testreport.Test, other testreport.Index) bool {
	outcome := run.OutcomeOf(t)
	ranAll := run.HasRunner && !run.IsWhole && !run.HasBrokenSuite() && run.Ran() >= other.Ran()
	return outcome == testreport.Passed || (outcome == testreport.Unseen && ranAll)
}

// notSeenToPass returns the tests that fail in a run without the work, and that the result does not show to pass.
func notSeenToPass(before, result, oldTests outcome) []testreport.Test {
	after := result.Report.Index()
	passesNoMore := max(after.Passed, oldTests.Report.Passed) <= before.Report.Passed
	return slices.DeleteFunc(before.Report.With(testreport.Failed), func(t testreport.Test) bool {
		switch outcome := after.OutcomeOf(t); {
		case !before.hasFailed() || outcome == testreport.Passed:
			return true
		case outcome != testreport.Unseen, !after.HasRunner:
			return false
		case t.IsSuite():
			return true // It may have had no tests, and only failed to build.
		case after.IsWhole && t.Suite != "":
			return after.PassesBelow(t) > 0 // The name of a subtest may be made up as it runs.
		}
		// A title may be that of a hook or an error, which is never seen to pass.
		return !passesNoMore
	})
}

// changedExpectations is for tests that passed on the base, and that the work makes fail.
func (e evidence) changedExpectations(ctx context.Context) (doubts proof.Doubts) {
	failures := e.oldFailures(e.oldTests)
	before, after := e.base.Report.Index(), e.result.Report.Index()
	if len(failures) == 0 {
		if removed := e.split.Removed(); len(removed) > 0 || after.Ran() < before.Ran() {
			doubts = append(doubts, removesTests(removed))
		}
		return append(doubts, changesTests(e.split.Reverted()))
	}
	if before.IsWhole {
		// A new fixture can make a new test of an old file.
		failures = slices.DeleteFunc(failures, func(t testreport.Test) bool { return !t.IsSuite() && before.OutcomeOf(t) == testreport.Unseen })
	}
	if len(failures) == 0 {
		failures = e.oldFailures(e.oldTests)
		if !slices.ContainsFunc(failures, func(t testreport.Test) bool { return t.Suite == "" }) {
			return nil
		}
	}
	skipped, gone := e.whereTheyWent(ctx, failures, before, after)
	if len(skipped) > 0 {
		return proof.Doubts{skipsTests(namesOf(skipped))}
	}
	if len(gone) > 0 {
		doubts = append(doubts, removesTests(namesOf(gone)))
	}
	names := namesOf(failures)
	if slices.ContainsFunc(failures, testreport.Test.IsSuite) {
		names = e.split.Reverted()
	}
	return append(doubts, changesTests(names))
}

// whereTheyWent returns those of some broken tests that the result no longer runs: the ones that it still has, and the ones that are gone.
func (e evidence) whereTheyWent(ctx context.Context, broken []testreport.Test, before, after testreport.Index) (skipped, gone []testreport.Test) {
	switch areWhole := before.IsWhole && after.IsWhole; {
	case !after.HasRunner, !areWhole && after.Skipped > before.Skipped:
		return broken, nil
	case !areWhole:
		if after.Ran() < before.Ran() {
			return nil, broken
		}
		return slices.DeleteFunc(slices.Clone(broken), func(t testreport.Test) bool { return after.OutcomeOf(t) != testreport.Failed }), nil
	}
	for _, t := range passedAmong(before, broken) {
		switch outcome, siblings := after.OutcomeOf(t), after.PassesBelow(t); {
		case outcome == testreport.Passed, outcome == testreport.Unseen && siblings >= before.PassesBelow(t):
		case outcome != testreport.Unseen:
			skipped = append(skipped, t)
		case siblings == 0 && len(gone) < proof.MaxDoubtTests && e.split.StillDefines(ctx, t.Parent()):
			skipped = append(skipped, t)
		default:
			gone = append(gone, t)
		}
		if len(skipped) >= proof.MaxDoubtTests {
			break
		}
	}
	return skipped, gone
}

// passedAmong returns the tests that passed in a run, of some tests and whole suites.
func passedAmong(run testreport.Index, wanted []testreport.Test) []testreport.Test {
	isWanted := map[testreport.Test]bool{}
	var suites []string
	for _, t := range wanted {
		if isWanted[testreport.Test{Suite: t.Suite, Name: t.Name}] = true; t.IsSuite() {
			suites = append(suites, t.Suite)
		}
	}
	return slices.DeleteFunc(run.With(testreport.Passed), func(t testreport.Test) bool {
		isAmong := isWanted[testreport.Test{Suite: t.Suite, Name: t.Name}] || slices.ContainsFunc(suites, t.IsIn)
		return !isAmong || run.OutcomeOf(t) != testreport.Passed
	})
}

// namesOf names a whole suite only if it can name no test.
func namesOf(tests []testreport.Test) []string {
	if named := slices.DeleteFunc(slices.Clone(tests), testreport.Test.IsSuite); len(named) > 0 {
		tests = named
	}
	return domain.Distinct(domain.Map(tests, testreport.Test.String))
}
