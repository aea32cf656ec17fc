package work_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// mayhem does random things to trees and branches between our commands, and keeps account of what must survive them.
type mayhem struct {
	t      *testing.T
	p      *worktest.Project
	random *rand.Rand
	// sandbox holds the project and all that is moved about. root is where the project is now.
	sandbox, root string
	// runs is the file in which each check says whose work it has seen.
	runs  string
	tasks []*mayhemTask
	// written are texts that only the user may delete.
	written []string
	names   int
}

type mayhemTask struct {
	id, tree string
	session  work.Env
}

func TestNothingIsLostAndNoCheckRunsInTheWrongTree(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := worktest.New(t)
			m := &mayhem{t: t, p: p, random: rand.New(rand.NewPCG(seed, 0)), sandbox: filepath.Dir(p.Root()), root: p.Root()}
			m.runs = filepath.Join(t.TempDir(), "runs")
			p.Commit(p.Root(), `printf '*.ignored\ndeps\n' > .gitignore`)
			p.SetUpWith("mkdir -p deps && touch deps/package")
			m.claim()
			m.claim()
			for range 20 {
				m.meddle(pick(m, m.tasks))
				m.command(pick(m, m.tasks))
			}
			assert.NotEmpty(t, m.written)
		})
	}
}

var seeds = flag.Int("seeds", 2, "how many seeds the property test of worktrees tries") //nolint:gochecknoglobals // A flag.

func pick[T any](m *mayhem, among []T) T {
	return among[m.random.IntN(len(among))]
}

func (m *mayhem) newName() string {
	m.names++
	return fmt.Sprintf("only-%03d", m.names)
}

// claim gives a new task a worktree, and commits there a file that no other tree has until the task lands.
func (m *mayhem) claim() {
	id := fmt.Sprint("T-", len(m.tasks)+1)
	// Only a clean copy may lack the work, for the run without it.
	const own = `$( (test -e %[1]s || pwd | grep -q -e -copies/) && echo own)`
	m.p.TypeTask(fmt.Sprintf(`echo %[1]s `+own+` $(ls -d T-* | grep -vx %[1]s) >> %[2]s`, id, m.runs))
	session := m.p.Session(id)
	claimed, err := work.ClaimWithWorktree(m.t.Context(), worktest.From(m.root, session), lifecycle.ClaimRequest{Task: id})
	require.NoError(m.t, err)
	assert.Empty(m.t, m.p.Sh(claimed.Worktree.Path, "git status --short; git ls-files --others '*.ignored'"), "a new task's tree has what another left")
	m.p.Commit(claimed.Worktree.Path, "touch "+id)
	m.tasks = append(m.tasks, &mayhemTask{id: id, tree: claimed.Worktree.Path, session: session})
}

