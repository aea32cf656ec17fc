package testreport

import "strings"

// ctest reads CMake's runner, which has a line for each test.
type ctest struct {
	tally
	test pattern
}

func newCTest() *ctest {
	return &ctest{test: pattern{sign: " Test ", expression: `^ *\d+/\d+ Test +#\d+: (.+?) \.+[ *]*(\w.*?) +[\d.]+ sec$`}}
}

func (c *ctest) read(line string) {
	found := c.test.match(line)
	if found == nil {
		return
	}
	outcome := Failed
	if found[2] == "Passed" {
		outcome = Passed
	} else if found[2] == "Skipped" || strings.Contains(found[2], "Disabled") {
		outcome = Skipped
	}
	c.add("ctest", found[1], outcome)
	c.count(outcome, 1)
}
