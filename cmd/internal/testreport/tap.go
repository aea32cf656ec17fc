package testreport

import "strings"

// tap reads the Test Anything Protocol, as Node's runner, tape and Bats print it.
type tap struct {
	tally
	point, plan, summary pattern
	hasPlan              bool
}

func newTAP() *tap {
	return &tap{
		point:   pattern{sign: "ok ", expression: `^\s*(not )?ok (\d+)(?: -)?(?: (.*?))??(?: # ((?i:skip|todo)).*| # time=.*)?$`},
		plan:    pattern{sign: "1..", expression: `^1\.\.\d+(?: #.*)?$`},
		summary: pattern{sign: "# ", expression: `^# (pass|fail|cancelled|skip|skipped|todo|tests) +(\d+)$`},
	}
}

func (t *tap) read(line string) {
	if found := t.point.match(line); found != nil {
		t.addPoint(found[1] == "", found[2], found[3], found[4] != "")
	} else if found := t.summary.match(line); found != nil {
		t.count(outcomeOfWord(found[1]), number(found[2]))
	} else if t.plan.match(line) != nil || strings.HasPrefix(line, "TAP version ") {
		t.hasPlan = true
	}
}

func (t *tap) addPoint(isOK bool, position, name string, isSkipped bool) {
	if name == "" {
		name = "test " + position
	}
	switch {
	case isSkipped:
		t.add("", name, Skipped)
	case isOK:
		t.add("", name, Passed)
	case isScriptFile(name):
		t.add(name, "", Failed)
	default:
		t.add("", name, Failed)
	}
}

// isScriptFile tells a file that Node could not load, which it reports as it does a test.
func isScriptFile(name string) bool {
	return !strings.Contains(name, " ") && (strings.HasSuffix(name, "js") || strings.HasSuffix(name, "ts")) && strings.Contains(name, ".")
}

func (t *tap) report() Report {
	if !t.hasPlan {
		return Report{}
	}
	counts := t.total
	if !t.hasTotal {
		counts = t.named
	}
	return Report{Tests: t.tests, Counts: counts, HasRunner: true, IsWhole: t.named.Passed >= counts.Passed}
}
