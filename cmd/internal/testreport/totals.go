package testreport

import (
	"strconv"
	"strings"
	"unicode"
)

// outcomeOfWord knows what runners call each outcome.
func outcomeOfWord(word string) Outcome {
	switch strings.ToLower(word) {
	case "ok", "pass", "passed", "passing", "xpassed", "xpass":
		return Passed
	case "skip", "skips", "skipped", "pending", "ignored", "todo", "xfail", "xfailed", "expected failure":
		return Skipped
	case "fail", "failed", "failing", "failure", "failures", "error", "errors", "cancelled", "unexpected success":
		return Failed
	}
	return Unseen
}

// countsIn reads totals such as "2 failed, 5 passed".
func countsIn(text string) (counts Counts) {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i := 1; i < len(words); i++ {
		if count, err := strconv.Atoi(words[i-1]); err == nil {
			counts.add(outcomeOfWord(words[i]), count)
		}
	}
	return counts
}

func (t *tally) countAll(counts Counts) {
	t.count(Passed, counts.Passed)
	t.count(Skipped, counts.Skipped)
	t.count(Failed, counts.Failed)
}

// countOutOf is for totals that give all tests, and those that did not pass.
func (t *tally) countOutOf(all string, others Counts) {
	others.Passed = max(number(all)-others.Skipped-others.Failed, 0)
	t.countAll(others)
}

// number is for digits that a pattern has matched. With none it is 0.
func number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

// totals reads the runners of which only the last line is known: RSpec, Minitest, Surefire, PHPUnit and ExUnit.
type totals struct {
	tally
	ruby, surefire, phpunit, none pattern
}

func newTotals() *totals {
	return &totals{
		ruby:     pattern{sign: " failure", expression: `^(\d+) (?:examples?|runs?|tests?), (?:\d+ assertions?, )?(\d+ failures?.*)$`},
		surefire: pattern{sign: "Tests run: ", expression: `Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)$`},
		phpunit:  pattern{sign: "OK (", expression: `^OK \((\d+) tests?, \d+ assertions?\)`},
		none:     pattern{sign: "No test", expression: `^(?:\[INFO\] )?No tests (?:executed!|were found!!!|to run\.)$`},
	}
}

func (t *totals) read(line string) {
	if found := t.ruby.match(line); found != nil {
		t.countOutOf(found[1], countsIn(found[2]))
	} else if found := t.surefire.match(line); found != nil {
		t.countOutOf(found[1], Counts{Failed: number(found[2]) + number(found[3]), Skipped: number(found[4])})
	} else if found := t.phpunit.match(line); found != nil {
		t.count(Passed, number(found[1]))
	} else if t.none.match(line) != nil {
		t.count(Unseen, 0)
	}
}
