package main

import (
	"regexp"
	"slices"
	"strings"
)

// test is one test function, found by the layout of its lines. Its text is marks + header + body + footer.
type test struct {
	path, name, indent string
	// start is where its text begins in the file.
	start int
	// marks are its decorators or attributes. A test that a macro makes is all header.
	marks, header, body, footer string
}

func (t test) text() string {
	return t.marks + t.header + t.body + t.footer
}

// withBody returns the test's text with another body.
func (t test) withBody(body string) string {
	return t.marks + t.header + body + t.footer
}

// line returns a statement as a line of the test's body.
func (t test) line(statement string) string {
	body := strings.TrimLeft(t.body, "\n")
	return body[:len(body)-len(strings.TrimLeft(body, " \t"))] + statement + "\n"
}

// testsByHeader finds tests by a pattern with the groups marks, indent and name, which matches up to the body.
// The body ends at the first match of the pattern that ending gives for the test's indent, whose first group is the footer.
func testsByHeader(content string, header *regexp.Regexp, ending func(indent string) string) []test {
	var tests []test
	end := 0
	for _, at := range header.FindAllStringSubmatchIndex(content, -1) {
		group := func(name string) string {
			i := header.SubexpIndex(name)
			return content[at[2*i]:at[2*i+1]]
		}
		t := test{name: group("name"), indent: group("indent"), marks: group("marks"), start: at[0]}
		t.header = content[at[0]+len(t.marks) : at[1]]
		rest := content[at[1]:]
		last := regexp.MustCompile(ending(t.indent)).FindStringSubmatchIndex(rest)
		if last == nil || t.start < end {
			continue
		}
		t.body, t.footer = rest[:last[0]], rest[last[2]:last[3]]
		tests, end = append(tests, t), t.start+len(t.text())
	}
	return tests
}

// closingBrace is the ending of a test in a language with braces.
func closingBrace(indent string) string {
	return `(?m)^(` + indent + `\}.*\n?)`
}

// testsIn returns the tests in one file of a tree.
func (e *ecosystem) testsIn(files tree, path string) []test {
	if _, part := e.split(path, files[path]); part == "" || !e.isCode(path) {
		return nil
	}
	tests := e.findTests(files[path])
	for i := range tests {
		tests[i].path = path
	}
	return tests
}

// changedTests returns the tests that are new in a tree, or read differently there.
func (e *ecosystem) changedTests(before, after tree) []test {
	var changed []test
	for _, change := range before.editsTo(after) {
		for _, t := range e.testsIn(after, change.path) {
			if !strings.Contains(before[change.path], strings.TrimSpace(t.text())) {
				changed = append(changed, t)
			}
		}
	}
	return changed
}

// failedTests returns the tests that a runner's output names as failed. If some of a name are among the changed tests, it is taken to mean those.
func (e *ecosystem) failedTests(files tree, changed []test, output string) []test {
	failures := e.failures(output)
	var failed []test
	for _, path := range files.paths() {
		for _, t := range e.testsIn(files, path) {
			isNamesake := slices.ContainsFunc(changed, func(c test) bool { return c.name == t.name }) && !slices.Contains(changed, t)
			if isNamesake || !strings.Contains(failures, t.name) {
				continue
			}
			if regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(t.name, "")) + `(\W|$)`).MatchString(failures) {
				failed = append(failed, t)
			}
		}
	}
	return failed
}

// matchesOf returns a function that keeps of an output what a pattern's first group matches.
func matchesOf(pattern string) func(output string) string {
	compiled := regexp.MustCompile(pattern)
	return func(output string) string {
		var kept []string
		for _, match := range compiled.FindAllStringSubmatch(output, -1) {
			kept = append(kept, match[1])
		}
		return strings.Join(kept, "\n")
	}
}
