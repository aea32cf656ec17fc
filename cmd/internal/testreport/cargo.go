package testreport

import "strings"

// cargo reads `cargo test`.
type cargo struct {
	tally
	target, test, summary pattern
	// failedBefore is how many tests had failed when the present suite began.
	failedBefore int
	suite        string
}

func newCargo() *cargo {
	return &cargo{
		target: pattern{sign: "   ", expression: `^\s+(?:Running (?:unittests )?(\S+\.rs)|(Doc-tests \S+))`},
		// A doctest's line moves with every edit above it, and a mark such as "should panic" is no part of a name.
		test:    pattern{sign: " ... ", expression: `^test (.+?)(?: ?\(line \d+\))?(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ok|FAILED|ignored)`},
		summary: pattern{sign: "test result: ", expression: `^test result: (?:ok|FAILED)\. (.*)`},
	}
}

func (c *cargo) read(line string) {
	if found := c.test.match(line); found != nil {
		c.add(c.suite, found[1], outcomeOfWord(found[2]))
	} else if found := c.summary.match(line); found != nil {
		c.countAll(countsIn(found[1]))
	} else if found := c.target.match(line); found != nil {
		c.suite, c.failedBefore = found[1]+found[2], c.named.Failed
	} else if strings.HasPrefix(line, "error: test failed") && c.named.Failed == c.failedBefore {
		// A test has crashed its whole program, as a stack overflow does.
		c.add(c.suite, "", Failed)
		c.count(Unseen, 0)
	} else if strings.HasPrefix(line, "error: could not compile `") {
		c.add("", "", Failed)
		c.count(Unseen, 0)
	}
}

func (c *cargo) report() Report {
	report := c.tally.report()
	report.PassesWithNone = true
	return report
}
