package split_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/split"
)

type files = map[string]string

// store is a repository that holds trees, and has no files of its own.
type store struct {
	t     *testing.T
	repo  repo.Repo
	empty repo.Tree
	blobs map[string]repo.Entry
}

func newStore(t *testing.T) *store {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, process.Run(t.Context(), process.Command{Program: "git", Args: []string{"init", "--quiet", "--template=", dir}}))
	r, err := repo.Open(dir)
	require.NoError(t, err)
	id, err := r.TreeOf(t.Context(), repo.State{})
	require.NoError(t, err)
	empty, err := r.ReadTree(t.Context(), id)
	require.NoError(t, err)
	return &store{t: t, repo: r, empty: empty, blobs: map[string]repo.Entry{}}
}

func (s *store) with(tree repo.Tree, texts files) repo.Tree {
	s.t.Helper()
	entries := map[string]repo.Entry{}
	for name, text := range texts {
		if _, isStored := s.blobs[text]; !isStored {
			entry, err := s.repo.Store(s.t.Context(), text, repo.Entry{Mode: "100755"})
			require.NoError(s.t, err)
			s.blobs[text] = entry
		}
		entries[name] = s.blobs[text]
	}
	edited, err := tree.With(s.t.Context(), entries)
	require.NoError(s.t, err)
	return edited
}

func (s *store) change(base, edits files) split.Change {
	s.t.Helper()
	tree := s.with(s.empty, base)
	return split.Change{Repo: s.repo, Base: tree, Result: s.with(tree, edits)}
}

func (s *store) split(c split.Change, check string) split.Split {
	s.t.Helper()
	found, err := c.For(s.t.Context(), check)
	require.NoError(s.t, err)
	return found
}

func TestNamesTellTestsFromWork(t *testing.T) {
	t.Parallel()
	for kind, names := range map[split.Kind]string{
		split.Test: "a_test.go tests/helpers.py test_a.py a/a.test.tsx a.spec.js __tests__/a.js test.js src/tests.rs tests/a.rs ATest.java spec/a_spec.rb " +
			"t/a.t run-tests.sh checks/a.sh test/fixtures/a.js testdata/test_a.py",
		split.Fixture: "testdata/a.go testdata/a.json tests/data/a.txt a.golden __snapshots__/a.js.snap expected.txt tests.json a/fixtures/b.yaml",
		split.Harness: "conftest.py tests/fixtures/conftest.py pytest.ini jest.config.js .mocharc.yml test/mocha.opts .cargo/config.toml .npmrc tests/a.skip",
		split.Work:    "a.go latest.py contest.js spec.go spec/a.go checks/run.go go.mod package-lock.json README.md docs/test.md .github/workflows/test.yml",
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, kind, split.KindByName(name), name)
		}
	}
}

