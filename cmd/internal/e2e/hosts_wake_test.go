//go:build hosts

package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

// startWoken returns the shell of a project whose runner has the settings that init writes.
func (h realHost) startWoken(t *testing.T) (shell, *model) {
	t.Helper()
	t.Parallel()
	require.FileExists(t, filepath.Join(*hostPrograms, string(h.host)), "run make test-hosts")
	s, m := newShell(t).withOutsideDatabase(), startModel(t)
	require.NoError(t, s.sh("git init -q -b main; git config user.name a; git config user.email a@example.com"))
	s = h.setUp(t, project{shell: s, hub: run[hub.Report](s, "hub", "--detach", "--no-runner")}, m)
	require.NoError(t, s.sh(writeNote+"; git add -A; git commit -qm first"))
	if h.host == agent.Codex {
		// A person would have approved its hooks in the terminal.
		settings := `hosts.codex.arguments = ["-s", "workspace-write", "--dangerously-bypass-hook-trust"]`
		require.NoError(t, os.WriteFile(filepath.Join(s.home, "runner.toml"), []byte(settings), 0o600))
	}
	s.must("task", "create", "--title", "Count the words", "--check", "test -d .sinaris")
	s.startRunner()
	return s, m
}

func (h realHost) completion() []step {
	return h.byTool("task_complete", fmt.Sprintf(`{"verify":true,"message":[%q]}`, domaintest.Report))
}

func TestARealHostIsResumedWithTheAnswerToItsQuestion(t *testing.T) {
	for _, h := range realHosts() {
		t.Run(string(h.host), func(t *testing.T) {
			s, m := h.startWoken(t)
			alias := string(h.host)
			m.script(slices.Concat(h.byTool("task_claim", "{}"), h.byTool("task_decision_request", `{"question":"Once or twice?"}`))...)
			h.converse(s, h.command, "Remember the word marzipan.")
			m.conversation()
			asker := s.agent(alias).Session
			require.NoError(t, s.sh("echo liquorice >hidden.txt"))

			m.script(h.completion()...)
			s.must("decision", "answer", "D-1", "--answer=--twice, $(touch owned) \"and\" @hidden.txt")

			wake := s.awaitWake(alias, 1)
			require.Equal(t, activation.Worked, wake.Outcome, wake.Reason)
			heard := m.conversation()
			for _, text := range []string{"marzipan", "task.decision_resumed", "--twice, $(touch owned)"} {
				assert.Contains(t, heard, text)
			}
			assert.NotContains(t, heard, "liquorice", "the host took the answer for a file to read")
			assert.NoFileExists(t, filepath.Join(s.dir, "owned"))
			done := run[task.Detail](s, "task", "show", "T-1")
			assert.Equal(t, task.Done, done.Task.Status)
			assert.Equal(t, asker.ID, done.Attempts[1].Session)
			assert.Equal(t, asker.HostSessionID, s.agent(alias).Session.HostSessionID)

			first := s.agent(alias).Activation.Usage
			assert.Positive(t, first.Output)
			s.must("agent", "message", alias, "--body", "Thank you.")
			require.Equal(t, activation.Unchanged, s.awaitWake(alias, 2).Outcome)
			assert.Equal(t, first.Output+1, s.agent(alias).Activation.Usage.Output, "one more reply of one token, whatever totals the host prints")

			var said []string
			for _, line := range run[domain.List[activation.Line]](s, "agent", "transcript", alias).Items {
				said = append(said, line.Role+": "+domain.OneLine(line.Text))
			}
			for _, pattern := range []string{"user: .*marzipan", "tool_call: .*task_claim", "tool_result: .*Count the words", "assistant: Done"} {
				assert.Regexp(t, "(?m)^"+pattern, strings.Join(said, "\n"))
			}

			unknown := hosts.Run{Host: h.host, Conversation: "11111111-2222-4333-8444-555555555555", UsageFile: filepath.Join(t.TempDir(), "usage")}
			if h.host == agent.OpenCode {
				unknown.Conversation = "ses_unknown"
			}
			cmd := exec.CommandContext(t.Context(), filepath.Join(*hostPrograms, alias), unknown.Arguments(nil)...)
			cmd.Dir, cmd.Env, cmd.Stdin = s.dir, s.env, strings.NewReader("Carry on.")
			complaint, _ := cmd.CombinedOutput()
			assert.True(t, hosts.SaysUnknown(h.host, string(complaint)), "%s", complaint)
		})
	}
}
