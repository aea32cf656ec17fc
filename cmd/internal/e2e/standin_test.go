package e2e_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/workspace"
)

const completes = "sinaris task complete -m 'Criteria: met' -m 'Risk: none'"

// standIn is a git project whose only host is testdata/stand-in.sh.
type standIn struct {
	project
}

func startStandIn(tb testing.TB, s shell, hubFlags ...string) standIn {
	tb.Helper()
	programs := tb.TempDir()
	script, err := filepath.Abs("testdata/stand-in.sh")
	require.NoError(tb, err)
	require.NoError(tb, os.Symlink(script, filepath.Join(programs, "claude")))
	s = s.with("PATH=" + programs + ":" + bin + ":" + os.Getenv("PATH"))
	require.NoError(tb, s.sh("git init -q -b main; git config user.name a; git config user.email a@example.com"))
	report := run[hub.Report](s, append([]string{"hub", "--detach"}, hubFlags...)...)
	p := project{shell: s, hub: report, workspace: run[workspace.Result](s, "init", "--host", "claude").Workspace.ID.String()}
	require.NoError(tb, s.sh("git add -A; git commit -qm first"))
	return standIn{p}
}

// startWithNoRunner returns a project that has had one conversation, called claude, in which the stand-in ran script.
func startWithNoRunner(t *testing.T, script string) standIn {
	t.Helper()
	t.Parallel()
	s := startStandIn(t, newShell(t).withOutsideDatabase(), "--no-runner")
	s.converse(script)
	return s
}

// does sets what the stand-in does in each turn from now on.
func (s standIn) does(script string) {
	s.tb.Helper()
	require.NoError(s.tb, os.WriteFile(filepath.Join(s.home, "turn"), []byte(`export CLAUDE_CODE_SESSION_ID=$id`+"\n"+script+"\n"), 0o600))
}

// converse is a person's starting a conversation, which ends after one turn.
func (s standIn) converse(script string) {
	s.tb.Helper()
	s.does(script)
	require.NoError(s.tb, s.sh("claude -p </dev/null; rm $HOME/runs/order"))
	s.does("")
}

func (s standIn) configure(settings string) {
	s.tb.Helper()
	require.NoError(s.tb, os.WriteFile(filepath.Join(s.home, "runner.toml"), []byte(settings), 0o600))
}

// hostRun is one time that a runner started the stand-in.
type hostRun struct {
	tb  testing.TB
	dir string
}

func (s standIn) runs() []hostRun {
	order, _ := os.ReadFile(filepath.Join(s.home, "runs", "order"))
	return domain.Map(strings.Fields(string(order)), func(pid string) hostRun { return hostRun{s.tb, filepath.Join(s.home, "runs", pid)} })
}

func (r hostRun) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.dir, name))
	return strings.TrimSpace(string(content))
}

func (r hostRun) events() (events []dispatch.AgentEvent) {
	r.tb.Helper()
	parts := strings.Split(r.read("prompt"), "```")
	require.Len(r.tb, parts, 3)
	require.NoError(r.tb, json.Unmarshal([]byte(strings.TrimPrefix(parts[1], "json")), &events))
	return events
}

func (r hostRun) payloads() []string {
	return domain.Map(r.events(), func(event dispatch.AgentEvent) string { return event.UserPayload })
}

// hangs is a turn that never ends, is deaf to SIGTERM, and has one child in its process group and one outside it.
const hangs = `trap '' TERM; sleep 600 & near=$!; perl -e 'setpgrp; exec qw(sleep 600)' & echo $$ $near $! >$run/pids; wait`

// awaitHanging returns the processes of the latest turn that hangs.
func (s standIn) awaitHanging() (pids []string) {
	s.tb.Helper()
	s.await("a run", func() bool {
		if runs := s.runs(); len(runs) > 0 {
			pids = strings.Fields(runs[len(runs)-1].read("pids"))
		}
		return len(pids) == 3
	})
	return pids
}

func (s shell) awaitEnded(pids ...string) {
	s.tb.Helper()
	for _, pid := range pids {
		s.await("the end of process "+pid, func() bool {
			state, _ := exec.CommandContext(s.tb.Context(), "ps", "-o", "stat=", "-p", pid).Output()
			return len(state) == 0 || state[0] == 'Z'
		})
	}
}

// await asks less and less often, since most conditions start a process.
func (s shell) await(what string, holds func() bool) {
	s.tb.Helper()
	pauses := backoff.ExponentialBackOff{InitialInterval: 25 * time.Millisecond, Multiplier: 1.5, MaxInterval: 400 * time.Millisecond}
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(pauses.NextBackOff()) {
		require.True(s.tb, time.Now().Before(deadline), "waiting for %s", what)
	}
}

func (s shell) runOnce() []activation.Wake {
	s.tb.Helper()
	return run[domain.List[activation.Wake]](s, "runner", "--once").Items
}

// outcomesOnce runs a runner once, and returns each wake as "OUTCOME: REASON".
func (s shell) outcomesOnce() []string {
	s.tb.Helper()
	return domain.Map(s.runOnce(), func(wake activation.Wake) string { return string(wake.Outcome) + ": " + wake.Reason })
}

// startRunner returns a runner's process, which ends with the test.
func (s shell) startRunner() *exec.Cmd {
	s.tb.Helper()
	cmd := s.command(s.tb.Context(), "runner")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	require.NoError(s.tb, cmd.Start())
	s.tb.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

func (s shell) agent(alias string) activation.Detail {
	s.tb.Helper()
	return run[activation.Detail](s, "agent", "show", alias)
}

// awaitWake returns a session's wake of some number, counted from 1, once it has ended.
func (s shell) awaitWake(alias string, number int) (wake activation.Wake) {
	s.tb.Helper()
	s.await("the end of wake "+strconv.Itoa(number), func() bool {
		if wakes := s.agent(alias).Wakes; len(wakes) >= number {
			wake = wakes[len(wakes)-number]
		}
		return wake.EndedAt != nil
	})
	return wake
}
