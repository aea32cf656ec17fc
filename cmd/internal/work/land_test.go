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

	result, err := work.Land(t.Context(), builder, id, work.LandRequest{})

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

	_, err := work.Land(t.Context(), builder, id, work.LandRequest{})

	assert.False(t, failed[work.LandResult](t, err).Result.Proofs[0].Passed)
	assert.Equal(t, before, p.Sh(p.Root(), "git show-ref"))
}

func TestALandingThatIsGivenUpEndsItsTurn(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("true")
	doneInWorktree(t, p, builder, id, "touch made")
	ctx, stop := context.WithCancel(t.Context())
	impatient := builder
	impatient.Frontend = atCheck{builder.Frontend, stop}

	_, err := work.Land(ctx, impatient, id, work.LandRequest{})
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

	worktrees, err := work.PruneWorktrees(t.Context(), builder, false)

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
	for _, script := range []string{"touch made", "touch other"} {
		id := p.TypeTask(shared)
		claim(t, builder, id)
		p.Commit(p.Root(), script)
		complete(t, builder, id)
	}
	doneInWorktree(t, p, builder, p.TypeTask("test -e elsewhere"), "touch elsewhere")

	result, err := work.Recheck(t.Context(), builder, work.RecheckRequest{})
	require.NoError(t, err)
	assert.Equal(t, 1, result.Unchanged)

	p.Sh(p.Root(), "rm made "+tally)
	_, err = work.Recheck(t.Context(), builder, work.RecheckRequest{OpenTasks: true})

	result = failed[work.RecheckResult](t, err).Result
	assert.Equal(t, []domain.TaskID{1, 2}, result.Broken)
	assert.Equal(t, []domain.TaskID{3}, result.Unlanded)
	assert.Equal(t, domain.TaskID(4), result.Rechecked[0].Mend)
	assert.Equal(t, "ran\nran", p.Sh(p.Root(), "cat "+tally), "a failure is run a second time, and no more")
}

func TestWorkThatNeedsAnIgnoredFileIsRefusedAndNothingIsDeleted(t *testing.T) {
	t.Parallel()
	for name, checks := range map[string][]string{"its check does not need it": {"true"}, "it has no check": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := worktest.New(t)
			p.Commit(p.Root(), "echo lib/ > .gitignore")
			builder, id := p.Session("builder"), p.TypeTask(checks...)
			tree := doneInWorktree(t, p, builder, id, "mkdir lib; echo 'echo hello' > lib/greet.sh; echo '. ./lib/greet.sh' > main.sh")

			_, err := work.Land(t.Context(), builder, id, work.LandRequest{})
			require.ErrorContains(t, err, "lib/greet.sh")
			assert.NoFileExists(t, filepath.Join(p.Root(), "main.sh"))
			p.Commit(tree, "git add --force lib/greet.sh")
			land(t, builder, id)
			assert.Equal(t, "hello", p.Sh(p.Root(), "sh main.sh"))
		})
	}
}

// atCheck is a caller that does something as a check is about to run.
type atCheck struct {
	work.Frontend
	do func()
}

func (a atCheck) ShowCheck(string) { a.do() }

func TestWhatIsDoneInAWorktreeDuringItsLandingStays(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"echo typed > made", "echo typed > made; git commit -qam more"} {
		p := worktest.New(t)
		builder, id := p.Session("builder"), p.TypeTask("test ! -s made")
		tree := doneInWorktree(t, p, builder, id, "touch made")
		p.Commit(p.Root(), "touch other")
		builder.Frontend = atCheck{builder.Frontend, func() { p.Sh(tree, script) }}

		assert.NotEmpty(t, land(t, builder, id).Stays)
		assert.Equal(t, "typed", p.Sh(tree, "cat made"))
		assert.Empty(t, p.Sh(p.Root(), "cat made"))
	}
}

func TestALandingOverwritesNothingThatMainIgnores(t *testing.T) {
	t.Parallel()
	for _, own := range []string{".env", ".env/inside"} {
		p := worktest.New(t)
		p.Commit(p.Root(), "echo .env > .gitignore; mkdir -p $(dirname "+own+"); echo mine > "+own)
		builder, id := p.Session("builder"), p.TypeTask()
		doneInWorktree(t, p, builder, id, "echo theirs > .env; git add --force .env")
		_, err := work.Land(t.Context(), builder, id, work.LandRequest{})
		require.ErrorContains(t, err, ".env")
		assert.Equal(t, "mine", p.Sh(p.Root(), "cat "+own))
	}
}

