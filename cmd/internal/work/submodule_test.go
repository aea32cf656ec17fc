package work_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
)

const asAuthor = "export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.com GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.com\n"

// withSubmodule returns a project with the submodule lib, which has one of its own, inner.
func withSubmodule(t *testing.T) *worktest.Project {
	t.Helper()
	p := worktest.New(t)
	p.Commit(p.Root(), asAuthor+`add() { git -c protocol.file.allow=always submodule -q add "$@"; }
		for name in inner lib; do
			git init -q -b main ../$name
			(cd ../$name; echo 1 > file; echo ignored > .gitignore; test $name = inner || add ../inner inner; git add -A; git commit -qm first; git checkout -q --detach)
		done
		add -b main ../lib lib; git -c protocol.file.allow=always submodule -q update --init --recursive`)
	return p
}

func TestSubmodulesAreFilledAndATreeWithThemIsReused(t *testing.T) {
	t.Parallel()
	p := withSubmodule(t)
	builder := p.Session("builder")
	for _, name := range []string{"one", "two"} {
		id := p.TypeTask("test -e lib/file -a -e lib/inner/file")
		tree := doneInWorktree(t, p, builder, id, "touch lib/ignored "+name)
		result := land(t, builder, id)
		require.True(t, result.Removed, result.Stays)
		assert.Equal(t, []string{"lib/ignored"}, result.Kept.Files)
		assert.NoDirExists(t, tree)
	}
	assert.Empty(t, p.Sh(p.Root(), "git status --short"))
}

func TestWorkInASubmoduleLandsWholeOrIsRefused(t *testing.T) {
	t.Parallel()
	p := withSubmodule(t)
	builder, id := p.Session("builder"), p.TypeTask("true")
	tree := doneInWorktree(t, p, builder, id, "touch made")
	refused := func(script, message string) {
		t.Helper()
		p.Sh(tree, asAuthor+script)
		_, err := work.Land(t.Context(), builder, id, work.LandRequest{})
		require.ErrorContains(t, err, message)
		assert.NoFileExists(t, filepath.Join(p.Root(), "made"))
	}
	refused("git -C lib/inner config status.showUntrackedFiles no; touch lib/inner/new", "not committed, such as lib/inner/new")
	refused("mv lib/inner/new lib/new; git -C lib add new; git -C lib commit -qm new", "not committed, such as lib")
	refused("git commit -qam pointer", "its remote lacks")

	p.Sh(tree, "git -C lib push -q origin HEAD:main")
	result := land(t, builder, id)
	assert.True(t, result.Removed, result.Stays)
	assert.FileExists(t, filepath.Join(p.Root(), "lib/new"))
	assert.Empty(t, p.Sh(p.Root(), "git status --short"))
}

func TestALandingFollowsASubmoduleThatTheTargetHasMoved(t *testing.T) {
	t.Parallel()
	p := withSubmodule(t)
	builder, id := p.Session("builder"), p.TypeTask("cat lib/file")
	doneInWorktree(t, p, builder, id, "touch made")
	p.Commit(p.Root(), asAuthor+"echo 2 > lib/file; git -C lib commit -qam second")
	assert.Equal(t, "2\n", land(t, builder, id).Proofs[0].Output)
}

func TestASubmoduleThatWasFilledByHandIsPruned(t *testing.T) {
	t.Parallel()
	p := withSubmodule(t)
	builder, id := p.Session("builder"), p.TypeTask()
	tree := claimWorktree(t, builder, id)
	p.Sh(tree, "rm -rf lib; git -c protocol.file.allow=always submodule -q update --init --recursive")
	complete(t, builder, id)
	pruned, err := work.PruneWorktrees(t.Context(), builder, false)
	require.NoError(t, err)
	assert.True(t, pruned[0].Removed, pruned[0])
	assert.FileExists(t, filepath.Join(claimWorktree(t, builder, p.TypeTask()), "lib/inner/file"))
}

func TestARepositoryThatWasCommittedByMistakeDoesNotLand(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask()
	doneInWorktree(t, p, builder, id, asAuthor+"git init -q nested; git -C nested commit -q --allow-empty -m only")
	_, err := work.Land(t.Context(), builder, id, work.LandRequest{})
	require.ErrorContains(t, err, "its remote lacks")
}
