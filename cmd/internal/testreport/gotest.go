package testreport

import (
	"encoding/json"
	"strings"
)

// goTest reads `go test`, plain, verbose or as JSON. A package's tests come before the line that names it.
type goTest struct {
	tally
	isVerbose bool
	pending   []Test
	// hasEnded says that the package's tests have printed their last line, PASS.
	hasEnded bool
}

func (g *goTest) read(line string) {
	if strings.HasPrefix(line, `{"Time"`) || strings.HasPrefix(line, `{"Action"`) {
		var event struct{ Output string }
		if json.Unmarshal([]byte(line), &event) == nil && event.Output != "" {
			g.read(strings.TrimSuffix(event.Output, "\n"))
		}
		return
	}
	// Output with no line end of its own puts the mark in the middle of a line.
	if _, marked, isMarked := strings.Cut(line, "--- "); isMarked && strings.HasSuffix(line, "s)") {
		word, rest, _ := strings.Cut(marked, ": ")
		name, _, _ := strings.Cut(rest, " (")
		if outcome := outcomeOfWord(word); outcome != Unseen && len(g.pending) < mostTests {
			g.pending = append(g.pending, Test{Name: name, Outcome: outcome})
		}
		return
	}
	switch verdict, rest, _ := strings.Cut(line, "\t"); {
	case line == "PASS":
		g.hasEnded = true
	case strings.HasPrefix(line, "Benchmark") && strings.Contains(line, "/op"):
		g.count(Passed, 1)
	case rest != "" && (verdict == "ok  " || verdict == "FAIL" || verdict == "?   "):
		g.endPackage(strings.TrimSpace(verdict), rest)
	}
}

func (g *goTest) endPackage(verdict, rest string) {
	name := strings.FieldsFunc(rest+" -", func(r rune) bool { return r == ' ' || r == '\t' })[0]
	hasFailure := false
	g.count(Unseen, 0)
	for _, t := range g.pending {
		if t.Outcome == Failed && verdict == "ok" {
			continue // A test has printed that, as one of a library for testing does.
		}
		g.add(name, t.Name, t.Outcome)
		g.count(t.Outcome, 1)
		hasFailure = hasFailure || t.Outcome == Failed
	}
	isSilent := len(g.pending) == 0 && !strings.Contains(rest, "[no test")
	switch {
	case verdict == "FAIL" && !hasFailure:
		g.add(name, "", Failed)
	case verdict == "ok" && isSilent && g.isVerbose && !g.hasEnded:
		g.add(name, "", Skipped)
	case verdict == "ok" && isSilent:
		g.count(Passed, 1) // Some have passed, unnamed.
	}
	g.pending, g.hasEnded = g.pending[:0], false
}

func (g *goTest) report() Report {
	report := g.tally.report()
	report.IsWhole = report.IsWhole && (g.isVerbose || g.named.Passed > 0 || report.Ran() == 0)
	report.PassesWithNone = true
	return report
}