// meddle does as a user might. A step may fail, as theirs do, and what they destroy themselves is no longer counted.
func (m *mayhem) meddle(t *mayhemTask) {
	name := m.newName()
	script := pick(m, []string{
		"echo $NAME > $NAME; git add -A; git commit -qm more", "echo $NAME > $NAME; git add -A; git commit -qm more", "git add -A; git commit -qm all",
		"echo $NAME > $NAME", "echo $NAME > $NAME.ignored", "echo $NAME > deps/package", "echo $NAME > $NAME; git stash -qu",
		"git init -q $NAME.ignored; echo $NAME > $NAME.ignored/file", "echo $NAME > same.ignored; git add -f same.ignored; git commit -qm forced",
		"git checkout -q --detach; echo $NAME > $NAME; git add $NAME; git commit -qm detached", "git checkout -q $BRANCH", "git branch -m $BRANCH $NAME",
		"rm -rf $PWD", "rm .git", "mv $PWD $SANDBOX/$NAME", "git worktree move . $SANDBOX/$NAME", "git -C $ROOT worktree prune", "cp -R . $SANDBOX/$NAME",
		"git checkout -q --detach; git branch -qD $BRANCH",
		"cd $ROOT; echo $NAME > $NAME; git add $NAME; git commit -qm main", "cd $ROOT; echo $NAME > same.ignored", "cd $ROOT; git clean -qffdx",
		"cd $ROOT; git branch -m $NAME", "mv $ROOT $SANDBOX/project-$NAME",
	})
	if strings.Contains(script, "$ROOT") || m.isTreeOf(t) {
		m.t.Log(t.id, script)
		const findBranch = `BRANCH=$(git -C $ROOT config --get-regexp sinaristask "^${ID}_" | sed 's/^branch.//; s/.sinaristask.*//')`
		variables := fmt.Sprintf("NAME=%s SANDBOX=%s ROOT=%s ID=%s TREE=%s", name, m.sandbox, m.root, t.id, t.tree)
		m.p.Sh(m.sandbox, asAuthor+variables+"; "+findBranch+"; cd $TREE || true; ("+strings.ReplaceAll(script, ";", " &&")+") || true")
	}
	if moved := filepath.Join(m.sandbox, "project-"+name); exists(moved) {
		m.root = moved
	}
	if moved := filepath.Join(m.sandbox, name); exists(moved) && !exists(t.tree) {
		t.tree = moved
	}
	m.written = m.findable()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isTreeOf reports whether a task's folder is still its own, and has not been removed or handed on.
func (m *mayhem) isTreeOf(t *mayhemTask) bool {
	return exists(filepath.Join(t.tree, t.id)) && !slices.ContainsFunc(m.tasks, func(other *mayhemTask) bool { return other.id > t.id && other.tree == t.tree })
}

// findable returns each text that is in a file, or in a commit that a ref or a worktree leads to. A spare does not count: it may be wiped.
func (m *mayhem) findable() []string {
	return strings.Fields(m.p.Sh(m.root, fmt.Sprintf(`(grep -rhx 'only-[0-9]*' --exclude-dir=.git --exclude-dir=.spare %s %s || true
		git log -p -m --all $(git stash list --format=%%H) | sed -n 's/^+\(only-[0-9]*\)$/\1/p') | sort -u`, m.sandbox, m.p.Owner.Home.Worktrees)))
}

// command runs one of ours, from anywhere. It may be refused.
func (m *mayhem) command(t *mayhemTask) {
	ctx, dir := m.t.Context(), pick(m, []string{m.root, m.root, t.tree, pick(m, m.tasks).tree})
	if !exists(dir) {
		dir = m.root
	}
	env, request := worktest.From(dir, t.session), lifecycle.ClaimRequest{Task: t.id}
	hasBranch := m.p.Sh(m.root, "git config --get-regexp sinaristask '^"+t.id+"_' || true") != ""
	var err error
	verb := pick(m, []string{"verify", "finish", "finish", "land", "prune", "repair", "claim", "new"})
	switch verb {
	case "verify":
		_, err = work.Verify(ctx, env, t.id, work.CheckOptions{})
	case "finish":
		_, err = work.Complete(ctx, env, t.id, completion(true))
		if err == nil {
			_, err = work.Land(ctx, env, t.id, work.LandRequest{})
		}
	case "land":
		_, err = work.Land(ctx, env, t.id, work.LandRequest{})
	case "prune":
		_, err = work.PruneWorktrees(ctx, env, m.random.IntN(3) == 0)
	case "repair":
		_, err = work.RepairWorktrees(ctx, env, false)
	case "claim":
		if hasBranch { // With none, a claim starts the task afresh.
			_, err = work.Claim(ctx, env, request)
		}
	case "new":
		if len(m.tasks) < 9 {
			m.claim()
		}
	}
	m.t.Log(verb, t.id, "in", dir, err)
	require.Subset(m.t, m.findable(), m.written, "content was lost")
	m.checkRuns()
}

// checkRuns requires that each check has seen its own task's work, and no other work but what has landed.
func (m *mayhem) checkRuns() {
	for line := range strings.Lines(m.p.Sh(m.root, "cat "+m.runs+" 2>/dev/null || true; rm -f "+m.runs)) {
		seen := strings.Fields(line)
		require.Contains(m.t, seen, "own", "a check ran without its task's work")
		for _, other := range seen[2:] {
			require.FileExists(m.t, filepath.Join(m.root, other), "a check ran on another task's work")
		}
	}
}