func TestALandingPassesAHookThatWantsMessagesOfAKind(t *testing.T) {
	t.Parallel()
	for pattern, subject := range map[string]string{"feat:|fix:|Merge": "Merge branch 'sinaris/T-1' into main", "feat:|fix:": "feat: work"} {
		p := worktest.New(t)
		p.Sh(p.Root(), `mkdir -p .git/hooks; printf '#!/bin/sh\nhead -1 "$1" | grep -qE "^(`+pattern+`)"' > .git/hooks/commit-msg; chmod +x .git/hooks/*`)
		builder, id := p.Session("builder"), p.TypeTask()
		p.Commit(claimWorktree(t, builder, id), "touch made")
		complete(t, builder, id)
		p.Commit(p.Root(), "touch other")
		land(t, builder, id)
		assert.Equal(t, subject, p.Sh(p.Root(), "git log -1 --merges --format=%s"))
	}
}

func TestALandingFollowsARenamedTargetAndAsksForOneThatIsGone(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, first, second := p.Session("builder"), p.TypeTask(), p.TypeTask()
	doneInWorktree(t, p, builder, first, "touch first")
	doneInWorktree(t, p, builder, second, "touch second")
	p.Sh(p.Root(), "git branch -m main trunk; git branch -m trunk develop")
	assert.Equal(t, "develop", land(t, builder, first).Landed.Branch)

	p.Sh(p.Root(), "git checkout -qb next; git branch -D develop")
	_, err := work.Land(t.Context(), builder, second, work.LandRequest{})
	assert.Regexp(t, "branch main, which is gone.*--into", refusalOf(t, err).Message+refusalOf(t, err).Hint)
	_, err = work.Land(t.Context(), builder, second, work.LandRequest{Into: "next"})
	require.NoError(t, err)
	assert.Equal(t, "first\nsecond", p.Sh(p.Root(), "ls"))
}

func TestMainIsAsItWasIfWritingToItStopsHalfway(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), "mkdir folder gone; for name in a folder/b gone/c file unsaved; do echo old > $name; done; ln -s a link")
	p.Commit(p.Root(), "echo 'z filter=full' > .gitattributes")
	builder, id := p.Session("builder"), p.TypeTask()
	doneInWorktree(t, p, builder, id, `rm -r folder gone file link; mkdir -p file new/deep
		for name in a folder file/d new/deep/e link z; do echo new > $name; done`)
	// Git writes z last, and fails there as it does when no room is left.
	p.Sh(p.Root(), `echo mine > unsaved; git config filter.full.required true; git config filter.full.clean cat
		git config filter.full.smudge 'echo No space left on device >&2; false'`)
	const state = "git show-ref; git status --short; find . -path ./.git -prune -o -print | sort; cat a folder/b gone/c file unsaved; readlink link; ls .git"
	before := p.Sh(p.Root(), "git reset -q; "+state)

	_, err := work.Land(t.Context(), builder, id, work.LandRequest{})
	require.ErrorContains(t, err, "the disk is full")
	assert.Equal(t, before, p.Sh(p.Root(), state))
}

func TestALandingMovesNoBranchThatIsBeingRebasedAndLandsOnlyWhatWasChecked(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	formats := filepath.Join(t.TempDir(), "formats")
	builder, id := p.Session("builder"), p.TypeTask("test ! -e "+formats+" || echo formatted > made")
	doneInWorktree(t, p, builder, id, "echo x > made")
	p.Commit(p.Root(), "echo y > other")
	before := p.Sh(p.Root(), "touch "+formats+"; git show-ref")

	_, err := work.Land(t.Context(), builder, id, work.LandRequest{})
	require.ErrorContains(t, err, "the checks edited made")
	p.Sh(p.Root(), "rm "+formats+"; git rebase -q --exec false HEAD~1 || true")
	_, err = work.Land(t.Context(), builder, id, work.LandRequest{})
	require.Error(t, err)
	assert.Equal(t, before, p.Sh(p.Root(), "git rebase --abort; git show-ref"))

	p.Sh(p.Root(), "git checkout -q -b elsewhere")
	land(t, builder, id)
	assert.Equal(t, "x\ny", p.Sh(p.Root(), "git show main:made main:other"))
}

func TestATaskThatLandsBeforeItIsDoneCompletesOnThatProofAndLandsAgain(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("test -e made")
	p.Commit(claimWorktree(t, builder, id), "touch made")
	p.Commit(p.Root(), "touch other")
	landed := land(t, builder, id).Landed

	result, err := work.Complete(t.Context(), builder, id, completion(false))
	require.NoError(t, err)
	assert.Equal(t, task.Proved, result.Task.Proof)
	assert.Equal(t, []string{"made"}, changedFiles(t, builder, id))
	assert.True(t, land(t, builder, id).Removed)
	assert.Equal(t, landed, land(t, builder, id).Landed)
}
