package work_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain/task"
)

// claimAsFirstRelease leaves what the first release did for a claim of T-1 with a worktree, and returns that.
func claimAsFirstRelease(t *testing.T, p *worktest.Project, builder work.Env) string {
	t.Helper()
	old, created := filepath.Join(p.Root(), ".sinaris/local/worktrees/T-1"), claim(t, builder, "T-1").Task.CreatedAt.Format(time.RFC3339Nano)
	p.Sh(p.Root(), fmt.Sprintf(`git worktree add -q -b sinaris/T-1 %s; git config branch.sinaris/T-1.sinarisTarget main
		echo '{"task_created_at": "%s", "base": {"commit": "'$(git rev-parse main)'"}, "worktree": "%[1]s", "target": "main"}' > .sinaris/local/claims/T-1.json
		mkdir -p %[1]s/.sinaris/local; cp -R .sinaris/local/claims .sinaris/local/.gitignore %[1]s/.sinaris/local`, old, created))
	return old
}

func TestAWorktreeOfTheFirstReleaseIsMovedOutWhole(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, check string }{
		"it has ignored files":        {"echo mine > .env", "grep mine .env"},
		"it needs the set-up":         {"true", "grep new .env"},
		"its branch has been renamed": {"git branch -m feature/x", "true"},
		"it has submodules":           {"git -c protocol.file.allow=always submodule -q update --init --recursive", "git -C lib/inner status"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withSubmodule(t)
			p.Commit(p.Root(), "echo .env > .gitignore")
			p.SetUpWith("echo new > .env")
			builder, id := p.Session("builder"), p.TypeTask("test -e committed -a -e unsaved && "+c.check)
			old := claimAsFirstRelease(t, p, builder)
			p.Commit(old, "touch committed")
			p.Sh(old, "touch unsaved; "+c.script)
			assert.Equal(t, []worktree.Condition{worktree.Inside}, conditions(t, builder))

			repaired, err := work.RepairWorktrees(t.Context(), builder, false)
			require.NoError(t, err)
			require.Len(t, repaired, 1)
			assert.Empty(t, repaired[0].Problem)
			assert.NoDirExists(t, old)
			if c.script == "echo mine > .env" {
				require.ErrorContains(t, verify(t, builder, id), "passes only with files that git ignores, so the work would land without them: .env")
				return
			}
			assert.Equal(t, task.Proved, complete(t, builder, id).Proof)
			assert.Equal(t, []string{"committed", "unsaved"}, changedFiles(t, builder, id))
		})
	}
}

func TestATaskOfTheFirstReleaseIsJudgedOnItsBranchOrNotAtAll(t *testing.T) {
	t.Parallel()
	for script, refusal := range map[string]string{
		"true": "failed", "rm -rf $PWD": "failed", "git checkout -q --detach; git branch -D sinaris/T-1": "which is gone",
	} {
		p := worktest.New(t)
		builder, id := p.Session("builder"), p.TypeTask("test ! -e broken")
		old := claimAsFirstRelease(t, p, builder)
		p.Commit(old, "touch broken")
		p.Sh(old, script)
		require.ErrorContains(t, verify(t, builder, id), refusal, script)
	}
}
