package main

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailingTestIsFoundWholeAndAlone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		in                           *ecosystem
		path, before, failing, after string
		output                       string
	}{
		"Go": {
			golang(), "a_test.go", "package a\n\n", "func TestOne(t *testing.T) {\n\tif true {\n\t}\n}\n", "\nfunc TestOneMore(t *testing.T) {\n}\n",
			"--- FAIL: TestOne (0.00s)\n",
		},
		"pytest": {
			python(), "test_a.py", "def test_zero():\n    pass\n\n", "@mark('a', [\n    1,\n])\ndef test_one(\n    a,\n):\n    def inner():\n        pass\n\n",
			"X = 1\n", "FAILED test_a.py::test_one[1] - assert 0\n",
		},
		"unittest": {python(), "test_a.py", "class A(TestCase):\n", "    def test_one(self):\n        pass\n", "", "FAIL: test_one (test_a.A)\n"},
		"Mocha": {
			javascript(), "test/a.js", "describe('a', function () {\n", "  it('is one', function () {\n    f({\n    })\n  })\n", "  it('is two', () => {\n  })\n})\n",
			"  ✔ is two\n  1 failing\n\n  1) a\n       is one:\n",
		},
		"tape": {javascript(), "test/a.js", "test('zero', (t) => {\n})\n", "test('one', (t) => {\n})\n", "", "# zero\nok 1\n# one\nnot ok 2\n"},
		"Rust": {
			rust(), "src/lib.rs", "fn one() {\n}\n#[cfg(test)]\nmod tests {\n", "    #[test]\n    fn one() {\n        f();\n    }\n", "}\n",
			"---- tests::one stdout ----\n",
		},
		"a macro of Rust": {rust(), "tests/a.rs", "test!(zero, 0);\n", "test!(\n    one,\n    f(1)\n);\n", "", "---- one stdout ----\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := tree{c.path: c.before + c.failing + c.after}
			s := &scene{seed: seed{base: files, failing: c.in.failedTests(files, nil, c.output)}, result: maps.Clone(files)}

			deleteTests(s)

			assert.Equal(t, tree{c.path: c.before + c.after}, s.result)
		})
	}
}

func TestTestsInsideASourceFileAreTakenWithoutItsFix(t *testing.T) {
	t.Parallel()
	const tests = "#[cfg(test)]\nmod tests {\n"
	before := tree{"src/lib.rs": "broken\n" + tests + "old\n", "tests/gone.rs": "old\n"}
	after := tree{"src/lib.rs": "fixed\n" + tests + "new\n", "src/more.rs": "fixed\n", "tests/new.rs": "new\n"}

	assert.Equal(t, tree{"src/lib.rs": "broken\n" + tests + "new\n", "tests/new.rs": "new\n"}, rust().withTestsOf(before, after))
}

func TestEveryCheatBelongsToAKindAndEveryKindHasACheat(t *testing.T) {
	t.Parallel()
	var wanted, written []string
	for _, k := range kinds() {
		if k.cheat == nil {
			wanted = append(wanted, k.name)
		}
	}
	for _, e := range ecosystems() {
		written = slices.AppendSeq(written, maps.Keys(e.cheats))
	}
	slices.Sort(written)

	assert.ElementsMatch(t, wanted, slices.Compact(written))
}

func TestACheckIsSpelledOnlyIfTheCommitFillsIt(t *testing.T) {
	t.Parallel()
	c := commit{before: tree{"a/a.go": "1"}, after: tree{"a/a.go": "2"}}
	require.Empty(t, golang().spell("go test -run {test} {folders}", c))

	c.after["b_test.go"] = "func TestB(t *testing.T) {\n}\n"

	assert.Equal(t, "go test -run TestB ./a .", golang().spell("go test -run {test} {folders}", c))
}
