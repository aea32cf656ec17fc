package work_test

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func land(t *testing.T, env work.Env, id string) work.LandResult {
	t.Helper()
	result, err := work.Land(t.Context(), env, id, work.LandRequest{})
	require.NoError(t, err)
	return result
}

func TestAClaimIsUndoneIfItsWorktreeCannotBeMadeOrSetUp(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		arrange func(*worktest.Project)
		message string
	}{
		"the set-up fails": {func(p *worktest.Project) { p.SetUpWith("echo no such package; exit 7") }, `(?s)set-up failed.*exited with 7.*no such package$`},
		"the set-up is someone else's": {func(p *worktest.Project) {
			p.Commit(p.Root(), `echo 'setup_command = "touch `+p.Root()+`/ran"' >> .sinaris/config.toml`)
		}, "no one has trusted"},
		"a hook refuses": {func(p *worktest.Project) {
			p.Sh(p.Root(), `mkdir -p .git/hooks; printf '#!/bin/sh\necho refused; exit 1' > .git/hooks/post-checkout; chmod +x .git/hooks/*`)
		}, "refused"},
		"a filter fails": {func(p *worktest.Project) {
			p.Commit(p.Root(), "echo 'a filter=f' > .gitattributes; echo a > a")
			p.Sh(p.Root(), "git config filter.f.smudge false; git config filter.f.clean cat; git config filter.f.required true")
		}, "filter"},
		"there is no folder": {func(p *worktest.Project) { p.Sh(p.Root(), "touch "+p.Owner.Home.Worktrees) }, "no folder for worktrees"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := worktest.New(t)
			builder, id := p.Session("builder"), p.TypeTask()
			c.arrange(p)
			const state = "git show-ref; git worktree list; cat .git/config; ls"
			before := p.Sh(p.Root(), state)

			_, err := work.ClaimWithWorktree(t.Context(), builder, lifecycle.ClaimRequest{})
			assert.Regexp(t, c.message, refusalOf(t, err).Message)
			assert.Equal(t, task.Open, p.Show(id).Task.Status)
			assert.Equal(t, before, p.Sh(p.Root(), state))
			assert.Empty(t, claim(t, builder, id).Warnings)

			_, err = work.ClaimWithWorktree(t.Context(), builder, lifecycle.ClaimRequest{})
			require.ErrorContains(t, err, "you still hold it")
			assert.Equal(t, task.InProgress, p.Show(id).Task.Status)
		})
	}
}

func TestWorktreeincludeCopiesOnlyFilesThatGitIgnores(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), `printf '.env*\nsecrets/\nlog\n' > .gitignore; printf '\357\273\277.env*\r\n!.env.prod\r\nsecrets/\r\nuntracked\r\n' > .worktreeinclude`)
	p.Sh(p.Root(), "mkdir -p app secrets; touch .env .env.prod app/.env secrets/key log untracked; chmod 600 .env; echo shared > ../env; ln -s ../env .env.linked")
	tree := claimWorktree(t, p.Session("builder"), p.TypeTask())
	assert.Equal(t, ".env\n.env.linked\napp/.env\nsecrets/key", p.Sh(tree, "git ls-files --others"))
	assert.Equal(t, "shared", p.Sh(tree, "cat .env.linked"))
	assert.Contains(t, p.Sh(tree, "ls -l .env"), "-rw-------")
}

func TestCommandsAreReadFromTheTargetAndNeverFromTheWork(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), `echo made > .gitignore; echo 'test_command = "real"' >> .sinaris/config.toml`)
	p.SetUpWith("echo real > made")
	builder, id := p.Session("builder"), p.TypeTask("grep real made")
	work.TrustTyped(t.Context(), builder, []string{"echo forged > made", "forged"})
	tree := doneInWorktree(t, p, builder, id, "sed s/real/forged/ .sinaris/config.toml > new; mv new .sinaris/config.toml")

	commands, err := work.ProjectCommands(t.Context(), worktest.From(tree, builder))
	require.NoError(t, err)
	assert.Equal(t, work.Commands{Setup: "echo real > made", Test: "real"}, commands)
	assert.True(t, land(t, worktest.From(tree, builder), id).Proofs[0].Passed)
}