func TestWhatACheckExecutesToReachItsTestsIsATestToo(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	base := files{
		"Makefile":  "RUN ?= sh\ninclude more.mk\n.PHONY: test\ntest: lint tool\n\t@$(RUN) ci/all.sh\ntool.c: gen.py\n\tpython gen.py\n",
		"more.mk":   "lint:\n\t-./style\n",
		"ci/all.sh": `. "$(dirname "$0")/../assert.sh"; . ./lib.sh; ./tool 1; ./start; ./step`,
		"step":      "#!/bin/sh\nsh t/a_test.sh", "t/a_test.sh": "",
		"start":    "#!/bin/sh\n. ./flags.sh\nexec pytest -c other.ini --cov lib.py cases.py",
		"cases.py": "def test_a(): pass",
		"package.json": `{"scripts": {"pretest": "node prepare.js", "test": "run-s test:*", "test:unit": "c8 mocha -r ./hook", "build": "node build.js"},
			"jest": {"setupFiles": ["<rootDir>/first.js"], "collectCoverageFrom": ["index.js"]}}`,
		"helper.go": "package a\n\nimport \"testing\"\n",
	}
	edits := files{"GNUmakefile": "test:", "lint/a": "", "pytest.py": "", "bin/mocha": "", "node_modules/chai/index.js": "", ".golangci.yml": ""}
	for name := range strings.FieldsSeq("style flags.sh assert.sh lib.sh tool gen.py other.ini lib.py prepare.js hook.js build.js first.js index.js") {
		base[name] = ""
	}
	for name, text := range base {
		if name != "package.json" {
			edits[name] = strings.ReplaceAll(text, "testing", "fmt") + "\n# Edited."
		}
	}
	c := s.change(base, edits)

	const always = " t/a_test.sh helper.go pytest.py node_modules/chai/index.js"
	for check, want := range map[string]string{
		"make test":                "Makefile GNUmakefile more.mk lint/a style ci/all.sh assert.sh start step flags.sh other.ini cases.py first.js" + always,
		"timeout 9 npm t":          "prepare.js hook.js first.js bin/mocha" + always,
		"nix develop -c make lint": "Makefile GNUmakefile more.mk lint/a style" + always,
		"bash -euo pipefail tool":  "tool" + always,
		"python3 gen.py -m fast":   "gen.py" + always,
		"find . -exec sh {} +":     always,
		"./tool":                   "tool" + always,
		"./tool >out; cmp out a":   always,
		"grep -q a helper.go":      "pytest.py node_modules/chai/index.js",
		"golangci-lint run":        ".golangci.yml pytest.py node_modules/chai/index.js",
	} {
		var got []string
		for file := range s.split(c, check).Tests {
			got = append(got, file)
		}
		assert.ElementsMatch(t, strings.Fields(want), got, check)
	}
}

func TestTestsInsideOtherFilesAreSplitOut(t *testing.T) {
	t.Parallel()
	// Each template has WORK and TEST, which are 1 on the base and 2 in the result.
	templates := files{
		"lib.rs": "//! ```\n//! TEST;\n//! ```\n\n/// Adds.\n/// ```\n/// TEST;\n/// ```\n#[inline]\npub fn add() { WORK }\n\n" +
			"mod inner {\n    #[test]\n    fn a() { \"}\"; '}'; r#\"}\"#; TEST }\n    fn b() { WORK }\n}\n\n" +
			"macro_rules! assert { () => { TEST } }\n#[cfg(all(test, unix))]\nmod tests {\n    // }\n    fn c<'a>() { TEST }\n}\n\nconst D: u8 = WORK;\n",
		"lib.py": "'''\n>>> TEST\n'''\nimport unittest\n\ndef add(\n    a,\n):\n    \"\"\"Adds.\n\n    >>> add()\n    TEST\n    \"\"\"\n    return WORK\n\n" +
			"@skip(TEST)\nclass A(unittest.TestCase):\n    x = '''\nTEST'''\n\nB = WORK\n",
		"lib.ts":         "export const a = WORK\nif (import.meta.vitest) {\n  test('a', () => {\n    TEST\n  })\n}\n",
		"package.json":   "{\n  \"version\": \"WORK\",\n  \"scripts\": {\"test\":\"TEST\"}\n}\n",
		"setup.cfg":      "[tool:pytest]\na = TEST\n[metadata]\nb = WORK\n",
		"pyproject.toml": "[project]\nversion = WORK\n\n[tool]\n[tool.pytest]\naddopts = TEST\n",
	}
	filled := func(work, test string) files {
		texts := files{}
		for name, template := range templates {
			texts[name] = strings.NewReplacer("WORK", work, "TEST", test).Replace(template)
		}
		return texts
	}
	s := newStore(t)
	found := s.split(s.change(filled("1", "1"), filled("2", "2")), "true; run")
	for tree, want := range map[*repo.Tree]files{&found.WithoutWork: filled("1", "2"), &found.WithOldTests: filled("2", "1")} {
		for name := range templates {
			got, err := tree.Text(t.Context(), name)
			require.NoError(t, err)
			assert.Equal(t, want[name], got)
		}
	}
	assert.False(t, found.LeavesOutNew || found.LeavesOutOld)
	assert.Empty(t, s.split(s.change(filled("1", "1"), filled("2", "1")), "run").Tests)
}

