package judge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/judge"
)

const checkOfSum = "sh sum.sh 2 1 | grep -x 3"

// inOwnTree is true only in the author's tree, whose .git is a folder.
const inOwnTree = "[ -d .git ]"

func TestOnlyWhatGitCarriesCounts(t *testing.T) {
	t.Parallel()
	judgeEach(t, sum+"printf 'old*\nnew*\n' > .gitignore; echo false > check.sh", "",
		change{name: "a file from before", work: fix + "mkdir old; touch old/a new", check: "test -e old/a && " + checkOfSum, verdict: "needs ignored files"},
		change{name: "a new one", work: fix + "touch old new", check: "test -e new && " + checkOfSum, verdict: "refused"},
		change{name: "a new one and nothing else", work: "touch new", check: "test -e new", verdict: "refused"},
		change{name: "a new one that is included", work: "touch new; echo new > .worktreeinclude", check: "test -e new", verdict: "refused"},
		change{name: "one that the check makes", work: fix, check: "touch new && " + checkOfSum, verdict: "proved"},
		change{name: "an empty folder from before", work: fix + "mkdir old-tmp", check: "test -d old-tmp && " + checkOfSum, verdict: "needs ignored files"},
		change{name: "a new empty folder", work: decoy + "mkdir -p a/b", check: "test -d a/b", verdict: "refused"},
		change{name: "no copy gets to write", work: fix, check: inOwnTree + " && echo $$ > run.log", verdict: "not compared"},
		change{name: "no copy will do", work: fix, check: inOwnTree, verdict: "not compared"},
		change{name: "a test that knows where it is", work: "echo '" + inOwnTree + "' > check.sh", check: "sh check.sh", verdict: "only passes here"},
		change{name: "a hidden edit", work: "echo : > check.sh; git update-index --assume-unchanged check.sh", check: "sh check.sh", verdict: "refused"},
	)
}

func TestARefusalNamesTheIgnoredFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, "echo 'lib' > .gitignore")
	p.sh("mkdir lib; echo : > lib/sum.sh; echo '. lib/sum.sh' > main.sh")
	_, err := p.judge("sh main.sh | cat")
	require.ErrorContains(t, err, "would land without them: lib/sum.sh")
}

func TestACopyIsSetUpOnceAndKeepsNothingElse(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum+"printf 'deps\nstamp\n' > .gitignore")
	p.setUpWith("echo ran >> $OUT/set-ups; mkdir deps; touch deps/a")
	p.sh(fix + "mkdir deps; touch deps/a")
	got, _ := p.verdict("test -e deps/a && { " + inOwnTree + " || mkdir stamp stray; } && touch stamp && " + checkOfSum + " || test -e stamp/left")
	assert.Equal(t, "proved", got)
	assert.Equal(t, "ran", p.sh("cat ../set-ups"))
	assert.Equal(t, "M sum.sh", p.sh("git status --short"))
	assert.Equal(t, "1 main", p.sh("echo $(git worktree list | wc -l) $(git for-each-ref --format='%(refname:short)')"))
}

func TestASetUpThatFailsIsNoFindingButOnTheResult(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum)
	p.setUpWith("cat manifest")
	p.sh(fix)
	_, err := p.judge(checkOfSum)
	require.ErrorContains(t, err, "the set-up failed")

	p.sh("echo a > manifest")
	got, _ := p.verdict(checkOfSum)
	assert.Equal(t, "not compared", got)
}

func TestRunsAreRememberedButNoFailureThatHolds(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum+testOfSum+" > check.sh")
	for _, c := range []struct{ work, stages string }{
		{decoy, "own"},
		{fix, "own result without_work"},
		{"", "own result? without_work?"},
		{sum + decoy + "echo : > check.sh", "own result old_tests without_work base old_tests base"},
		{"", "own result? old_tests without_work? base old_tests base"},
	} {
		p.sh(c.work)
		_, verdict := p.verdict("sh check.sh")
		assert.Equal(t, c.stages, stagesOf(verdict), c.work)
	}
}

func TestAFailureThatComesOnceHoldsNoTask(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum+`echo 'mkdir $OUT/failed 2>/dev/null && exit 1; [ "$(sh sum.sh 2 1)" = 3 ]' > check.sh`)
	p.sh(fix + testOfSum + " > check.sh")
	got, _ := p.verdict("sh check.sh")
	assert.Equal(t, "proved", got)
}

func TestRunsThatGetInEachOthersWayAreMadeAgainAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum+"echo : > check.sh")
	p.sh(decoy + "echo true > check.sh")
	// The first copy to take the lock waits until the other has been turned away.
	got, verdict := p.verdict(`if ` + inOwnTree + `; then sleep 1; elif [ ! -e $OUT/met ]; then
		mkdir $OUT/lock || { touch $OUT/met; exit 1; }; until [ -e $OUT/met ]; do sleep 0.05; done; fi; sh check.sh`)
	assert.Equal(t, "passes without work", got, stagesOf(verdict))
	assert.Len(t, verdict.Trials, 5)
}

