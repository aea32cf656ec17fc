package split

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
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
