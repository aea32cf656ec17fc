package work_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/landing"
	"github.com/sinaris/sinaris/handlers/ops"
)

// doneInWorktree completes a task on a branch of its own, with a script as its work, and returns its worktree.
func doneInWorktree(t *testing.T, p *worktest.Project, builder work.Env, id, script string) string {
	t.Helper()
	tree := claimWorktree(t, builder, id)
	p.Sh(tree, script+"; git add -A; git commit -qm work")
	complete(t, builder, id)
	return tree
}

func TestALandingIsProvedOnTheMergeAndRemovesItsWorktree(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("test -e made")
	tree := doneInWorktree(t, p, builder, id, "touch made")
	p.Sh(p.Root(), "touch other; git add other; git commit -qm other")

	result, err := work.Land(t.Context(), builder, id, work.CheckOptions{})

	require.NoError(t, err)
	assert.Equal(t, &task.Landed{Branch: "main", Commit: p.Sh(p.Root(), "git rev-parse main")}, result.Landed)
	require.Len(t, result.Proofs, 1)
	assert.Equal(t, proof.Land, result.Proofs[0].Purpose)
	assert.Equal(t, "made\nother", p.Sh(p.Root(), "ls"))
	assert.NoDirExists(t, tree)
}

func TestACheckThatFailsOnTheMergeMovesNoBranch(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("test ! -e veto")
	doneInWorktree(t, p, builder, id, "touch made")
	before := p.Sh(p.Root(), "touch veto; git add veto; git commit -qm veto; git show-ref")

	_, err := work.Land(t.Context(), builder, id, work.CheckOptions{})

	assert.False(t, failed[work.LandResult](t, err).Result.Proofs[0].Passed)
	assert.Equal(t, before, p.Sh(p.Root(), "git show-ref"))
}

// stopAtCheck is a caller that gives up as a check is about to run.
type stopAtCheck struct {
	work.Frontend
	stop context.CancelFunc
}

func (s stopAtCheck) ShowCheck(string) { s.stop() }

func TestALandingThatIsGivenUpEndsItsTurn(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("true")
	doneInWorktree(t, p, builder, id, "touch made")
	ctx, stop := context.WithCancel(t.Context())
	impatient := builder
	impatient.Frontend = stopAtCheck{Frontend: builder.Frontend, stop: stop}

	_, err := work.Land(ctx, impatient, id, work.CheckOptions{})
	require.Error(t, err)

	// The Hub's clock stands still, so a turn that was kept would never lapse.
	_, err = ops.TaskTakeTurn.Call(t.Context(), builder.Hub, id, landing.TurnRequest{Turn: domain.NewID()})
	assert.NotEqual(t, domain.AlreadyClaimed, domain.CodeOf(err))
	assert.NoFileExists(t, filepath.Join(p.Root(), "made"))
}

func TestPruningKeepsWorkThatHasNotLanded(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder := p.Session("builder")
	unlanded := doneInWorktree(t, p, builder, p.TypeTask(), "touch made")
	idle := p.TypeTask()
	empty := claimWorktree(t, builder, idle)
	complete(t, builder, idle)

	worktrees, err := work.PruneWorktrees(t.Context(), builder)

	require.NoError(t, err)
	assert.Len(t, worktrees, 2)
	assert.DirExists(t, unlanded)
	assert.NoDirExists(t, empty)
}

func TestARecheckRunsASharedCheckOnceAndTellsBrokenFromUnlanded(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, tally := p.Session("builder"), filepath.Join(t.TempDir(), "tally")
	shared := "echo ran >> " + tally + "; test -e made"
	p.Sh(p.Root(), "touch made; git add made; git commit -qm made")
	for range 2 {
		id := p.TypeTask(shared)
		claim(t, builder, id)
		complete(t, builder, id)
	}
	doneInWorktree(t, p, builder, p.TypeTask("test -e elsewhere"), "touch elsewhere")

	result, err := work.Recheck(t.Context(), builder, work.RecheckRequest{})
	require.NoError(t, err)
	assert.Equal(t, 2, result.Unchanged)

	p.Sh(p.Root(), "rm made "+tally)
	_, err = work.Recheck(t.Context(), builder, work.RecheckRequest{OpenTasks: true})

	result = failed[work.RecheckResult](t, err).Result
	assert.Equal(t, []domain.TaskID{1, 2}, result.Broken)
	assert.Equal(t, []domain.TaskID{3}, result.Unlanded)
	assert.Equal(t, domain.TaskID(4), result.Rechecked[0].Mend)
	assert.Equal(t, "ran", p.Sh(p.Root(), "cat "+tally))
}
