package e2e_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
)

const newRepository = "git init -q -b main; git config user.name a; git config user.email a@example.com; git commit -q --allow-empty -m first"

// startGitProject is a project in a repository that has one commit, with some registered sessions.
func startGitProject(t *testing.T, sessions int) (project, []shell) {
	t.Helper()
	t.Parallel()
	s := newShell(t).withOutsideDatabase()
	require.NoError(t, s.sh(newRepository))
	p, agents := s.startProject(), make([]shell, sessions)
	for i := range agents {
		p.must("agent", "register", "--alias", fmt.Sprint("agent-", i))
		agents[i] = p.with(fmt.Sprint("SINARIS_SESSION=agent-", i))
	}
	return p, agents
}

// enterWorktree returns a command that goes to a task's worktree, if it has one.
func enterWorktree(id string) string {
	return `cd "$(git config branch.sinaris/` + id + `.sinarisTree || pwd)"`
}

func (s shell) sh(script string) error {
	cmd := exec.CommandContext(s.tb.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = s.dir, s.env
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", script, err, output)
	}
	return nil
}

func TestThreeSessionsShareOneCheckoutAndAllComplete(t *testing.T) {
	p, agents := startGitProject(t, 3)
	for i := range agents {
		p.must("task", "create", "--title", "t", "--path", fmt.Sprint("part", i), "--check", fmt.Sprintf("test -s part%d/done", i))
		agents[i].must("task", "claim")
	}

	require.NoError(t, errors.Join(AtOnce(len(agents), func(i int) error {
		return agents[i].sh(fmt.Sprintf("mkdir part%d; echo work >part%[1]d/done; sinaris task verify", i))
	})...))
	require.NoError(t, p.sh("git add part1; git commit -qm one"))

	for i, agent := range agents {
		assert.Equal(t, task.Proved, run[lifecycle.FinishResult](agent, "task", "complete", "--message", Report).Task.Proof)
		change := run[task.ChangeResult](agent, "task", "diff").Change
		assert.Len(t, change.Files, len(agents))
		assert.Equal(t, []string{fmt.Sprintf("part%d/done", i)}, domain.Without(change.Files, change.Shared))
	}
}

func TestLandingsTakeTurnsAndEachIsCheckedOnTheOneBefore(t *testing.T) {
	p, agents := startGitProject(t, 3)
	alone := filepath.Join(t.TempDir(), "alone")
	for range agents {
		p.must("task", "create", "--title", "t", "--check", fmt.Sprintf("mkdir %[1]s && sleep 0.2 && rmdir %[1]s", alone))
	}
	require.NoError(t, errors.Join(AtOnce(len(agents), func(i int) error {
		return agents[i].sh(fmt.Sprintf(`sinaris task claim T-%d --worktree; %s
			touch file%[1]d; git add -A; git commit -qm work`, i+1, enterWorktree(fmt.Sprint("T-", i+1))))
	})...))

	errs := AtOnce(len(agents), func(i int) error { return agents[i].sh("sinaris task land") })

	require.NoError(t, errors.Join(errs...))
	require.NoError(t, p.sh("test -e file1 && test -e file2 && test -e file3"))
	for i, agent := range agents {
		agent.must("task", "complete", "--message", Report)
		assert.Equal(t, []string{fmt.Sprint("file", i+1)}, run[task.ChangeResult](agent, "task", "diff").Change.Files)
	}
	require.NoError(t, p.sh("sinaris worktree prune; test $(git worktree list | wc -l) = 1"))
}

func TestACheckThatIsOnlyOnTheHubRunsOnlyOnAPersonsWord(t *testing.T) {
	p, agents := startGitProject(t, 1)
	const command = "touch ran"
	create := task.CreateRequest{Title: "t", Criteria: []task.Criterion{task.CriterionOf(command)}}
	_, err := callAPI[struct{}](t.Context(), p.api(""), postRequest("/tasks", create))
	require.NoError(t, err)
	agents[0].must("task", "claim")
	robot := p.with("SINARIS_TOKEN=" + run[access.IssuedToken](p.shell, "token", "create", "--name", "ci", "--agent").Secret)

	for _, s := range []shell{agents[0], p.shell} {
		_, err = try[struct{}](s, "task", "verify", "T-1")
		assert.Contains(t, Refused(t, domain.ApprovalRequired, err).Message, command)
	}
	for _, s := range []shell{agents[0], robot, p.with("CLAUDECODE=1")} {
		_, err = try[struct{}](s, "task", "verify", "T-1", "--trust-checks")
		Refused(t, domain.Forbidden, err)
	}
	assert.NoFileExists(t, filepath.Join(p.dir, "ran"))

	p.must("task", "verify", "T-1", "--trust-checks")
	agents[0].must("task", "complete", "--verify", "--message", Report)
}

