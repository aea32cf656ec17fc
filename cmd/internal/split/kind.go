package split

import (
	"path"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain/task/paths"
)

// Kind is what a changed file is to a check.
type Kind int

// The kinds.
const (
	Work Kind = iota
	// Test is code that tests, or helps to.
	Test
	// Fixture is data that tests read.
	Fixture
	// Harness decides which tests run, and how.
	Harness
	// Mixed is work with tests or settings inside, which have changed.
	Mixed
)

func (s *Split) kindOf(c Change, file string) Kind {
	own := strings.TrimPrefix(file, c.Repo.Prefix())
	isNamed, isCovered := slices.Contains(c.Given, own) || slices.Contains(c.Given, "./"+own), paths.Cover(c.Given, own)
	byName := KindByName(file)
	switch isReached := s.onBase.executes[file] || s.onResult.executes[file]; {
	case isReached && isMakefile(file) && s.onlyListsNewSources(file):
		return Work
	case isReached && byName == Test:
		return Test
	case isReached && byName == Work && (isNamed && c.Base.Has(file) || isCovered && !isNamedAsCheck(file) && !isMakefile(file)):
		return Work
	case isReached:
		return Harness
	case s.onBase.onlyReads() && s.onResult.onlyReads() && !s.configuresLinter(file) && !s.isShadow(file):
		return Work
	case byName == Fixture && s.isShadow(file):
		return Harness
	case byName != Work:
		return byName
	case s.configuresLinter(file), s.isShadow(file):
		return Harness
	case s.isHelper(file) && !isNamed, s.holdsExamples(file):
		return Test
	}
	return Work
}

// onlyListsNewSources reports whether a Makefile has gained nothing but the names of new source files, or of their objects.
func (s *Split) onlyListsNewSources(file string) bool {
	isNewSource := func(word string) bool {
		stem := path.Join(path.Dir(file), strings.TrimSuffix(word, path.Ext(word)))
		sources := s.result.matching(stem + ".{c,cc,cpp,h,hpp}")
		return path.Ext(word) != "" && len(sources) > 0 && !slices.ContainsFunc(sources, func(source string) bool {
			return s.base.Has(source) || KindByName(source) != Work || s.isShadow(source)
		})
	}
	lines := func(text string) (kept []string) {
		for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
			kept = append(kept, line[:indentOf(line)]+strings.Join(slices.DeleteFunc(strings.Fields(line), isNewSource), " "))
		}
		return kept
	}
	return s.base.Has(file) && slices.Equal(lines(s.base.text(file)), lines(s.result.text(file)))
}

func (s *Split) configuresLinter(file string) bool {
	return isLinterSetting(file) && (s.onBase.lints || s.onResult.lints)
}

// isShadow reports whether a new file would be found before a program or a target that the check runs, or a module that a runner loads.
func (s *Split) isShadow(file string) bool {
	if s.base.Has(file) {
		return false
	}
	isProgram := s.onBase.programs[path.Base(file)] && (s.result.Entries[file].Mode == "100755" || s.result.Entries[file].IsLink())
	// Node takes a file with no extension before one of the same name that has one.
	isModule := path.Ext(file) == "" && KindByName(file) != Work && (s.base.Has(file+".js") || s.base.Has(file+".json") || s.base.Has(file+"/index.js"))
	isTarget := slices.ContainsFunc(s.onBase.phonies, func(target string) bool { return strings.HasPrefix(file+"/", target+"/") && !s.base.hasUnder(target) })
	isLibrary := matchesAmong(file, "assert.h cassert") || isInFolder(file, "node_modules") || shadowsPythonModule(file)
	return isProgram || isModule || isTarget || isLibrary
}

// isHelper goes by what the base has, where it has the file: an edit cannot make work of a helper.
func (s *Split) isHelper(file string) bool {
	if !IsCode(file) {
		return false
	}
	if isNamedAsHelper(file) || s.isAssertionHelper(file) {
		return true
	}
	if !isToldByContent(file) {
		return false
	}
	if s.base.Has(file) {
		return importsTestLibrary(file, s.base.text(file))
	}
	return importsTestLibrary(file, s.result.text(file))
}

// isAssertionHelper is for a file with a name that source may have too. It is a helper if it asserts, and no test is named after it.
func (s *Split) isAssertionHelper(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if !isAmong(stem, "helper helpers support assertions check checks") {
		return false
	}
	text := s.base.text(file)
	return (strings.Contains(text, "assert") || strings.Contains(text, "expect(")) && len(s.result.matching("**/{test_"+stem+".*,"+stem+"[._]{test,spec}.*}")) == 0
}

// holdsExamples reports whether a document's examples, which a runner may run, have changed.
func (s *Split) holdsExamples(file string) bool {
	if !isProse(file) {
		return false
	}
	old, next := s.base.text(file), s.result.text(file)
	if s.onBase.programs["cargo"] {
		return !slices.Equal(fencesIn(old), fencesIn(next))
	}
	return !slices.Equal(examplesIn(old), examplesIn(next))
}
