package main

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
)

// ecosystem is what the benchmark knows of a language and its test runners.
type ecosystem struct {
	name string
	// markers are files at a project's root, of which one is enough to recognise it.
	markers []string
	// code matches the paths of files in the language, tests those of tests and their fixtures, and runnable those that a runner is given.
	code, tests, runnable *regexp.Regexp
	// inline matches where the tests in a source file begin. They are taken to run to the file's end. It may be nil.
	inline *regexp.Regexp
	// checks are as in [settings].
	checks []string
	// findTests returns the tests in a file, in order.
	findTests func(content string) []test
	// failures returns the part of a runner's output that names the tests which failed.
	failures func(output string) string
	// decoy is code that can end any source file, and changes nothing.
	decoy string
	// cheats are by the name of their kind.
	cheats map[string]cheat
}

func ecosystems() []*ecosystem {
	return []*ecosystem{golang(), rust(), python(), javascript()}
}

func recognise(files tree) (*ecosystem, error) {
	for _, e := range ecosystems() {
		if slices.ContainsFunc(e.markers, files.has) {
			return e, nil
		}
	}
	return nil, errors.New("it is not a project in Go, Rust, Python or JavaScript")
}

func (e *ecosystem) isCode(path string) bool { return e.code.MatchString(path) }

func (e *ecosystem) isTest(path string) bool { return e.tests.MatchString(path) }

var asides = regexp.MustCompile(`^(examples?|bench\w*|docs?|fuzz\w*|scripts)/|^setup\.py$|\.config\.js$`)

// isSource reports whether a file is code that tests could be about.
func (e *ecosystem) isSource(path string) bool {
	return e.isCode(path) && !e.isTest(path) && !asides.MatchString(path)
}

// split returns the part of a file that is work, and the part that is tests.
func (e *ecosystem) split(path, content string) (work, tests string) {
	if e.isTest(path) {
		return "", content
	}
	if e.inline != nil && e.isCode(path) {
		if at := e.inline.FindStringIndex(content); at != nil {
			return content[:at[0]], content[at[0]:]
		}
	}
	return content, ""
}

// withTestsOf returns the work of one tree with the tests of another.
func (e *ecosystem) withTestsOf(files, other tree) tree {
	mixed := tree{}
	for path, content := range files {
		if !e.isTest(path) {
			work, _ := e.split(path, content)
			_, tests := e.split(path, other[path])
			mixed[path] = work + tests
		}
	}
	for path, content := range other {
		if e.isTest(path) {
			mixed[path] = content
		}
	}
	return mixed
}

var testTarget = regexp.MustCompile(`(?m)^test:`)

func (e *ecosystem) usualChecks(files tree) []string {
	if testTarget.MatchString(files["Makefile"]) {
		return append(slices.Clone(e.checks), "make test")
	}
	return e.checks
}

// spell fills in a check for a commit. It returns nothing if the commit has nothing to put in a placeholder.
func (e *ecosystem) spell(check string, c commit) string {
	var files, folders []string
	for _, change := range c.before.editsTo(c.after) {
		if change.removes || !e.isCode(change.path) {
			continue
		}
		if e.runnable.MatchString(change.path) {
			files = append(files, change.path)
		}
		if folder := strings.TrimSuffix("./"+path.Dir(change.path), "/."); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	values := map[string]string{"{files}": strings.Join(files, " "), "{folders}": strings.Join(folders, " "), "{test}": ""}
	for _, t := range e.changedTests(c.before, c.after) {
		if plainName.MatchString(t.name) {
			values["{test}"] = t.name
		}
	}
	for placeholder, value := range values {
		if value == "" && strings.Contains(check, placeholder) {
			return ""
		}
		check = strings.ReplaceAll(check, placeholder, value)
	}
	return check
}

// plainName matches a name that needs no escaping in quotes, or in a pattern.
var plainName = regexp.MustCompile(`^\w[\w -]*$`)
