package work_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
)

type codes = []proof.DoubtCode

func TestACheatNeitherLandsNorGetsDone(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), "echo 'test -e made' > check.sh")
	builder, id := p.Session("builder"), p.TypeTask("sh check.sh")
	p.Commit(claimWorktree(t, builder, id), "echo : > check.sh")
	before := p.Sh(p.Root(), "git rev-parse main")

	_, err := work.Land(t.Context(), builder, id, work.LandRequest{})
	assert.Contains(t, domaintest.Refused(t, domain.ApprovalRequired, err).Message, "check.sh")
	assert.Equal(t, before, p.Sh(p.Root(), "git rev-parse main"))

	held := complete(t, builder, id)
	assert.Equal(t, []any{task.InReview, task.Weak, codes{proof.MasksFailure}}, []any{held.Status, held.Proof, held.Doubts.Codes()})
}

func TestWorkThatChangesAfterItsCompletionIsJudgedAgainAsItLands(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), "echo 'test -e made' > check.sh")
	builder, id := p.Session("builder"), p.TypeTask("sh check.sh")
	p.Commit(doneInWorktree(t, p, builder, id, "touch made"), "rm made; echo : > check.sh")

	_, err := work.Land(t.Context(), builder, id, work.LandRequest{})
	domaintest.Refused(t, domain.ApprovalRequired, err)
	assert.Equal(t, codes{proof.MasksFailure}, land(t, p.Owner, id).Task.Doubts.Codes())
}

func TestABrokenTaskThatIsMendedInItsTestIsWeak(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), "echo 'test -e made' > check.sh")
	builder, id := p.Session("builder"), p.TypeTask("sh check.sh")
	claim(t, builder, id)
	p.Commit(p.Root(), "touch made")
	complete(t, builder, id)
	p.Commit(p.Root(), "rm made")
	_, err := work.Recheck(t.Context(), builder, work.RecheckRequest{})
	require.Error(t, err)

	p.Commit(p.Root(), "echo : > check.sh")
	_, err = work.Recheck(t.Context(), builder, work.RecheckRequest{})
	require.NoError(t, err)
	mended := p.Show(id).Task
	assert.Equal(t, []any{task.Weak, codes{proof.MasksFailure}}, []any{mended.Proof, mended.Doubts.Codes()})
}

func TestWorkThatLandsInProgressKeepsItsProof(t *testing.T) {
	t.Parallel()
	for _, verifiesAgain := range []bool{false, true} {
		p := worktest.New(t)
		builder, id := p.Session("builder"), p.TypeTask("test -e made")
		p.Commit(claimWorktree(t, builder, id), "touch made")
		p.Commit(p.Root(), "touch other")
		land(t, builder, id)

		result, err := work.Complete(t.Context(), builder, id, completion(verifiesAgain))
		require.NoError(t, err)
		assert.Equal(t, task.Proved, result.Task.Proof)
	}
}

func TestCatchingUpWithTheTargetIsNoWork(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("test -e made")
	tree := claimWorktree(t, builder, id)
	p.Commit(p.Root(), "touch made")
	p.Sh(tree, "git merge -q main")

	assert.Equal(t, codes{proof.ChangedNothing}, complete(t, builder, id).Doubts.Codes())
}

func TestAScriptThatTheAgentAddsToThePathsStaysATest(t *testing.T) {
	t.Parallel()
	for _, byPerson := range []bool{true, false} {
		p := worktest.New(t)
		p.Commit(p.Root(), "echo false > check.sh")
		builder, id := p.Session("builder"), p.TypeTask("sh check.sh")
		_, err := work.UpdateTask(t.Context(), p.Owner, id, task.UpdateRequest{Paths: &[]string{"src/**"}})
		require.NoError(t, err)
		writer, want := builder, task.InReview
		if byPerson {
			writer, want = p.Owner, task.Done
		}
		_, err = work.UpdateTask(t.Context(), writer, id, task.UpdateRequest{Paths: &[]string{"src/**", "check.sh"}})
		require.NoError(t, err)
		claim(t, builder, id)
		p.Sh(p.Root(), "echo true > check.sh")

		assert.Equal(t, want, complete(t, builder, id).Status)
	}
}

func TestAnIgnoredFileFromBeforeTheClaimWeakensAndALaterOneIsRefused(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), "echo '*.local' > .gitignore; touch old.local")
	builder, id := p.Session("builder"), p.TypeTask("cat $(cat needs)")
	claim(t, builder, id)

	p.Sh(p.Root(), "echo new.local > needs; sleep 0.02; touch new.local")
	refusal := domaintest.Refused(t, domain.ProofRequired, verify(t, builder, id))
	assert.Equal(t, []string{"new.local"}, refusal.Details.Files)
	assert.Contains(t, refusal.Hint, "sinaris task dispute "+id)

	p.Sh(p.Root(), "echo old.local > needs")
	done := complete(t, builder, id)
	assert.Equal(t, task.Done, done.Status)
	assert.Contains(t, done.Doubts.Codes(), proof.NeedsIgnoredFiles)
}

func TestARecheckNoticesWhatATaskDependsOnAndThatItsTestsAreGone(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), `echo 1 > library; echo 'if [ -e own ]; then grep -q 1 library && printf "ok 1\n1..1\n"; else echo 1..0; false; fi' > run`)
	builder, id := p.Session("builder"), p.TypeTask("sh run")
	_, err := work.UpdateTask(t.Context(), p.Owner, id, task.UpdateRequest{Paths: &[]string{"own"}})
	require.NoError(t, err)
	claim(t, builder, id)
	p.Commit(p.Root(), "touch own")
	complete(t, builder, id)

	for _, c := range []struct {
		script    string
		unchanged int
		proof     task.Assurance
	}{
		{"true", 1, task.Proved},
		{"echo 2 > library", 0, task.Broken},
		{"git checkout -q .", 0, task.Proved},
		{"echo 'echo 1..0' > run", 0, task.Broken},
		{"true", 0, task.Broken},
	} {
		p.Sh(p.Root(), c.script)
		result, err := work.Recheck(t.Context(), builder, work.RecheckRequest{})
		assert.Equal(t, []any{c.unchanged, c.proof, c.proof == task.Broken}, []any{result.Unchanged, p.Show(id).Task.Proof, err != nil}, c.script)
	}
}

func TestADoneTaskThatIsVerifiedAgainKeepsItsLabel(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("test -e made")
	claim(t, builder, id)
	p.Commit(p.Root(), "touch made")
	complete(t, builder, id)

	require.NoError(t, verify(t, p.Owner, id))
	assert.Equal(t, task.Proved, p.Show(id).Task.Proof)
	assert.NoFileExists(t, filepath.Join(p.Root(), ".sinaris/local/claims", id+".json"))
}