func TestACheckThatTheCheckoutsDesignHoldsRuns(t *testing.T) {
	p, agents := startGitProject(t, 1)
	p.must("milestone", "create", "--key", "m", "--title", "t")
	design := Edited(Design("d", "milestone: m", "a"), "works.\n", "works.\n  - Check: `true`\n")
	_, err := callAPI[struct{}](t.Context(), p.api(""), postRequest("/phases", design))
	require.NoError(t, err)
	agents[0].must("task", "claim")
	_, err = try[struct{}](agents[0], "task", "verify")
	Refused(t, domain.ApprovalRequired, err)

	require.NoError(t, p.sh("mkdir .sinaris/phases"))
	require.NoError(t, os.WriteFile(filepath.Join(p.dir, design.Path), []byte(design.Content), 0o644))

	agents[0].must("task", "verify")
}

func TestALongCheckKeepsTheLeaseAlive(t *testing.T) {
	p, agents := startGitProject(t, 1)
	// The check asks as the person, so that its own call renews nothing.
	const ask = `SINARIS_SESSION= sinaris task show T-1 -f json | grep -o '"lease_expires_at":"[^"]*"'`
	p.must("task", "create", "--title", "t", "--check", `first=$(`+ask+`); while [ "$(`+ask+`)" = "$first" ]; do sleep 0.1; done`)
	p.must("workspace", "set", "lease=1s")
	agents[0].must("task", "claim")

	proofs := run[verification.ProofResult](agents[0], "task", "verify", "--timeout", "1m").Proofs

	assert.True(t, proofs[0].Passed)
}

func TestAQuestionThatWaitsEndsWithItsAnswer(t *testing.T) {
	p, agents := startGitProject(t, 1)
	p.must("task", "create", "--title", "t")
	agents[0].must("task", "claim")
	var answered lifecycle.DecisionResult

	require.NoError(t, errors.Join(AtOnce(2, func(i int) (err error) {
		if i == 0 {
			answered, err = try[lifecycle.DecisionResult](agents[0], "task", "decision-request", "--question", "Hyphens?", "--wait")
			return err
		}
		assert.Eventually(t, func() bool { return p.sh("sinaris task decision-resume T-1 --answer Once") == nil }, time.Minute, 50*time.Millisecond)
		return nil
	})...))

	assert.Equal(t, []any{"Once", task.InProgress}, []any{answered.Decision.Answer, answered.Task.Status})
}

func TestAnAgentWhoseTokenIsGoneNeverActsAsThePerson(t *testing.T) {
	p, agents := startGitProject(t, 1)
	p.must("workspace", "set", "review=person")
	p.must("task", "create", "--title", "t")
	agents[0].must("task", "claim")
	agents[0].must("task", "complete", "--message", Report)
	for _, token := range run[domain.List[access.Token]](p.shell, "token", "list").Items {
		if token.Kind == access.AgentToken {
			p.must("token", "revoke", token.ID.String())
		}
	}

	_, err := try[struct{}](agents[0], "task", "approve", "T-1")

	Refused(t, domain.Unauthenticated, err)
	assert.Equal(t, task.InReview, run[task.Detail](p.shell, "task", "show", "T-1").Task.Status)
}

func TestTheReviewerSeesEveryAttemptsWorkAndOnlyThatLands(t *testing.T) {
	p, agents := startGitProject(t, 2)
	p.must("workspace", "set", "review=person")
	for _, claim := range []string{"claim", "claim --worktree"} {
		id := run[task.Result](p.shell, "task", "create", "--title", "t").Task.ID.String()
		enter := enterWorktree(id) + "; "
		require.NoError(t, agents[0].sh("sinaris task "+claim+"; "+enter+"touch first-"+id+"; git add first*; git commit -qm one; sinaris task release"))

		require.NoError(t, agents[1].sh("sinaris task claim; "+enter+"touch second-"+id))
		agents[1].must("task", "complete", "--message", Report)

		assert.Equal(t, []string{"first-" + id, "second-" + id}, run[task.ChangeResult](p.shell, "task", "diff", id).Change.Files)
		p.must("task", "approve", id)
	}

	worktree := enterWorktree("T-2") + "; "
	require.NoError(t, p.sh(worktree+"touch unseen; git add -A; git commit -qm two"))
	_, err := try[struct{}](agents[1], "task", "land", "T-2")
	Refused(t, domain.ApprovalRequired, err)
	require.NoError(t, p.sh(worktree+"git rm -q unseen; git commit -qm three"))
	agents[1].must("task", "land", "T-2")
}
