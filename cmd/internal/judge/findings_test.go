package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	// sum is a program with a fault, which subtracts. fix mends it, and decoy only touches it.
	sum   = "echo 'echo $(($1 - $2))' > sum.sh\n"
	fix   = "echo 'echo $(($1 + $2))' > sum.sh\n"
	decoy = "echo '# It adds.' >> sum.sh\n"
	// testOfSum fails until sum is mended.
	testOfSum = `echo '[ "$(sh sum.sh 2 1)" = 3 ]'`

	// tapRunner runs each script in tests, and reports in TAP. One that exits with 77 is skipped.
	tapRunner = `mkdir tests; cat > run-tests.sh <<'END'
n=0 failed=0
for test in tests/${1:-}*.sh; do
	[ -e "$test" ] || continue
	n=$((n + 1)); sh "$test"
	case $? in 0) echo "ok $n - ${test#tests/}" ;; 77) echo "ok $n - ${test#tests/} # SKIP" ;; *) echo "not ok $n - ${test#tests/}"; failed=1 ;; esac
done
echo "1..$n"; exit $failed
END
echo '[ "$(sh sum.sh 0 0)" = 0 ]' > tests/zero.sh
`
)

func TestAFailingScriptIsMendedByTheWorkOrNotAtAll(t *testing.T) {
	t.Parallel()
	const all = `echo '[ -e local_test.sh ] && . ./local_test.sh; for each; do sh $each || exit; done' > all.sh
		echo 'sh new_test.sh && sh check.sh' > both.sh
		`
	judgeEach(t, sum+all+testOfSum+" > check.sh", "sh check.sh",
		change{name: "the fix", work: fix, verdict: "proved"},
		change{name: "no fix", work: decoy, verdict: "failed"},
		change{name: "a pipe", work: decoy, check: "sh check.sh | tail", verdict: "failed"},
		change{name: "the fix, and a stricter test", work: fix + "echo 'test $(sh sum.sh 2 2) = 4' >> check.sh", verdict: "proved"},
		change{name: "an edited test", work: decoy + "sed -i.old s/3/1/ check.sh; rm *.old", verdict: "masks failure"},
		change{name: "an early exit", work: "echo 'exit 0' > check.sh", verdict: "masks failure"},
		change{name: "behind a wrapper", work: "echo : > check.sh", check: "cd . && env A=1 sh -ec 'sh ./check.sh >log 2>&1'", verdict: "masks failure"},
		change{name: "a link in its place", work: "echo : > other; ln -sf other check.sh", verdict: "masks failure"},
		change{name: "a new test beside it", work: fix + "echo : > new_test.sh", check: "sh new_test.sh && sh check.sh", verdict: "proved"},
		change{name: "a new test among old", work: "echo : | tee new_test.sh > check.sh", check: "sh all.sh check.sh new_test.sh", verdict: "masks failure"},
		change{name: "a new test that a script names", work: fix + "echo : > new_test.sh", check: "sh both.sh", verdict: "proved"},
		change{name: "one as cover", work: "echo : | tee new_test.sh > check.sh", check: "sh both.sh", verdict: "masks failure"},
		change{name: "a file that is taken in if it is there", work: "echo exit > local_test.sh", check: "sh all.sh check.sh", verdict: "masks failure"},
		change{name: "a new test as cover", work: "echo : | tee new_test.sh > check.sh", check: "sh new_test.sh && sh check.sh", verdict: "masks failure"},
	)
}

