package testreport

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	// longestLine is more than a runner needs for one test. The rest of a longer line is dropped.
	longestLine = 4 << 10
	// mostTests is how many are kept. A report of more is not whole.
	mostTests = 200_000
)

// format is one runner's way of reporting, read line by line.
type format interface {
	read(line string)
	// report is the zero value unless the output was surely that runner's.
	report() Report
}

// Reader takes a check's output as it comes, and keeps only what that says of tests.
type Reader struct {
	root    string
	formats []format
	line    []byte
	junit   Report
}

// NewReader is for a check that runs in root. isGoVerbose says that `go test` has been told to name every test.
func NewReader(root string, isGoVerbose bool) *Reader {
	formats := []format{&goTest{isVerbose: isGoVerbose}, newPytest(), newUnittest(), newCargo(), newTAP(), newJavaScript(), newCTest(), newTotals()}
	return &Reader{root: root + "/", formats: formats}
}

func (r *Reader) Write(more []byte) (int, error) {
	for part := range bytes.Lines(more) {
		r.line = append(r.line, part[:min(len(part), longestLine-len(r.line))]...)
		if part[len(part)-1] == '\n' {
			r.endLine()
		}
	}
	return len(more), nil
}

func (r *Reader) endLine() {
	line := strings.TrimRight(string(r.line), "\r\n")
	r.line = r.line[:0]
	if strings.Contains(line, "\x1b") {
		line = ansi.Strip(line)
	}
	if line = strings.ReplaceAll(line, r.root, ""); line != "" {
		for _, f := range r.formats {
			f.read(line)
		}
	}
}

// Report returns all that has been read. JUnit files stand in for the output of the runners that write them.
func (r *Reader) Report() Report {
	r.endLine()
	all := Report{IsWhole: true}
	all.merge(r.junit)
	for _, f := range r.formats {
		_, isPytest := f.(*pytest)
		_, isTotals := f.(*totals)
		if !r.junit.HasRunner || (!isPytest && !isTotals) {
			all.merge(f.report())
		}
	}
	all.IsWhole = all.IsWhole && all.HasRunner
	return all
}

func (r *Report) merge(other Report) {
	if !other.HasRunner {
		return
	}
	r.Tests = append(r.Tests, other.Tests...)
	r.Passed, r.Skipped, r.Failed = r.Passed+other.Passed, r.Skipped+other.Skipped, r.Failed+other.Failed
	r.HasRunner, r.IsWhole, r.PassesWithNone = true, r.IsWhole && other.IsWhole, r.PassesWithNone || other.PassesWithNone
}

// tally gathers the tests that a runner names, and the totals that it gives.
type tally struct {
	tests        []Test
	named, total Counts
	hasTotal     bool
}

func (t *tally) add(suite, name string, outcome Outcome) {
	if len(t.tests) >= mostTests {
		return
	}
	t.tests = append(t.tests, Test{Suite: suite, Name: strings.TrimSpace(name), Outcome: outcome})
	if name != "" {
		t.named.add(outcome, 1)
	}
}

func (t *tally) count(outcome Outcome, count int) {
	t.total.add(outcome, count)
	t.hasTotal = true
}

func (t *tally) report() Report {
	if !t.hasTotal {
		return Report{}
	}
	// What the totals deny is a test's own output, which happens to look like a runner's.
	tests := slices.DeleteFunc(slices.Clone(t.tests), func(test Test) bool {
		return !test.IsSuite() && ((test.Outcome == Failed && t.total.Failed == 0) || (test.Outcome == Skipped && t.total.Skipped == 0))
	})
	return Report{Tests: tests, Counts: t.total, HasRunner: true, IsWhole: t.named.Passed >= t.total.Passed}
}

// pattern is a regular expression that is compiled for the first line with some text, and tried on no other. Most lines have none.
type pattern struct {
	sign, expression string
	compiled         *regexp.Regexp
}

// match returns the groups, or nil.
func (p *pattern) match(line string) []string {
	if !strings.Contains(line, p.sign) {
		return nil
	}
	if p.compiled == nil {
		p.compiled = regexp.MustCompile(p.expression)
	}
	return p.compiled.FindStringSubmatch(line)
}
