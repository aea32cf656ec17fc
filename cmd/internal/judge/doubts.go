package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/split"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
)

// Each doubt is two lines: what was found, and what would lift it. The author reads both, and so does whoever reviews.

const (
	// longestName is how much of a check or of a test's name a doubt shows, and shownNames how many its message has.
	longestName = 120
	shownNames  = 3
	restore     = "put the tests back as they were, and make them pass by the work"
)

func doubt(code proof.DoubtCode, tests []string, message, hint string) proof.Doubt {
	return proof.Doubt{Code: code, Message: message, Hint: hint, Tests: firstOf(tests)}
}

func changedNothing(others map[string]repo.Entry) proof.Doubt {
	if files := slices.Sorted(maps.Keys(others)); len(files) > 0 {
		return doubt(proof.ChangedNothing, files, "Nothing has changed but files under other tasks' paths: "+listed(files)+".",
			"do the work; if one of those is this task's own, add it to the task's paths")
	}
	return doubt(proof.ChangedNothing, nil, "Nothing has changed, so the checks passed before the work too.",
		"do the work, starting with a check that fails; what was there before the claim does not count")
}

func noTestRan(check string) proof.Doubt {
	return doubt(proof.NoTestRan, nil, quoted(check)+" passes, and its runner says that no test ran.",
		"write the test that the check names, see it fail, and make it pass")
}

func masksFailure(tests, reverted []string) proof.Doubt {
	return doubt(proof.MasksFailure, tests,
		fmt.Sprintf("%s failed before the work, and would still fail without the change to %s.", listed(tests), listed(reverted)), restore)
}

func masksUnnamedFailure(check string, reverted []string) proof.Doubt {
	hint := restore
	if !slices.ContainsFunc(reverted, func(file string) bool { return split.KindByName(file) != split.Work }) {
		hint = "undo that change; or if it is the work and no test, a person says so by naming the file with --path"
	}
	return doubt(proof.MasksFailure, reverted,
		fmt.Sprintf("%s failed before the work, and would still fail without the change to %s.", quoted(check), listed(reverted)), hint)
}

func notSeenPassing(tests []string) proof.Doubt {
	return doubt(proof.MasksFailure, tests, listed(tests)+" failed before the work, and did not run and pass after it.",
		"take out whatever skips the tests or ends the run early, and make them pass")
}

func skipsTests(tests []string) proof.Doubt {
	return doubt(proof.SkipsTests, tests, "The work breaks "+listed(tests)+", which the check now skips or ignores.",
		"have the tests run again, and mend the work or what they expect")
}

func onlyPassesHere(check string, run proof.Run, tests []string) proof.Doubt {
	return doubt(proof.OnlyPassesHere, tests,
		fmt.Sprintf("%s %s in a clean copy, so nothing bears out %s.", quoted(check), endingOf(run), listed(tests)),
		"make it pass in a fresh clone: it may need a set-up, or a path outside the repository")
}

func notCompared(check string, run proof.Run) proof.Doubt {
	return doubt(proof.NotCompared, nil, fmt.Sprintf("%s %s in a clean copy, so it was not tried without the work.", quoted(check), endingOf(run)),
		"make it pass in a fresh clone: it may need a set-up, or a path outside the repository")
}

func baseNotSetUp() proof.Doubt {
	return doubt(proof.NotCompared, nil, "The set-up failed on the base, so the checks were not tried without the work.",
		"if that was chance, run this again")
}

func needsOthers(others map[string]repo.Entry) proof.Doubt {
	files := slices.Sorted(maps.Keys(others))
	return doubt(proof.NotCompared, files, "The checks need changes under other tasks' paths, which were judged along with this work: "+listed(files)+".",
		"add those files to this task's paths if they are its own, or work in a worktree")
}

func needsIgnoredFiles(check string, files []string, setupErr error) proof.Doubt {
	hint := "have a set-up command make them, or list them in .worktreeinclude"
	if setupErr != nil {
		hint = "mend the set-up, which failed in a clean copy"
	}
	message := fmt.Sprintf("%s passes only with files that git ignores, which are among these: %s.", quoted(check), listed(files))
	return doubt(proof.NeedsIgnoredFiles, files, message, hint)
}

func passesWithoutWork(checks int, isOnlyTests bool) proof.Doubt {
	subject := "The check passes"
	if checks > 1 {
		subject = "The checks pass"
	}
	if isOnlyTests {
		return doubt(proof.PassesWithoutWork, nil, subject+", and only tests or what a check runs have changed, so nothing shows that they can fail.",
			"if more than tests was asked for, do that, with a test that fails without it")
	}
	return doubt(proof.PassesWithoutWork, nil, subject+" just as well without the work.",
		"add a test that fails without the work; a refactoring has none, and stays weak")
}

func removesTests(tests []string) proof.Doubt {
	if len(tests) == 0 {
		return doubt(proof.RemovesTests, nil, "The work breaks the base's tests, and fewer tests run now.", "keep each test, and change what it expects")
	}
	return doubt(proof.RemovesTests, tests, "The work breaks tests that are now gone: "+listed(tests)+".", "keep each test, and change what it expects")
}

func changesTests(tests []string) proof.Doubt {
	return doubt(proof.ChangesTests, tests, "The work changes what existing tests expect: "+listed(tests)+".",
		"if that is meant, say why in your report; reviewers see it first")
}

// endingOf completes "The check …", with the last line that it printed.
func endingOf(run proof.Run) string {
	output := strings.TrimSpace(run.Output)
	if last := output[strings.LastIndex(output, "\n")+1:]; last != "" {
		return fmt.Sprintf("%s (%s)", run.Outcome(), shortened(last))
	}
	return run.Outcome()
}

func shortened(text string) string {
	line := domain.OneLine(domain.Storable(text))
	if len(line) > longestName {
		return domain.Head(line, longestName) + "…"
	}
	return line
}

func quoted(check string) string {
	return "`" + shortened(check) + "`"
}

func firstOf(names []string) []string {
	return domain.Map(names[:min(len(names), proof.MaxDoubtTests)], shortened)
}

func listed(names []string) string {
	shown := strings.Join(domain.Map(names[:min(len(names), shownNames)], shortened), ", ")
	if len(names) > shownNames {
		return fmt.Sprintf("%s and %d more", shown, len(names)-shownNames)
	}
	return shown
}
