package work_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func claim(t *testing.T, env work.Env, id string) work.Claimed {
	t.Helper()
	claimed, err := work.Claim(t.Context(), env, lifecycle.ClaimRequest{Task: id})
	require.NoError(t, err)
	return claimed
}

// claimWorktree returns the worktree's path.
func claimWorktree(t *testing.T, env work.Env, id string) string {
	t.Helper()
	claimed, err := work.ClaimWithWorktree(t.Context(), env, lifecycle.ClaimRequest{Task: id})
	require.NoError(t, err)
	return claimed.Worktree.Path
}

func completion(verify bool) work.CompleteRequest {
	return work.CompleteRequest{FinishRequest: lifecycle.FinishRequest{Message: domaintest.Report}, Verify: verify}
}

func complete(t *testing.T, env work.Env, id string) task.Task {
	t.Helper()
	result, err := work.Complete(t.Context(), env, id, completion(true))
	require.NoError(t, err)
	return result.Task
}

func changedFiles(t *testing.T, env work.Env, id string) []string {
	t.Helper()
	result, err := ops.TaskDiff.Call(t.Context(), env.Hub, id)
	require.NoError(t, err)
	return result.Change.Files
}

func TestATasksChangeStartsAtItsFirstClaim(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	first, second, id := p.Session("first"), p.Session("second"), p.TypeTask()
	p.Sh(p.Root(), "echo x > before")

	claim(t, first, id)
	p.Sh(p.Root(), "echo x > one; git add one; git commit -qm one")
	_, err := work.Release(t.Context(), first, task.Current, lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	claimed := claim(t, second, id)
	p.Sh(p.Root(), "echo x > two")
	complete(t, second, id)

	assert.Equal(t, []string{"one", "two"}, changedFiles(t, second, id))
	assert.FileExists(t, filepath.Join(p.Root(), claimed.Packet), "a second attempt is told of the first")
}

func TestAReleaseWithNoChangeLetsTheNextClaimStartAfresh(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask()

	claim(t, builder, id)
	_, err := work.Release(t.Context(), builder, id, lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	p.Sh(p.Root(), "echo x > between")
	claim(t, builder, id)
	p.Sh(p.Root(), "echo x > own")
	complete(t, builder, id)

	assert.Equal(t, []string{"own"}, changedFiles(t, builder, id))
}

func TestAPlainClaimGoesOnInTheWorktreeThatATaskHas(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("test -e made")

	tree := claimWorktree(t, builder, id)
	p.Sh(tree, "touch made")

	assert.Equal(t, tree, claim(t, builder, id).Worktree.Path)
	assert.Equal(t, task.Proved, complete(t, builder, id).Proof)
	assert.NoFileExists(t, filepath.Join(p.Root(), "made"))
}

func TestNothingIsClaimedWhereNoWorktreeCanBeMade(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask()
	p.Sh(p.Root(), "git checkout -q --orphan empty")

	_, err := work.ClaimWithWorktree(t.Context(), builder, lifecycle.ClaimRequest{})

	require.ErrorContains(t, err, "a branch that has a commit")
	assert.Equal(t, task.Open, p.Show(id).Task.Status)
}

func TestGitsHooksGetOnlyTheEnvironmentThatIsDeclared(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, seen := p.Session("builder"), filepath.Join(t.TempDir(), "seen")
	p.Sh(p.Root(), `mkdir -p .git/hooks; printf '#!/bin/sh\necho "$WHO $HOME" > `+seen+`\n' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout`)
	builder.GitEnv = []string{"PATH=" + os.Getenv("PATH"), "WHO=builder"}

	claimWorktree(t, builder, p.TypeTask())

	assert.Equal(t, "builder", p.Sh(p.Root(), "cat "+seen))
}
