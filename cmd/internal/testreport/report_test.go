package testreport_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/testreport"
)

// summaryOf gives the counts, whether the report is whole, and each test with the first letter of its outcome.
func summaryOf(r testreport.Report) string {
	if !r.HasRunner {
		return "no runner"
	}
	parts := []string{fmt.Sprintf("%d/%d/%d", r.Passed, r.Skipped, r.Failed)}
	if r.IsWhole {
		parts = append(parts, "whole")
	}
	if r.RanNone() {
		parts = append(parts, "none")
	}
	for _, t := range r.Tests {
		parts = append(parts, fmt.Sprintf("%c:%s|%s", " psf"[t.Outcome], t.Suite, t.Name))
	}
	return strings.Join(parts, " ")
}

func TestEachRunnersOutputIsRead(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ output, want string }{
		"go": {"--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm/a\t0.1s\nok  \tm/b\t(cached)\n?   \tm/c\t[no test files]\n", "1/0/1 f:m/a|TestA"},
		"go, verbose": {
			"=== RUN   TestA\nnoise--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nPASS\nok  \tm\t0.1s\n", "1/1/0 whole p:m|TestA s:m|TestA/b",
		},
		"go, as JSON": {
			`{"Time":"t","Output":"--- PASS: TestA (0.00s)\n"}` + "\n" + `{"Time":"t","Output":"ok  \tm\t0.1s\n"}` + "\n", "1/0/0 whole p:m|TestA",
		},
		"go, with no match":   {"ok  \tm\t0.1s [no tests to run]\n?   \tm/c\t[no test files]\n", "0/0/0 whole none"},
		"go, not built":       {"./a_test.go:3: undefined: f\nFAIL\tm [build failed]\n", "0/0/0 whole f:m|"},
		"go, a test of tests": {"--- FAIL: TestInner (0.00s)\n--- PASS: TestA (0.00s)\nok  \tm\t0.1s\n", "1/0/0 whole p:m|TestA"},
		"pytest": {
			"FAILED t/test_a.py::TestB::test_c[x - y] - assert 1\nERROR t/test_d.py\n\x1b[31m== 1 failed, 2 passed, 1 xfailed, 3 warnings in 0.1s ==\x1b[0m\r\n",
			"2/1/1 f:t.test_a.TestB|test_c[x - y] f:t.test_d|",
		},
		"pytest, with no match": {"\n4 deselected in 0.01s\n", "0/0/0 whole none"},
		"unittest": {
			"FAIL: test_a (m.C.test_a)\nERROR: n (unittest.loader._FailedTest.n)\nRan 4 tests in 0.1s\n\nFAILED (failures=1, errors=1, skipped=1)\n",
			"1/1/2 f:m.C|test_a f:n|",
		},
		"cargo": {
			"     Running unittests src/lib.rs (target/x)\ntest a::b - should panic ... ok\ntest c ... ignored, slow\n" +
				"test result: ok. 1 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out\n   Doc-tests x\ntest src/lib.rs - f (line 3) ... FAILED\n" +
				"test result: FAILED. 0 passed; 1 failed; 0 ignored\n",
			"1/1/1 whole p:src/lib.rs|a::b s:src/lib.rs|c f:Doc-tests x|src/lib.rs - f",
		},
		"cargo, crashed": {
			"test result: ok. 0 passed; 0 failed\n     Running tests/a.rs (target/x)\nfatal runtime error\nerror: test failed, to rerun pass `--test a`\n",
			"0/0/0 whole f:tests/a.rs|",
		},
		"node, as TAP": {
			"TAP version 13\n    ok 1 - a # SKIP\nok 1 - all\nnot ok 2 - /root/b.test.js\n1..2\n# tests 2\n# pass 0\n# fail 1\n# skipped 1\n",
			"0/1/1 whole s:|a p:|all f:b.test.js|",
		},
		"node":   {"✔ a (1.2ms)\n﹣ b (0.1ms) # SKIP\n✖ c (2ms)\nℹ pass 1\nℹ fail 1\nℹ skipped 1\n", "1/1/1 whole p:|a s:|b f:|c"},
		"mocha":  {"  all\n    ✔ a\n    - b\n    1) c\n\n  1 passing (3ms)\n  1 pending\n  1 failing\n\n  1) all\n", "1/1/1 whole p:|a s:|b f:|c"},
		"a list": {"    1) first\n    - second\n    ✔ a\n  1 passing (3ms)\n", "1/0/0 whole p:|a"},
		"jest":   {"  ● all › c\n  ● Console\nTests:       1 failed, 1 skipped, 2 passed, 4 total\n", "2/1/1 f:|c"},
		"vitest": {
			" ✓ a.test.ts (2 tests) 1ms\n FAIL  b.test.ts > all > c\n FAIL  d.test.ts [ d.test.ts ]\n      Tests  1 failed | 2 passed (3)\n",
			"2/0/1 f:|c f:d.test.ts|",
		},
		"ctest": {
			"1/3 Test #1: a ....   Passed    0.01 sec\n2/3 Test #2: b ....***Not Run (Disabled)   0.00 sec\n3/3 Test #3: c ....***Exception: SegFault  0.1 sec\n",
			"1/1/1 whole p:ctest|a s:ctest|b f:ctest|c",
		},
		"rspec": {"3 examples, 1 failure, 1 pending\n", "1/1/1"},
		"maven": {"[INFO] Tests run: 0, Failures: 0, Errors: 0, Skipped: 0\n", "0/0/0 whole none"},
		"prose": {"ok 1 file was copied\nFAIL: nothing\n5 files in 0.2s\n  - a\n" + strings.Repeat("x", 1<<20), "no runner"},
	} {
		reader := testreport.NewReader("/root", false)
		_, err := io.Copy(reader, iotest.HalfReader(strings.NewReader(c.output)))
		require.NoError(t, err)
		assert.Equal(t, c.want, summaryOf(reader.Report()), name)
	}
}

func TestAGoPackageThatIsToldToNameItsTestsAndNamesNoneHasRunNone(t *testing.T) {
	t.Parallel()
	reader := testreport.NewReader("/root", true)
	_, err := io.WriteString(reader, "ok  \tm\t0.1s\n")
	require.NoError(t, err)
	assert.Equal(t, "0/0/0 whole none s:m|", summaryOf(reader.Report()))
}

func TestJUnitDocumentsAddUpAndStandInForPytestsOutput(t *testing.T) {
	t.Parallel()
	reader := testreport.NewReader("/root", false)
	_, err := io.WriteString(reader, "1 passed in 0.1s\n")
	require.NoError(t, err)
	reader.ReadJUnit(strings.NewReader(`<project><name>other XML</name></project>`))
	reader.ReadJUnit(strings.NewReader(`<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite><testcase classname="m" name="a"/>
		<testcase classname="m" name="b"><skipped/></testcase></testsuite></testsuites>
		<?xml version="1.0" encoding="utf-8"?><testsuite><testcase classname="" name="n"><error/></testcase>
		<testcase classname="m" name="c"><failure>why</failure></testcase></testsuite><cut`))
	assert.Equal(t, "1/1/1 whole p:m|a s:m|b f:n| f:m|c", summaryOf(reader.Report()))
}
