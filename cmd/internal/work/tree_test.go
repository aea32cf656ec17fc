package work_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
)

func verify(t *testing.T, env work.Env, id string) error {
	t.Helper()
	_, err := work.Verify(t.Context(), env, id, work.CheckOptions{})
	return err
}

func refusalOf(t *testing.T, err error) *domain.Error {
	t.Helper()
	var refusal *domain.Error
	require.ErrorAs(t, err, &refusal)
	return refusal
}

func conditions(t *testing.T, env work.Env) []worktree.Condition {
	t.Helper()
	listed, err := work.ListWorktrees(t.Context(), env)
	require.NoError(t, err)
	return domain.Map(listed, func(w work.Worktree) worktree.Condition {
		assert.Equal(t, w.Condition != worktree.Sound, w.Fix != "", "%s is %s", w.Path, w.Condition)
		return w.Condition
	})
}

func TestAWorktreeLiesOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder := p.Session("builder")
	assert.False(t, strings.HasPrefix(claimWorktree(t, builder, p.TypeTask()), p.Root()+"/"))

	builder = p.Session("at-home")
	builder.Home.Worktrees = filepath.Join(p.Root(), "home", "worktrees")
	assert.False(t, strings.HasPrefix(claimWorktree(t, builder, p.TypeTask()), p.Root()+"/"), "the checkout holds the user's home")
}

func TestWhateverBecomesOfAWorktreeItsOwnBranchIsJudged(t *testing.T) {
	t.Parallel()
	// Each script runs in the main checkout, with the task's worktree in $TREE and another task's in $OTHER, and prints where to stand.
	for name, c := range map[string]struct {
		script, refusal string
		found           worktree.Condition
	}{
		"the project is renamed":          {script: "mv ../project ../renamed; echo $PWD/../renamed", found: worktree.Moved},
		"its folder is deleted":           {script: "rm -rf $TREE; pwd", found: worktree.Lost},
		"git has forgotten it too":        {script: "rm -rf $TREE; git worktree prune; pwd", found: worktree.Lost},
		"git has removed it":              {script: "git worktree remove $TREE; pwd", found: worktree.Lost},
		"all worktrees are deleted":       {script: "rm -rf $(dirname $TREE); git worktree prune; pwd", found: worktree.Lost},
		"its link to git is deleted":      {script: "rm $TREE/.git; pwd", found: worktree.Lost},
		"git's link to it is deleted":     {script: "rm -rf .git/worktrees; pwd", found: worktree.Moved},
		"it is moved, and we are in it":   {script: "mv $TREE ../moved; echo $PWD/../moved", found: worktree.Sound},
		"it is moved, and we are not":     {script: "mv $TREE ../moved; pwd", found: worktree.Lost},
		"git has moved it":                {script: "git worktree move $TREE ../moved; pwd", found: worktree.Sound},
		"main is cleaned":                 {script: "git clean -qffdx; pwd", found: worktree.Sound},
		"it is cleaned":                   {script: "git -C $TREE clean -qffdx; echo $TREE", found: worktree.Sound},
		"we are in another task's":        {script: "echo $OTHER", found: worktree.Sound},
		"its branch is renamed":           {script: "git branch -m sinaris/T-1 feature; pwd", found: worktree.Sound},
		"its branch is copied":            {script: "git branch -c sinaris/T-1 a-copy; git branch -f a-copy main; pwd", found: worktree.Sound},
		"its target is renamed":           {script: "git branch -m main trunk; pwd", found: worktree.Sound},
		"its branch is deleted, restored": {script: "b=sinaris/T-1; c=$(git rev-parse $b); git worktree remove $TREE; git branch -qD $b; git branch $b $c; pwd"},
		"it is on another branch":         {script: "git -C $TREE checkout -qb x main; pwd", refusal: "is on x", found: worktree.OffBranch},
		"it is on no branch":              {script: "git -C $TREE checkout -q --detach main; pwd", refusal: "on no branch", found: worktree.OffBranch},
		"its branch is deleted":           {script: "git -C $TREE checkout -q --detach; git branch -qD sinaris/T-1; pwd", refusal: "sinaris/T-1, which is gone"},
		"we are in another clone":         {script: "git clone -q . ../clone; echo $PWD/../clone", refusal: "in another clone"},
		"we are in a copy of the project": {script: "cp -R . ../copy; echo $PWD/../copy", refusal: "in another clone", found: worktree.Stranded},
		"we are in a copy of it":          {script: "cp -R $TREE ../copy; echo $PWD/../copy", refusal: "is a copy of the worktree"},
		"we are in it, the project moved": {script: "mv ../project ../renamed; echo $TREE", refusal: "has been moved"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := worktest.New(t)
			builder, id := p.Session("builder"), p.TypeTask("test ! -e broken")
			tree, other := claimWorktree(t, builder, id), claimWorktree(t, p.Session("other"), p.TypeTask())
			p.Commit(tree, "touch broken")
			builder = worktest.From(filepath.Clean(p.Sh(p.Root(), fmt.Sprintf("TREE=%s OTHER=%s; %s", tree, other, c.script))), builder)
			if c.found != "" {
				assert.Contains(t, conditions(t, builder), c.found)
			}

			_, err := work.Complete(t.Context(), builder, id, completion(true))
			if c.refusal == "" {
				assert.False(t, failed[verification.ProofResult](t, err).Result.Proofs[0].Passed)
			} else {
				require.ErrorContains(t, err, c.refusal)
			}
			assert.Equal(t, task.InProgress, p.Show(id).Task.Status)
		})
	}
}

