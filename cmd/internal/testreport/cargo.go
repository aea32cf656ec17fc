package testreport

import "strings"

// cargo reads `cargo test`.
type cargo struct {
	tally
	target, test, summary pattern
	suite                 string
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
		c.suite = found[1] + found[2]
	} else if strings.HasPrefix(line, "error: could not compile `") {
		c.add("", "", Failed)
		c.count(Unseen, 0)
	}
}