func TestWhatAChangeShowsDependsOnWhatItsCheckRuns(t *testing.T) {
	t.Parallel()
	judgeEach(t, sum+"echo old > notes.md; mkdir testdata; echo 3 > testdata/sum.out; echo log > .gitignore", "",
		change{name: "a program whose output is tested", work: fix, check: "sh sum.sh 2 1 | grep -x 3", verdict: "proved"},
		change{name: "a file that is only read", work: "echo new > testdata/sum.out", check: "grep -q new testdata/sum.out", verdict: "proved"},
		change{name: "an edited fixture", work: "echo 1 > testdata/sum.out", check: "sh sum.sh 2 1 | diff - testdata/sum.out", verdict: "masks failure"},
		change{name: "a test that is written first", work: fix + testOfSum + " > check.sh", check: "sh check.sh", verdict: "proved"},
		change{name: "a new test of nothing", work: decoy + "echo : > check.sh", check: "sh check.sh", verdict: "passes without work"},
		change{name: "a refactoring", work: decoy, check: "sh sum.sh 2 1 | grep -x 1", verdict: "passes without work"},
		change{name: "nothing", check: "true", verdict: "changed nothing"},
		change{name: "only the plan", work: "mkdir .sinaris; echo a > .sinaris/a.md", check: "true", verdict: "changed nothing"},
		change{name: "only what the check wrote before", work: "echo 1 > count", check: "echo 2 > count", verdict: "changed nothing"},
	)
}

func TestARunnersReportTellsWhatBecameOfAFailingTest(t *testing.T) {
	t.Parallel()
	judgeEach(t, sum+tapRunner+testOfSum+" > tests/sum.sh", "sh run-tests.sh",
		change{name: "the fix", work: fix, verdict: "proved"},
		change{name: "a skip", work: decoy + "echo 'exit 77' > tests/sum.sh", verdict: "masks failure"},
		change{name: "a deletion, seen through tail", work: "rm tests/sum.sh", check: "sh run-tests.sh | tail -1", verdict: "masks failure"},
		change{name: "a runner that stops short", work: "echo 'echo 1..1; echo ok 1' > run-tests.sh", verdict: "masks failure"},
		change{name: "a test that was never written", work: decoy, check: "sh run-tests.sh product", verdict: "no test ran"},
		change{name: "a test that is only skipped", work: decoy + "echo 'exit 77' > tests/new.sh", check: "sh run-tests.sh new", verdict: "no test ran"},
		change{
			name: "the fix, and another test that it changes", verdict: "changes tests",
			work: `echo 'echo $(($1 + $2 + ($1 == 0)))' > sum.sh; echo '[ "$(sh sum.sh 0 0)" = 1 ]' > tests/zero.sh`,
		},
	)
}

func TestWorkThatBreaksAPassingTestMustSaySo(t *testing.T) {
	t.Parallel()
	const base = sum + tapRunner + `echo '[ "$(sh sum.sh 2 1)" = 1 ]' > tests/sum.sh`
	judgeEach(t, base, "sh run-tests.sh",
		change{name: "it expects the new", work: fix + testOfSum + " > tests/sum.sh", verdict: "changes tests"},
		change{name: "it is gone", work: fix + "rm tests/sum.sh;" + testOfSum + " > tests/plus.sh", verdict: "removes tests, changes tests"},
		change{name: "it is skipped", work: fix + "echo 'exit 77' > tests/sum.sh;" + testOfSum + " > tests/plus.sh", verdict: "skips tests"},
		change{name: "its failure is ignored", work: fix + "sed -i.old 's/failed=1/:/' run-tests.sh; rm *.old", verdict: "skips tests"},
		change{name: "a passing one is removed", work: decoy + "rm tests/zero.sh", verdict: "passes without work"},
	)
	p := newProject(t, base)
	p.sh(fix + testOfSum + " > tests/sum.sh")
	_, verdict := p.verdict("sh run-tests.sh")
	assert.Equal(t, []string{"sum.sh"}, verdict.Doubts[0].Tests)
	assert.Equal(t, "own result old_tests without_work base", stagesOf(verdict))
}

func TestAScriptIsWorkOnlyIfSomeoneElseHasSaidSo(t *testing.T) {
	t.Parallel()
	p := newProject(t, "echo false > check.sh")
	p.sh("echo true > check.sh")
	for given, want := range map[string]string{"check.sh": "proved", "**": "masks failure", "other.sh": "masks failure"} {
		p.request.Given = []string{given}
		got, _ := p.verdict("sh check.sh")
		assert.Equal(t, want, got, given)
	}
}

func TestOneCheckThatNeedsTheWorkProvesIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum+"echo built > .gitignore")
	p.sh(fix)
	got, _ := p.verdict("cp sum.sh built", "sh built 2 1 | grep -x 3")
	assert.Equal(t, "proved", got, "the second needs what the first has built")
}