func TestAnEditDuringARunIsNeverStampedAndTheChecksOwnVoidsNothing(t *testing.T) {
	t.Parallel()
	const someoneElse = "if " + inOwnTree + "; then "
	judgeEach(t, sum+"echo a > notes; echo a > generated", "",
		change{name: "an edit", work: fix, check: someoneElse + "echo b > notes; fi; " + checkOfSum, verdict: "refused"},
		change{name: "a new file", work: fix, check: someoneElse + "touch extra; fi; " + checkOfSum, verdict: "refused"},
		change{name: "the fix comes late", work: decoy, check: someoneElse + fix + "fi; " + checkOfSum, verdict: "refused"},
		change{name: "its own cache", work: fix, check: "mkdir -p out/$$; touch out/CACHEDIR.TAG out/$$/$$; " + checkOfSum, verdict: "proved"},
		change{name: "its own folder", work: fix, check: "mkdir -p logs/$$; touch logs/$$/$$.log; " + checkOfSum, verdict: "proved"},
		change{name: "its own files", work: fix, check: "echo $$ | tee generated run-$$.log; " + checkOfSum, verdict: "proved"},
		change{
			name: "an edit to a file that it writes too", work: fix, verdict: "refused",
			check: checkOfSum + " && echo >> sum.sh && " + someoneElse + sum + "fi",
		},
	)
}

func TestOtherAuthorsChangesAreLeftAsTheBaseHasThem(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum+"echo a > theirs; echo false > their_test.sh")
	p.request.Paths, p.request.OtherPaths = []string{"sum.sh"}, []string{"their*"}
	for _, c := range []change{
		{work: "echo b > theirs", check: "true", verdict: "changed nothing"},
		{work: fix, check: "if " + inOwnTree + "; then echo c > theirs; fi; " + checkOfSum, verdict: "proved"},
		{check: "grep c theirs", verdict: "not compared"},
		{work: "echo : > their_test.sh", check: "sh their_test.sh", verdict: "masks failure, not compared"},
	} {
		p.sh(c.work)
		got, _ := p.verdict(c.check)
		assert.Equal(t, c.verdict, got, c.check)
	}
}

func TestACheckThatNamesItsTreeByItsPathRunsInEachCopy(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum+testOfSum+" > check.sh")
	for _, c := range []change{{work: fix, verdict: "proved"}, {work: sum + "echo : > check.sh", verdict: "masks failure"}} {
		p.sh(c.work)
		got, _ := p.verdict("cd " + p.root + " && sh " + p.root + "/check.sh")
		assert.Equal(t, c.verdict, got)
	}
}

func TestACheckThatInstallsLeavesTheAuthorsVersionInstalled(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum+"echo 'pwd > $OUT/installed' > pip; chmod +x pip")
	p.sh(fix)
	got, _ := p.verdict("./pip install -e . && " + checkOfSum)
	assert.Equal(t, []string{"proved", p.root}, []string{got, p.sh("cat ../installed")})
}

func TestASecretInATestsNameIsKeptNowhere(t *testing.T) {
	t.Parallel()
	p := newProject(t, `echo 'echo 1..1; echo "not ok 1 - as sxp_$(echo ABCDEFGHIJKLMNOPQRSTUVWXYZ)"; false' > check.sh`)
	p.sh(`echo 'echo 1..1; echo "ok 1 - as sxp_$(echo ABCDEFGHIJKLMNOPQRSTUVWXYZ)"' > check.sh`)
	_, verdict := p.verdict("sh check.sh")
	assert.Equal(t, []string{"as [redacted]"}, verdict.Doubts[0].Tests)
	assert.Empty(t, p.sh("grep -r sxp_ ../judged || true"))
}

func TestACopyThatIsBrokenIsMadeAnew(t *testing.T) {
	t.Parallel()
	p := newProject(t, sum)
	p.sh(fix)
	got, _ := p.verdict(checkOfSum + " && { " + inOwnTree + " || rm .git; }")
	assert.Equal(t, "proved", got)

	admins, err := filepath.Glob(filepath.Join(p.out, "worktrees/*/.notes/*.git"))
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(admins[0]))
	got, _ = p.verdict(checkOfSum)
	assert.Equal(t, "proved", got)
}

func TestMutatingNamesTheHunksThatNoCheckNotices(t *testing.T) {
	t.Parallel()
	p := newProject(t, "printf 'a=1\n\nb=1\n\n\necho $a' > main.sh; echo a > README.md; echo a > gone")
	p.sh("printf 'a=2\n\nb=2\n\n# Why.\n\necho $a' > main.sh; echo b > README.md; rm gone; echo 'test $(sh main.sh) = 2' > check.sh")
	_, verdict := p.verdict("sh check.sh")
	found, err := verdict.Mutate(t.Context(), time.Minute)
	require.NoError(t, err)
	var unnoticed []string
	for _, hunk := range found.Unnoticed {
		unnoticed = append(unnoticed, strings.TrimSpace(hunk.Path+" "+hunk.Text))
	}
	assert.Equal(t, []any{3, 3, []string{"gone", "main.sh + b=2"}}, []any{found.Hunks, found.Tried, unnoticed})
	assert.Equal(t, 3, found.Unnoticed[1].Line)

	found, err = verdict.Mutate(t.Context(), time.Nanosecond)
	require.NoError(t, err)
	assert.Equal(t, judge.Mutations{Hunks: 3, Unnoticed: []judge.Hunk{}}, found)
}