func TestATaskWithNoCheckIsNotDoneWhileItsBranchIsGone(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask()
	p.Sh(p.Root(), "git worktree remove "+claimWorktree(t, builder, id)+"; git branch -D sinaris/T-1")
	_, err := work.Complete(t.Context(), builder, id, completion(false))
	assert.Contains(t, refusalOf(t, err).Hint, "sinaris task claim T-1")

	assert.Contains(t, claim(t, builder, id).Warnings[0], "goes on without it")
	assert.Equal(t, task.Done, complete(t, builder, id).Status)
}

func TestAClaimFromInsideTheLastTasksWorktreeGetsItsOwn(t *testing.T) {
	t.Parallel()
	for name, claimNext := range map[string]func(context.Context, work.Env, lifecycle.ClaimRequest) (work.Claimed, error){
		"with a worktree": work.ClaimWithWorktree, "plain": work.Claim,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := worktest.New(t)
			builder := p.Session("builder")
			last := doneInWorktree(t, p, builder, p.TypeTask(), "touch last")
			id := p.TypeTask("test ! -e broken")
			claimed, err := claimNext(t.Context(), worktest.From(last, builder), lifecycle.ClaimRequest{Task: id})
			require.NoError(t, err)
			assert.Equal(t, "main", claimed.Worktree.Target)
			assert.NoFileExists(t, filepath.Join(claimed.Worktree.Path, "last"))

			p.Commit(claimed.Worktree.Path, "touch broken")
			for _, dir := range []string{p.Root(), last, claimed.Worktree.Path} {
				require.ErrorContains(t, verify(t, worktest.From(dir, builder), id), "1 check of T-2 failed")
			}
		})
	}
}

func TestATaskOfTheMainCheckoutIsNotJudgedInAWorktree(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("test ! -e broken")
	claim(t, builder, id)
	inOthers := worktest.From(claimWorktree(t, p.Session("other"), p.TypeTask()), builder)
	p.Sh(p.Root(), "touch broken")
	require.ErrorContains(t, verify(t, inOthers, id), "1 check of T-1 failed")

	p.Sh(p.Root(), "rm -r .sinaris/local")
	require.ErrorContains(t, verify(t, inOthers, id), "is another task's")
}

