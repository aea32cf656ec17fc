package work_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
)

func TestAWorktreeWithTheOnlyCopyOfAnythingStays(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, reason string }{
		"a nested repository":              {"git config status.showUntrackedFiles no; git init -q nested; git -C nested commit -q --allow-empty -m only", "nested"},
		"an ignored repository":            {"git init -q ignored/clone; git -C ignored/clone commit -q --allow-empty -m only", "ignored/clone"},
		"a file that status hides":         {"git config status.showUntrackedFiles no; touch new", "new"},
		"an edit assumed unchanged":        {"git update-index --assume-unchanged .gitmodules; echo '#' >> .gitmodules", ".gitmodules"},
		"an edit that is skipped":          {"git update-index --skip-worktree .gitmodules; echo '#' >> .gitmodules", ".gitmodules"},
		"a commit on no branch":            {"git checkout -q --detach; git commit -q --allow-empty -m only", "commits"},
		"a file in a submodule":            {"touch lib/inner/new", "lib/inner/new"},
		"one in an empty submodule":        {"rm -rf lib; mkdir lib; touch lib/new", "lib/new"},
		"a branch in a submodule":          {"cd lib; git checkout -qb own; git commit -q --allow-empty -m only; git checkout -q --detach HEAD~", "lib"},
		"a stash in a submodule":           {"cd lib; echo 2 > file; git stash -q", "lib"},
		"a tag in a submodule":             {"cd lib; git commit -q --allow-empty -m only; git tag mine; git checkout -q HEAD~", "lib"},
		"a repository in a tracked folder": {"git init -q .sinaris; git -C .sinaris commit -q --allow-empty -m only", ".sinaris"},
		"a repository in a cache":          {"git init -q ignored/clone; touch ignored/CACHEDIR.TAG", "ignored/clone"},
		"a lock that someone set":          {"git worktree lock .", "locked"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withSubmodule(t)
			p.Commit(p.Root(), "echo ignored > .gitignore")
			builder, id := p.Session("builder"), p.TypeTask()
			tree := claimWorktree(t, builder, id)
			complete(t, builder, id)
			const content = "find . -type f ! -name index | sort | xargs cksum"
			before := p.Sh(tree, "("+asAuthor+c.script+"); "+content)

			pruned, err := work.PruneWorktrees(t.Context(), builder, true)
			require.NoError(t, err)
			assert.Contains(t, pruned[0].Stays, c.reason)
			assert.Equal(t, before, p.Sh(tree, content))
		})
	}
}

func TestACommitThatWasLeftOnNoBranchOutlivesItsWorktree(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask()
	doneInWorktree(t, p, builder, id, "git checkout -q --detach; git commit -q --allow-empty -m aside; git checkout -q -; touch made")
	require.True(t, land(t, builder, id).Removed)
	assert.Contains(t, p.Sh(p.Root(), "git gc -q --prune=now; git log -g --format=%s refs/sinaris/removed"), "aside")
}

func TestAWorktreeStaysWhileAProcessIsInIt(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask()
	tree := doneInWorktree(t, p, builder, id, "touch made")
	server, err := process.StartServer(t.Context(), process.Command{Program: "cat", Dir: tree}, time.Minute)
	require.NoError(t, err)
	assert.Contains(t, land(t, builder, id).Stays, "is working in it")

	require.NoError(t, server.Close())
	again := land(t, builder, id)
	assert.True(t, again.AlreadyLanded && again.Removed, again)
}

func TestIgnoredFilesThatNeitherSetUpNorABuildMadeAreKeptForATime(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), `printf '.env*\ndeps\ntarget\n*.db\n__pycache__\n' > .gitignore; echo '.env*' > .worktreeinclude; echo 1 > .env; echo 1 > .env.edited`)
	p.SetUpWith("mkdir deps && touch deps/package")
	builder, id := p.Session("builder"), p.TypeTask()
	doneInWorktree(t, p, builder, id, `echo mine > .env.edited; mkdir -p target data __pycache__
		touch made target/CACHEDIR.TAG target/binary __pycache__/a.pyc deps/note data/only.db`)

	kept := land(t, builder, id).Kept
	assert.Equal(t, "./.env.edited\n./data/only.db\n./deps/note\nmine", p.Sh(kept.Folder, "find . -type f | sort; cat .env.edited"))
	assert.WithinDuration(t, time.Now().AddDate(0, 0, worktree.KeptDays), kept.Until, time.Hour)

	old := filepath.Join(filepath.Dir(kept.Folder), "T-9_20200101-000000.000")
	require.NoError(t, os.Mkdir(old, 0o700))
	_, err := work.PruneWorktrees(t.Context(), builder, true)
	require.NoError(t, err)
	assert.NoDirExists(t, old)
	assert.DirExists(t, kept.Folder)
}
