package testreport

import "strings"

// javaScript reads the lists of ticks and crosses that Jest, Vitest, Mocha, AVA and Node's runner print. It names a test by its own title.
type javaScript struct {
	tally
	marked, numbered, jestFailure, vitestFailure pattern
	summary, mochaTotal, nodeTotal, none         pattern
	// isInDetails is set while Mocha repeats the failures, by the titles of their suites.
	isInDetails bool
}

func newJavaScript() *javaScript {
	return &javaScript{
		marked:        pattern{expression: `^\s*([✓✔√✕✖✘×○↓﹣✎-]) (?:skipped |todo |\[(?:skip|todo|fail)\]:? )?(.+?)(?: \(?[\d.]+ ?m?s\)?)?( # .+)?$`},
		numbered:      pattern{sign: ") ", expression: `^\s+\d+\) (.+)$`},
		jestFailure:   pattern{sign: "● ", expression: `^\s*● (.+)$`},
		vitestFailure: pattern{sign: " FAIL ", expression: `^ FAIL +(?:\|\S+\| +)?(\S+)(?: > (.+)| \[ .+ \])$`},
		summary:       pattern{sign: "Tests", expression: `^\s*Tests:? {2,}(no tests|\d+ (?:failed|passed|skipped|todo|total|expected).*)$`},
		mochaTotal:    pattern{sign: "  ", expression: `^  (\d+) (?:tests? )?(passing|pending|failing|passed|failed|skipped|todo)(?: \(\d+\w+\))?$`},
		nodeTotal:     pattern{sign: "ℹ ", expression: `^ℹ (pass|fail|cancelled|skipped|todo) (\d+)$`},
		none:          pattern{sign: "No test", expression: `^(?:Error: )?No test(?:s| files) found`},
	}
}

func (j *javaScript) read(line string) {
	if found := j.summary.match(line); found != nil {
		j.countAll(countsIn(found[1]))
	} else if found := j.mochaTotal.match(line); found != nil {
		j.count(outcomeOfWord(found[2]), number(found[1]))
		j.isInDetails = found[2] == "failing"
	} else if found := j.nodeTotal.match(line); found != nil {
		j.count(outcomeOfWord(found[1]), number(found[2]))
	} else if j.none.match(line) != nil {
		j.count(Unseen, 0)
	} else if !j.isInDetails {
		j.readTest(line)
	}
}

func (j *javaScript) readTest(line string) {
	if found := j.jestFailure.match(line); found != nil {
		if title := found[1]; title == "Test suite failed to run" {
			j.add("", "", Failed)
		} else if title != "Console" {
			j.add("", ownTitle(title), Failed)
		}
	} else if found := j.vitestFailure.match(line); found != nil {
		if found[2] == "" {
			j.add(found[1], "", Failed)
		} else {
			j.add("", ownTitle(found[2]), Failed)
		}
	} else if found := j.numbered.match(line); found != nil {
		j.addFailure(found[1])
	} else if first := strings.TrimLeft(line, " "); first != "" && (first[0] == '-' || first[0] >= 0x80) {
		j.readMarked(line)
	}
}

func (j *javaScript) readMarked(line string) {
	found := j.marked.match(line)
	if found == nil || found[2] == "failing tests:" || strings.HasSuffix(found[2], " tests)") || strings.HasSuffix(found[2], " test)") {
		return
	}
	switch mark, title := found[1], ownTitle(found[2]); {
	case strings.ContainsAny(mark, "○↓﹣✎-") || strings.HasSuffix(found[3], "SKIP") || strings.HasSuffix(found[3], "TODO"):
		j.add("", title, Skipped)
	case strings.ContainsAny(mark, "✓✔√"):
		j.add("", title+found[3], Passed)
	default:
		j.addFailure(title + found[3])
	}
}

func (j *javaScript) addFailure(title string) {
	if isScriptFile(title) {
		j.add(title, "", Failed)
	} else {
		j.add("", title, Failed)
	}
}

// ownTitle leaves out the titles of the suites around a test.
func ownTitle(titles string) string {
	for _, separator := range []string{" › ", " > "} {
		if at := strings.LastIndex(titles, separator); at >= 0 {
			titles = titles[at+len(separator):]
		}
	}
	return titles
}
