package work_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/ops"
)

func recordedChange(t *testing.T, env work.Env, id string) task.ChangeResult {
	t.Helper()
	result, err := ops.TaskDiff.Call(t.Context(), env.Hub, id)
	require.NoError(t, err)
	return result
}

func TestADiffShowsEveryEditOrNamesTheFileThatItLacks(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder := p.Session("builder")
	claim(t, p.Session("other"), p.Create(task.CreateRequest{Title: "Other", Paths: []string{"theirs"}}))
	p.Sh(p.Root(), "echo earlier >.sinaris/earlier.md")
	id := p.Create(task.CreateRequest{Title: "Own", Paths: []string{"own"}})
	claim(t, builder, id)
	p.Sh(p.Root(), `mkdir own; echo theirs >theirs; echo planned >.sinaris/plan.md; yes line | head -c 400000 >own/a.lock
		head -c 300 /dev/zero >own/image; printf '# \000\nwipe\rshown\n' >own/run.sh
		echo 'conn("postgres://u:pw@h");wipe();mail("a@b")' >own/z.js`)

	complete(t, builder, id)

	result := recordedChange(t, builder, id)
	assert.Equal(t, []string{".sinaris/plan.md", "own/a.lock", "own/image", "own/run.sh", "own/z.js", "theirs"}, result.Change.Files)
	assert.Contains(t, result.Change.String(), "possibly another task's: theirs")
	for _, text := range []string{"+planned\n", "+theirs\n", "+line\n", "+wipe<U+000D>shown\n", `u:[redacted]@h");wipe();mail("a@b")`} {
		assert.Contains(t, result.Diff, text)
	}
	assert.Equal(t, []string{
		"outside its paths: .sinaris/plan.md", "The diff is cut at its limit.", "the diff lacks all or part of: own/a.lock, own/image",
	}, result.Change.Cautions())
}

func TestAnAgentLandsOnlyWhatWasReviewed(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Configure(workspace.SetRequest{Review: new(domain.PersonReview)})
	builder, id := p.Session("builder"), p.TypeTask()
	tree := claimWorktree(t, builder, id)
	p.Sh(tree, "echo work >work")
	complete(t, builder, id)
	_, err := ops.TaskApprove.Call(t.Context(), p.Owner.Hub, id, lifecycle.ReviewRequest{})
	require.NoError(t, err)
	p.Commit(tree, "")
	reviewed := p.Sh(tree, "git rev-parse HEAD")
	p.Commit(p.Root(), "echo theirs >theirs")

	for _, later := range []string{
		"echo x >.sinaris/late.md; git add -A; git commit -qm late",
		"chmod +x work; git commit -qam late",
		"git merge -q -s ours --no-edit main", // No file of the tree changes, and landing it would undo what main has gained.
	} {
		p.Sh(tree, later)
		_, err = work.Land(t.Context(), builder, id, work.LandRequest{})
		assert.Contains(t, domaintest.Refused(t, domain.ApprovalRequired, err).Hint, "task reopen", later)
		p.Sh(tree, "git reset -q --hard "+reviewed)
	}

	p.Sh(tree, "git merge -q --no-edit main")
	assert.NotNil(t, land(t, builder, id).Landed, "a merge that leaves the change as it was keeps its approval")
}

func TestWorkThatIsAddedAfterACompletionIsInTheDiffOnceItLands(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask()
	p.Commit(doneInWorktree(t, p, builder, id, "echo a >first"), "echo b >later")

	land(t, builder, id)

	result := recordedChange(t, builder, id)
	assert.Equal(t, []string{"first", "later"}, result.Change.Files)
	assert.Contains(t, result.Diff, "+b\n")
	assert.NotNil(t, result.Change.Landed)
}