func TestALostWorktreeComesBackWithWhatWasStagedAndIsSetUpAgain(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), "echo installed > .gitignore")
	p.SetUpWith("touch installed")
	builder, id := p.Session("builder"), p.TypeTask("test -e staged -a -e installed")
	tree := claimWorktree(t, builder, id)
	p.Sh(tree, "touch staged; git add staged; rm -rf "+tree)

	repaired, err := work.RepairWorktrees(t.Context(), builder, false)
	require.NoError(t, err)
	assert.Equal(t, worktree.Sound, repaired[0].Condition)
	assert.Equal(t, "installed\nstaged", p.Sh(tree, "ls"))
	require.NoError(t, verify(t, builder, id))

	p.Sh(tree, "rm installed")
	_, err = work.RepairWorktrees(t.Context(), builder, true)
	require.NoError(t, err)
	assert.NoError(t, verify(t, builder, id))
}

func TestADoneTaskWhoseBranchIsGoneIsNotProvedInMain(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("true")
	tree := doneInWorktree(t, p, builder, id, "touch made")
	commit := p.Sh(p.Root(), "git rev-parse sinaris/T-1; git worktree remove "+tree+"; git branch -qD sinaris/T-1")
	assert.Contains(t, refusalOf(t, verify(t, builder, id)).Hint, "git branch sinaris/T-1 "+commit)
	assert.Equal(t, []worktree.Condition{worktree.Stranded}, conditions(t, builder))

	p.Sh(p.Root(), "git merge -q "+commit)
	require.NoError(t, verify(t, builder, id))
	assert.Empty(t, conditions(t, builder))
}

func TestABranchIsNotInheritedByAnotherWorkspacesTask(t *testing.T) {
	t.Parallel()
	p, other := worktest.New(t), worktest.New(t)
	p.Commit(claimWorktree(t, p.Session("builder"), p.TypeTask()), "touch theirs")
	newcomer := other.Session("builder")
	newcomer.Checkout, newcomer.Home = p.Owner.Checkout, p.Owner.Home
	assert.Equal(t, []worktree.Condition{worktree.Stranded}, conditions(t, newcomer))

	claimed, err := work.ClaimWithWorktree(t.Context(), newcomer, lifecycle.ClaimRequest{Task: other.TypeTask()})
	require.NoError(t, err)
	assert.Equal(t, "sinaris/T-1-2", claimed.Worktree.Branch)
	assert.NoFileExists(t, filepath.Join(claimed.Worktree.Path, "theirs"))
}

func TestEachWorktreeHasItsOwnPortsAndNoSearchPathIntoAnotherTree(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	var firsts []int
	for _, alias := range []string{"one", "two"} {
		builder, id := p.Session(alias), p.TypeTask(`echo "$SINARIS_PORT $SINARIS_LAST_PORT $VIRTUAL_ENV $SINARIS_MAIN_CHECKOUT"`)
		builder.GitEnv = append(os.Environ(), "VIRTUAL_ENV="+p.Root()+"/.venv")
		claimed, err := work.ClaimWithWorktree(t.Context(), builder, lifecycle.ClaimRequest{Task: id})
		require.NoError(t, err)
		result, err := work.Verify(t.Context(), builder, id, work.CheckOptions{})
		require.NoError(t, err)
		w := claimed.Worktree
		assert.Equal(t, fmt.Sprintf("%d %d %s/.venv %s\n", w.Ports.First, w.Ports.Last, w.Path, p.Root()), result.Proofs[0].Output)
		firsts = append(firsts, w.Ports.First)
	}
	assert.GreaterOrEqual(t, max(firsts[0], firsts[1])-min(firsts[0], firsts[1]), 20)
}

func TestManyTasksAreClaimedAndLandedAtOnce(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	var all sync.WaitGroup
	for i := range 6 {
		name := fmt.Sprint("file", i)
		builder, id := p.Session(name), p.TypeTask("test -e "+name)
		all.Go(func() {
			doneInWorktree(t, p, builder, id, "touch "+name)
			result, err := work.Land(t.Context(), builder, id, work.LandRequest{})
			assert.True(t, result.Removed, "%s %v", result.Stays, err)
		})
	}
	all.Wait()
	assert.Equal(t, "6 1 1", p.Sh(p.Root(), "echo $(ls | wc -l) $(git branch | wc -l) $(git worktree list | wc -l)"))
}