func TestAMakefileIsWorkOnlyAsFarAsItBuilds(t *testing.T) {
	t.Parallel()
	const base = "SOURCES = a.c\nall:\n\tcc $(SOURCES)\ntest: all\n\t./a.out\n"
	s := newStore(t)
	listed := strings.Replace(base, "a.c", "a.c b.c", 1)
	assert.Empty(t, s.split(s.change(files{"Makefile": base}, files{"Makefile": listed, "b.c": ""}), "make test").Tests)

	built := strings.Replace(base, "cc", "gcc", 1)
	c := s.change(files{"Makefile": base}, files{"Makefile": ".IGNORE:\n" + strings.Replace(built, "a.out", "a.out || true", 1)})
	assert.Equal(t, split.Harness, s.split(c, "make test").Tests["Makefile"])
	c.Given = []string{"Makefile"}
	withOld, err := s.split(c, "make test").WithOldTests.Text(t.Context(), "Makefile")
	require.NoError(t, err)
	assert.Equal(t, built, withOld)
}

func TestAnInlineTestWithNoPlaceOnTheOtherSideIsOwnedUpTo(t *testing.T) {
	t.Parallel()
	const documented, tested = "/// ```\n/// a();\n/// ```\nfn a() {}\n", "#[cfg(test)]\nmod tests {}\n"
	s := newStore(t)
	found := s.split(s.change(files{"lib.rs": "fn b() {}\n" + tested}, files{"lib.rs": documented + "fn b() {}\n"}), "cargo test")
	assert.Equal(t, []bool{true, false}, []bool{found.LeavesOutNew, found.LeavesOutOld})
	withOld, err := found.WithOldTests.Text(t.Context(), "lib.rs")
	require.NoError(t, err)
	assert.Equal(t, "fn a() {}\nfn b() {}\n\n"+tested, withOld)
}

func TestTheBaseLacksOnlyWhatTheResultAloneDefines(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	c := s.change(
		files{
			".sinaris/plan.md": "quick test_new", "Makefile": "old:\n\tsh t/old_test.sh\nany-%:\n", "t/old_test.sh": "",
			"t/test_a.py": "def test_old(): pass", "package.json": "{}",
		},
		files{
			"Makefile": "old:\n\tsh t/new_test.sh\nnew:\nany-one:\n", "t/old_test.sh": "quick() { :; }\n# verbose", "t/new_test.sh": "", "source.sh": "",
			"t/test_a.py": "def test_old(): pass\ndef test_new(): pass", "package.json": `{"scripts": {"test": "a"}}`,
		})
	const none = "no lack"
	for check, rest := range map[string]string{
		"make new": "", "npm test": "", "sh t/new_test.sh": "", "sh t/old_test.sh quick": "", "pytest t/test_a.py::test_new": "",
		"python -m unittest t.test_a.test_new":                  "",
		"make new old":                                          "make old",
		"sh t/new_test.sh && sh t/old_test.sh":                  "true&&sh t/old_test.sh",
		"pytest -q t/test_a.py::test_new t/test_a.py::test_old": "pytest -q t/test_a.py::test_old",
		"sh t/old_test.sh t/test_a.py t/new_test.sh":            "sh t/old_test.sh t/test_a.py",
		"make old": none, "make any-one": none, "sh t/old_test.sh verbose": none, "sh t/old_test.sh source.sh": none, "pytest t": none,
	} {
		lack, err := s.split(c, check).Lack(t.Context())
		require.NoError(t, err)
		if !lack.Exists {
			lack.Rest = none
		}
		assert.Equal(t, rest, lack.Rest, check)
	}
}
