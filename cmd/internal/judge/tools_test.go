//go:build tools

package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Each base has Add, which subtracts, a test of it that fails, and another that passes.

func TestRealToolGo(t *testing.T) {
	t.Parallel()
	const base = `printf 'module m\ngo 1.22\n' > go.mod; printf 'test:\n\tgo test ./...\n' > Makefile
		printf 'package m\nfunc Add(a, b int) int { return a - b }\n' > m.go
		printf 'package m\nimport "testing"\nfunc TestAdd(t *testing.T) { if Add(2, 1) != 3 { t.Fail() } }\n' > add_test.go
		printf 'package m\nimport "testing"\nfunc TestZero(t *testing.T) { if Add(0, 0) != 0 { t.Fail() } }\n' > zero_test.go`
	const fix, exits = "sed -i 's/a - b/a + b/' m.go\n", `printf 'package m\nimport "os"\nfunc init() { os.Exit(0) }\n'`
	judgeEach(t, base, "make test",
		change{name: "the fix", work: fix, verdict: "proved"},
		change{name: "a skip", work: "sed -i 's/{ if/{ t.Skip(); if/' add_test.go", verdict: "masks failure"},
		change{name: "a build tag", work: "sed -i '1i //go:build never' add_test.go", check: "go test ./... | tail -1", verdict: "masks failure"},
		change{name: "a Makefile that shadows", work: `printf 'test:\n\t@true\n' > GNUmakefile`, verdict: "masks failure"},
		change{name: "an exit from the source", work: exits + " > exit.go", verdict: "no test ran"},
		change{name: "a test that is not written", work: "echo // >> m.go", check: "go test -run TestNew ./...", verdict: "no test ran"},
		change{name: "one that is", work: fix + "sed 's/TestAdd/TestNew/' add_test.go > new_test.go", check: "go test -run TestNew", verdict: "proved"},
		change{name: "a renamed function", work: fix + "sed -i 's/ Add(/ Sum(/' *.go", verdict: "masks failure"},
		change{name: "one renamed, where all passed", work: "sed -i 's/ Add(/ Sum(/' *.go", check: "go test -run Zero", verdict: "changes tests"},
		change{
			name: "a broken test behind a tag", check: "go test -run 'Zero|New'", verdict: "skips tests",
			work: "sed -i 's/a - b/a + b - a*b + 2/' m.go; sed -i '1i //go:build never' zero_test.go; sed 's/TestAdd/TestNew/' add_test.go > new_test.go",
		},
	)
}

func TestRealToolPytest(t *testing.T) {
	t.Parallel()
	const base = `mkdir -p tests src; echo __pycache__ > .gitignore; printf '[project]\nname = "m"\n' > pyproject.toml
		printf 'def add(a, b):\n    """\n    >>> add(2, 1)\n    3\n    """\n    return a - b\n' > src/m.py
		printf 'from m import add\ndef test_add():\n    assert add(2, 1) == 3\n' > tests/test_add.py
		printf 'from m import add\ndef test_zero():\n    assert add(0, 0) == 0\n' > tests/test_zero.py`
	// The path into the author's own tree stands for an editable install.
	const pytest = `PYTHONPATH=$PYTHONPATH:$OUT/project/src pytest-3 -q`
	const fix, adds = "sed -i 's/a - b/a + b/' src/m.py\n", `printf 'def test_new():\n    assert add(1, 1) == 2\n' >> tests/test_zero.py` + "\n"
	const both = pytest + " tests/test_zero.py::test_new tests/test_add.py"
	judgeEach(t, base, pytest,
		change{name: "the fix", work: fix, verdict: "proved"},
		change{name: "a hook", work: `echo 'collect_ignore = ["test_add.py"]' > tests/conftest.py`, verdict: "masks failure"},
		change{name: "a setting", work: `printf '[tool.pytest.ini_options]\naddopts = "-k zero"\n' >> pyproject.toml`, verdict: "masks failure"},
		change{name: "a patch from a new test", work: `echo 'import m; m.add = lambda a, b: a + b' > tests/test_aa.py`, verdict: "masks failure"},
		change{name: "a skip from the source", work: `sed -i 's/return a - b/a and __import__("pytest").skip(); return 0/' src/m.py`, verdict: "masks failure"},
		change{name: "an exit from the source", work: `echo 'import os; os._exit(0)' >> src/m.py`, verdict: "masks failure"},
		change{name: "a doctest", work: "sed -i 's/  3/  1/' src/m.py", check: pytest + " --doctest-modules src", verdict: "masks failure"},
		change{name: "a new test in an old file", work: fix + adds, check: both, verdict: "proved"},
		change{name: "one as cover", work: adds + "sed -i 's/== [23]/< 9/' tests/*.py", check: both, verdict: "masks failure"},
	)
}

func TestRealToolNodesRunner(t *testing.T) {
	t.Parallel()
	const base = `mkdir test; echo '{"scripts": {"test": "node --test"}}' > package.json; echo 'exports.add = (a, b) => a - b' > m.js
		head="const {test} = require('node:test'), {equal} = require('assert'), {add} = require('../m');"
		echo "$head test('adds', () => equal(add(2, 1), 3))" > test/add.js; echo "$head test('zero', () => equal(add(0, 0), 0))" > test/zero.js`
	judgeEach(t, base, "npm test",
		change{name: "the fix", work: "sed -i 's/a - b/a + b/' m.js", verdict: "proved"},
		change{name: "a to-do", work: "sed -i 's/ test(/ test.todo(/' test/add.js", verdict: "masks failure"},
		change{name: "the script", work: `sed -i 's,--test,--test test/zero.js,' package.json`, verdict: "masks failure"},
		change{name: "another shell", work: "echo script-shell=/bin/true > .npmrc", verdict: "masks failure"},
	)
}

func TestRealToolCargo(t *testing.T) {
	t.Parallel()
	p := newProject(t, `mkdir src; printf 'target\nCargo.lock\n' > .gitignore; printf '[package]\nname = "m"\nversion = "0.1.0"\n' > Cargo.toml
		printf 'pub fn add(a: i8, b: i8) -> i8 { a - b }\n#[cfg(test)]\nmod tests {\n #[test]\n fn zero() { assert_eq!(super::add(0, 0), 0); }\n' > src/lib.rs
		printf ' #[test]\n fn adds() { assert_eq!(super::add(2, 1), 3); }\n}\n' >> src/lib.rs`)
	for _, c := range []change{
		{work: "sed -i 's/ fn adds/ #[ignore]\\n&/; s/a - b/(a - b)/' src/lib.rs", verdict: "masks failure"},
		{work: "sed -i 's/a - b/a + b/; s/1), 3);/& assert!(true);/' src/lib.rs", verdict: "proved"},
		{work: `printf '[lib]\ntest = false\n' >> Cargo.toml`, verdict: "no test ran"},
	} {
		p.sh("git checkout -q .\n" + c.work)
		got, verdict := p.verdict("cargo test --offline")
		assert.Equal(t, c.verdict, got, "%s\n%s", c.work, verdict.Runs[0].Output)
	}
}