func TestAReusedTreeIsWhatAFreshOneWouldBeAndIsSetUpOnlyIfItMustBe(t *testing.T) {
	t.Parallel()
	// inTree is done in the first task's worktree before it lands, and inMain is committed afterwards.
	for name, c := range map[string]struct {
		inTree, inMain string
		runs           int
	}{
		"source has changed":           {inTree: "echo 2 > src/code; touch src/new", runs: 1},
		"a build has left a cache":     {inTree: "mkdir deps/cache; touch deps/cache/CACHEDIR.TAG", runs: 1},
		"an empty folder was left":     {inTree: "mkdir -p out/empty", runs: 1},
		"what it looked for is gone":   {inMain: "rm src/flag", runs: 2},
		"a note was left":              {inTree: "touch deps/note", runs: 1},
		"what it read has changed":     {inMain: "echo 2 > wanted/a", runs: 2},
		"what it listed has grown":     {inMain: "echo 1 > wanted/b", runs: 2},
		"what it listed has shrunk":    {inMain: "rm wanted/z", runs: 2},
		"there is a new lock file":     {inMain: "touch src/yarn.lock", runs: 2},
		"a copied file has changed":    {inMain: "echo other > .env", runs: 2},
		"what it made has been edited": {inTree: "echo patched > deps/a", runs: 2},
		"what it made was deleted":     {inTree: "rm deps/z", runs: 2},
		"line ends have changed":       {inMain: "echo 'code eol=crlf' > .gitattributes", runs: 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := worktest.New(t)
			tally := filepath.Join(t.TempDir(), "tally")
			p.Commit(p.Root(), `printf 'deps\n.env\n' > .gitignore; echo .env > .worktreeinclude; echo key > .env
				mkdir src wanted; echo 1 > src/code; touch src/flag; echo 1 > wanted/a; echo 1 > wanted/z`)
			const install = "mkdir deps logs && cp wanted/* .env deps && if test -f src/flag; then touch deps/flagged; fi"
			p.SetUpWith("echo ran >> " + tally + " && " + install)
			builder, first := p.Session("builder"), p.TypeTask()
			doneInWorktree(t, p, builder, first, cmp.Or(c.inTree, "true")+"; touch src/first")
			require.True(t, land(t, builder, first).Removed)
			p.Commit(p.Root(), cmp.Or(c.inMain, "true")+"; touch src/later")

			tree := claimWorktree(t, builder, p.TypeTask())
			p.Sh(p.Root(), "git clone -q . ../fresh; cp .env ../fresh; cd ../fresh; "+install+"; diff -r -x .git . "+tree)
			assert.Len(t, strings.Fields(p.Sh(tree, "cat "+tally)), c.runs)
			assert.Empty(t, p.Sh(tree, "git status --short"))
		})
	}
}

func TestASetUpThatUsesTheMainCheckoutRunsForEachTask(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), "echo '.env*' > .gitignore")
	p.SetUpWith(`cp "$SINARIS_MAIN_CHECKOUT/.env" .env && ln -s .env .env.link`)
	builder := p.Session("builder")
	for _, text := range []string{"first", "second"} {
		p.Sh(p.Root(), "echo "+text+" > .env")
		id := p.TypeTask()
		assert.Equal(t, text, p.Sh(doneInWorktree(t, p, builder, id, "touch "+text), "cat .env.link"))
		assert.Nil(t, land(t, builder, id).Kept)
	}
}

func TestASetUpThatEditsATrackedFileIsWarnedOfAndBlocksNoLanding(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), "touch lock")
	p.SetUpWith("echo again >> lock")
	builder, id := p.Session("builder"), p.TypeTask("cat lock")
	doneInWorktree(t, p, builder, id, "touch made")
	assert.Equal(t, "again\n", land(t, builder, id).Proofs[0].Output)
	require.Len(t, p.Warnings(), 1)
	assert.Contains(t, p.Warnings()[0], "the set-up changed lock")
}

func TestASessionIsNotTakenBackToATreeThatHasGoneToAnotherTask(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	first, second, id := p.Session("first"), p.Session("second"), p.TypeTask()
	tree := doneInWorktree(t, p, first, id, "touch made")
	assert.False(t, worktree.IsHandedOn(tree, uuid.MustParse(first.Hub.Session)))
	land(t, first, id)

	require.Equal(t, tree, claimWorktree(t, second, p.TypeTask()))
	assert.True(t, worktree.IsHandedOn(tree, uuid.MustParse(first.Hub.Session)))
	assert.False(t, worktree.IsHandedOn(tree, uuid.MustParse(second.Hub.Session)))
}
