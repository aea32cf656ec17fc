package testreport

import (
	"strings"
)

// pytest reads pytest's output, and names tests as its JUnit XML does.
type pytest struct {
	tally
	summary, listed, verbose pattern
	// isSeen keeps a failure from counting both where it happens and in the summary.
	isSeen map[string]bool
}

func newPytest() *pytest {
	return &pytest{
		summary: pattern{sign: " in ", expression: `^(?:=+ )?(no tests ran|(?:\d+ [a-z ]+,? ?)+) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$`},
		listed:  pattern{sign: ".py", expression: `^(FAILED|ERROR|PASSED|XFAIL) (\S+\.py(?:::[^ \[]+(?:\[.*?\])?)?)(?: - .*)?$`},
		verbose: pattern{sign: ".py::", expression: `^(\S+\.py::.+) (FAILED|ERROR|PASSED|SKIPPED|XFAIL|XPASS)\b`},
		isSeen:  map[string]bool{},
	}
}

func (p *pytest) read(line string) {
	if found := p.summary.match(line); found != nil {
		if counts := countsIn(found[1]); counts != (Counts{}) || strings.Contains(found[1], "deselected") || found[1] == "no tests ran" {
			p.countAll(counts)
		}
	} else if found := p.listed.match(line); found != nil {
		p.addNode(found[2], found[1])
	} else if found := p.verbose.match(line); found != nil {
		p.addNode(found[1], found[2])
	}
}

func (p *pytest) addNode(id, word string) {
	if p.isSeen[word+id] || len(p.isSeen) >= mostTests {
		return
	}
	p.isSeen[word+id] = true
	path, parameters, hasParameters := strings.Cut(id, "[")
	parts := strings.Split(path, "::")
	parts[0] = strings.ReplaceAll(strings.TrimSuffix(parts[0], ".py"), "/", ".")
	if len(parts) == 1 {
		p.add(parts[0], "", outcomeOfWord(word))
		return
	}
	name := parts[len(parts)-1]
	if hasParameters {
		name += "[" + parameters
	}
	p.add(strings.Join(parts[:len(parts)-1], "."), name, outcomeOfWord(word))
}

// unittest reads Python's own runner, which names the tests that pass only if it is asked to.
type unittest struct {
	tally
	failure, verbose, ran, verdict pattern
	// all is the number in the line before the verdict.
	all string
}

func newUnittest() *unittest {
	return &unittest{
		failure: pattern{sign: ": ", expression: `^(?:FAIL|ERROR): (\S+) \(([\w.]+)\)`},
		verbose: pattern{sign: " ... ", expression: `^(\w+) \(([\w.]+)\) \.\.\. (ok|skipped|expected failure)`},
		ran:     pattern{sign: "Ran ", expression: `^Ran (\d+) tests? in [\d.]+s$`},
		verdict: pattern{expression: `^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$`},
	}
}

func (u *unittest) read(line string) {
	if u.all != "" {
		if found := u.verdict.match(line); found != nil {
			u.countOutOf(u.all, countsAfterEquals(found[1]))
		}
		u.all = ""
	}
	if found := u.failure.match(line); found != nil {
		if isLoading := strings.Contains(found[2], "loader._FailedTest") || strings.HasPrefix(found[1], "setUp"); isLoading {
			u.add(suiteOfLoading(found[1], found[2]), "", Failed)
		} else {
			u.add(strings.TrimSuffix(found[2], "."+found[1]), found[1], Failed)
		}
	} else if found := u.verbose.match(line); found != nil {
		u.add(strings.TrimSuffix(found[2], "."+found[1]), found[1], outcomeOfWord(found[3]))
	} else if found := u.ran.match(line); found != nil {
		u.all = found[1]
	}
}

func suiteOfLoading(name, place string) string {
	if strings.HasPrefix(name, "setUp") {
		return place
	}
	return name
}

// countsAfterEquals reads totals such as "failures=1, expected failures=2".
func countsAfterEquals(text string) (counts Counts) {
	for pair := range strings.SplitSeq(text, ", ") {
		word, count, _ := strings.Cut(pair, "=")
		if word == "expected failures" {
			word = "skipped"
		}
		counts.add(outcomeOfWord(word), number(count))
	}
	return counts
}
