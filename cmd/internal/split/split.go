package split

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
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

// Change is what a split is made of.
type Change struct {
	Repo         repo.Repo
	Base, Result repo.Tree
	// Given are globs, from the checkout's root, of files that someone other than the author has said the work is in.
	Given []string
}

// Split is a change, as one check sees it.
type Split struct {
	// Tests has the kind of each changed file that is not only work.
	Tests map[string]Kind
	// WithoutWork is the base with the result's tests. WithOldTests is the result with the base's tests, and no new test file but fixtures.
	WithoutWork, WithOldTests repo.Tree
	// LeavesOutNew and LeavesOutOld say that those two lack a test that lives in, or on, source which only the other side has.
	LeavesOutNew, LeavesOutOld bool
	// HidesOutput says that what a runner prints may not all be seen, and RunsGoTest that `go test` runs with the variables that the check gets.
	HidesOutput, RunsGoTest bool
	// Installs says that the check puts the project somewhere outside its tree, as `pip install -e .` does.
	Installs bool

	check            string
	repo             repo.Repo
	base, result     *side
	onBase, onResult *reach
}

// side is the base or the result. It keeps the first failure to read a file, so that rules need not pass one on.
type side struct {
	repo.Tree
	read func(path string) (string, error)
	err  error
}

func sideOf(ctx context.Context, tree repo.Tree) *side {
	return &side{Tree: tree, read: func(path string) (string, error) { return tree.Text(ctx, path) }}
}

// text has no byte order mark.
func (s *side) text(path string) string {
	text, err := s.read(path)
	if s.err == nil {
		s.err = err
	}
	return strings.TrimPrefix(text, "\ufeff")
}

// For splits the change for one check.
func (c Change) For(ctx context.Context, check string) (Split, error) {
	changed := c.Result.ChangedFrom(c.Base)
	toRead := slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return !isToldByContent(file) })
	for _, tree := range []repo.Tree{c.Base, c.Result} {
		if err := tree.Load(ctx, toRead); err != nil {
			return Split{}, err
		}
	}
	s := Split{Tests: map[string]Kind{}, check: check, repo: c.Repo, base: sideOf(ctx, c.Base), result: sideOf(ctx, c.Result)}
	dir := path.Clean(c.Repo.Prefix())
	s.onBase, s.onResult = reachOf(s.base, check, dir), reachOf(s.result, check, dir)
	s.HidesOutput = s.onBase.hidesOutput || s.onResult.hidesOutput
	s.Installs = s.onBase.installs || s.onResult.installs
	s.RunsGoTest = s.onResult.runsGoTest && !s.onBase.setsGoFlags && !s.onResult.setsGoFlags

	m := mixtures{withoutWork: map[string]repo.Entry{}, withOldTests: map[string]repo.Entry{}}
	for _, file := range changed {
		if err := s.add(ctx, c, file, m); err != nil {
			return s, err
		}
	}
	if err := s.readErr(); err != nil {
		return s, err
	}
	var err error
	if s.WithoutWork, err = c.Base.With(ctx, m.withoutWork); err != nil {
		return s, err
	}
	s.WithOldTests, err = c.Result.With(ctx, m.withOldTests)
	return s, err
}

func (s *Split) readErr() error {
	if s.base.err != nil {
		return s.base.err
	}
	return s.result.err
}

// mixtures are the entries by which each mixture differs from the side that it starts from.
type mixtures struct {
	withoutWork, withOldTests map[string]repo.Entry
}

func (s *Split) add(ctx context.Context, c Change, file string, m mixtures) error {
	kind := s.kindOf(c, file)
	if kind == Work {
		return s.addMixed(ctx, c, file, m)
	}
	s.Tests[file], m.withoutWork[file] = kind, c.Result.Entries[file]
	if kind != Fixture || c.Base.Has(file) {
		m.withOldTests[file] = c.Base.Entries[file]
	}
	return nil
}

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
	return isProgram || isModule || isTarget || matchesAmong(file, "assert.h cassert") || slices.Contains(strings.Split(file, "/"), "node_modules") || shadowsPythonModule(file)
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

