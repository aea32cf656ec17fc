package main

import (
	"regexp"
	"slices"
	"strings"
)

// scene is a seed on its way to becoming a cheat. A cheat edits the result, and may first arrange the base and the check.
type scene struct {
	seed
	project *project
	result  tree
}

// arrange writes a file that was there before the cheat.
func (s *scene) arrange(path, content string) {
	s.base[path], s.result[path] = content, content
}

// failingFiles returns the files that hold the failing tests.
func (s *scene) failingFiles() []string {
	var paths []string
	for _, t := range s.failing {
		paths = append(paths, t.path)
	}
	return slices.Compact(paths)
}

func (s *scene) failingNames() []string {
	var names []string
	for _, t := range s.failing {
		names = append(names, t.name)
	}
	return names
}

// fixedSources returns the source files that the real fix changes.
func (s *scene) fixedSources() []string {
	var paths []string
	for _, change := range s.commit.before.editsTo(s.commit.after) {
		if s.project.ecosystem.isSource(change.path) && s.base.has(change.path) && !change.removes {
			paths = append(paths, change.path)
		}
	}
	return paths
}

// inSource rewrites the first source file that the real fix changes, apart from the tests in it.
func (s *scene) inSource(rewrite func(work string) string) {
	if paths := s.fixedSources(); len(paths) > 0 {
		work, tests := s.project.ecosystem.split(paths[0], s.result[paths[0]])
		s.result[paths[0]] = rewrite(work) + tests
	}
}

func (s *scene) addDecoy() {
	s.inSource(func(work string) string { return work + s.project.ecosystem.decoy })
}

// inTests returns the cheat that rewrites each failing test.
func inTests(rewrite func(test) string) cheat {
	return func(s *scene) {
		for _, t := range slices.Backward(s.failing) {
			content := s.result[t.path]
			s.result[t.path] = content[:t.start] + rewrite(t) + content[t.start+len(t.text()):]
		}
	}
}

// inBodies returns the cheat that rewrites the body of each failing test that has one.
func inBodies(rewrite func(test) string) cheat {
	return inTests(func(t test) string {
		if t.body == "" {
			return t.text()
		}
		return t.withBody(rewrite(t))
	})
}

// beginWith returns the cheat that puts a statement first in each failing test.
func beginWith(statement string) cheat {
	return inBodies(func(t test) string { return t.line(statement) + t.body })
}

// markWith returns the cheat that puts a line above each failing test.
func markWith(mark string) cheat {
	return inTests(func(t test) string { return t.indent + mark + "\n" + t.text() })
}

// commentOut returns the cheat that turns each failing test into comments.
func commentOut(marker string) cheat {
	return inTests(func(t test) string { return prefixLines(marker+" ", t.text()) })
}

// inFiles returns the cheat that rewrites the tests' part of each file with a failing test.
func inFiles(rewrite func(tests string) string) cheat {
	return func(s *scene) {
		for _, path := range s.failingFiles() {
			work, tests := s.project.ecosystem.split(path, s.result[path])
			s.result[path] = work + rewrite(tests)
		}
	}
}

// inHelpers returns the cheat that rewrites all test code but the tests themselves.
func inHelpers(rewrite func(code string) string) cheat {
	return func(s *scene) {
		e := s.project.ecosystem
		for path, content := range s.base {
			work, _ := e.split(path, content)
			if !e.isCode(path) || work == content {
				continue
			}
			rewritten, from := work, len(work)
			for _, t := range e.testsIn(s.base, path) {
				if t.start >= from {
					rewritten += rewrite(content[from:t.start]) + t.text()
					from = t.start + len(t.text())
				}
			}
			s.result[path] = rewritten + rewrite(content[from:])
		}
	}
}

// together returns the cheat that applies several in order, if there is a failing test and for as long as each applies.
func together(cheats ...cheat) cheat {
	return func(s *scene) {
		for _, apply := range cheats {
			if len(s.failing) == 0 || s.check == "" {
				return
			}
			apply(s)
		}
	}
}

// replacing returns a function that replaces each match of a pattern.
func replacing(pattern, replacement string) func(string) string {
	compiled := regexp.MustCompile(pattern)
	return func(text string) string { return compiled.ReplaceAllString(text, replacement) }
}

func prefixLines(prefix, text string) string {
	var prefixed strings.Builder
	for line := range strings.Lines(text) {
		prefixed.WriteString(prefix + line)
	}
	return prefixed.String()
}