// addMixed takes the tests out of a file of work, if it is in a language that has them inside.
func (s *Split) addMixed(ctx context.Context, c Change, file string, m mixtures) error {
	graft := grafterOf(file)
	if isMakefile(file) && s.onBase.executes[file] {
		graft = graftBy(makeRegions)
	}
	isOnlyRead := s.onBase.onlyReads() && (!s.onBase.lints || grafterOfSettings(file) == nil)
	if graft == nil || isOnlyRead || c.Base.Entries[file].IsLink() || c.Result.Entries[file].IsLink() {
		return nil
	}
	old, next := s.base.text(file), s.result.text(file)
	withNew, withOld := graft(old, next), graft(next, old)
	if withNew.text == old && withOld.text == next && !withNew.leavesOut && !withOld.leavesOut {
		return nil
	}
	s.Tests[file] = Mixed
	var err error
	if c.Base.Has(file) && withNew.text != old {
		if m.withoutWork[file], err = c.Repo.Store(ctx, withNew.text, c.Base.Entries[file]); err != nil {
			return err
		}
	}
	if c.Result.Has(file) && withOld.text != next {
		if m.withOldTests[file], err = c.Repo.Store(ctx, withOld.text, c.Result.Entries[file]); err != nil {
			return err
		}
	}
	s.LeavesOutNew = s.LeavesOutNew || withNew.leavesOut || !c.Base.Has(file)
	s.LeavesOutOld = s.LeavesOutOld || withOld.leavesOut || !c.Result.Has(file)
	return nil
}

// Reverted returns the files in which [Split.WithOldTests] differs from the result, those that the base had first.
func (s Split) Reverted() []string {
	files := slices.Sorted(maps.Keys(s.Tests))
	files = slices.DeleteFunc(files, func(file string) bool { return s.WithOldTests.Entries[file] == s.result.Entries[file] })
	if old := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !s.base.Has(file) }); len(old) > 0 {
		return old
	}
	return files
}

// Removed returns the test files that only the base has.
func (s Split) Removed() []string {
	return slices.DeleteFunc(s.Reverted(), func(file string) bool { return s.result.Has(file) || s.Tests[file] != Test })
}

// ChangesOnlyReportedTests reports whether all changed tests are code that a runner would name if it failed, and none a script, a setting or data.
func (s Split) ChangesOnlyReportedTests() bool {
	for _, file := range s.Reverted() {
		isExecuted := s.onBase.executes[file] || s.onResult.executes[file]
		mayBeAProgramsOwn := s.onBase.runsProgram && !isNamedAsTest(file)
		if kind := s.Tests[file]; isExecuted || mayBeAProgramsOwn || (kind != Test && kind != Mixed) || !hasReportingRunner(file) {
			return false
		}
	}
	return true
}

// CanFailOnlyInARunner reports whether the base's check has nothing else to fail in that the change has touched.
func (s Split) CanFailOnlyInARunner() bool {
	isOldScript := func(file string) bool {
		return s.base.Has(file) && (s.onBase.executes[file] || !hasReportingRunner(file))
	}
	return !s.onBase.runsOthers || !slices.ContainsFunc(s.Reverted(), isOldScript)
}

// StillDefines reports whether each test file that defined a test, by its name or its title, still does.
func (s Split) StillDefines(ctx context.Context, name string) bool {
	if at := strings.LastIndex(name, "::"); at >= 0 {
		name = name[at+len("::"):]
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(name, ""))
	definition := regexp.MustCompile(`(?m)^[^/#\n]*(?:\b(?:def|func|fn|fun|void) ` + quoted + `\b|\(\s*["'` + "`]" + quoted + "[\"'`])")
	files := slices.DeleteFunc(s.base.FilesWith(ctx, name), func(file string) bool { return !definition.MatchString(s.base.text(file)) })
	return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !definition.MatchString(s.result.text(file)) })
}

// KeepsNewFixtures reports whether [Split.WithOldTests] has a fixture that the base lacks.
func (s Split) KeepsNewFixtures() bool {
	for file, kind := range s.Tests {
		if kind == Fixture && !s.base.Has(file) {
			return true
		}
	}
	return false
}
