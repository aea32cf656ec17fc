package e2e_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
)

// hostProcess stands in for a host: one process, under which hooks and the agent's commands run.
type hostProcess struct {
	t      *testing.T
	host   agent.Host
	cmd    *exec.Cmd
	input  io.Writer
	output *bufio.Reader
}

func startHost(t *testing.T, s shell, host agent.Host) hostProcess {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh")
	cmd.Dir, cmd.Env = s.dir, s.env
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return hostProcess{t, host, cmd, input, bufio.NewReader(output)}
}

// line runs a command that prints one line.
func (h hostProcess) line(command string) string {
	h.t.Helper()
	fmt.Fprintln(h.input, command)
	line, err := h.output.ReadString('\n')
	require.NoError(h.t, err)
	return strings.TrimSpace(line)
}

// hook fires one, as the installed command does. members is the payload with no braces.
func (h hostProcess) hook(event agent.Event, members string) string {
	h.t.Helper()
	return h.line(fmt.Sprintf(`echo '{%s}' | sh -c 'sinaris hook %s %s 2>/dev/null || true'`, members, h.host, event))
}

func (p project) session(name string) agent.Session {
	p.tb.Helper()
	return run[agent.Result](p.shell, "agent", "show", name).Session
}

func (p project) sessions() []agent.Session {
	p.tb.Helper()
	return run[domain.List[agent.Session]](p.shell, "agent", "list").Items
}

func (p project) awaitState(name string, state agent.State) {
	p.tb.Helper()
	require.Eventually(p.tb, func() bool { return p.session(name).State == state }, 30*time.Second, 100*time.Millisecond, "%s never became %s", name, state)
}

func (p project) countEvents(kind feed.Type, by agent.Session) (count int) {
	p.tb.Helper()
	for _, event := range run[domain.List[feed.Event]](p.shell, "event", "list", "--limit", "500").Items {
		if event.Type == kind && event.Actor.SessionID != nil && *event.Actor.SessionID == by.ID {
			count++
		}
	}
	return count
}

func TestEachHostsHooksTrackItsSessionAndSpeakItsFormat(t *testing.T) {
	t.Parallel()
	const common = `"session_id":"c1","transcript_path":"/t/c1"`
	const nested, blocks = `{"hookSpecificOutput":{"hookEventName":"%s","additionalContext":"Sinaris: you hold T-1`, `{"decision":"block","reason":"`
	startsAgain := func(h hostProcess, payload string) string { return h.hook(agent.Start, payload+`,"source":"compact"`) }
	saysNothing := func(h hostProcess, payload string) string { return h.hook(agent.Prompt, payload) }
	warns := func(h hostProcess, payload string) string {
		assert.Equal(h.t, "{}", h.hook(agent.Start, payload+`,"trigger":"auto"`))
		return h.hook(agent.Tool, payload)
	}
	for host, c := range map[agent.Host]struct {
		payload, variable, briefing, atStop string
		// compact goes through a compaction as the host does, and returns what the agent then hears.
		compact func(hostProcess, string) string
	}{
		agent.Claude:   {common, "CLAUDE_CODE_SESSION_ID=c1", fmt.Sprintf(nested, "SessionStart"), blocks, startsAgain},
		agent.Codex:    {common, "CODEX_SESSION_ID=c1", fmt.Sprintf(nested, "SessionStart"), blocks, startsAgain},
		agent.Gemini:   {common, "GEMINI_CLI=1", fmt.Sprintf(nested, "BeforeAgent"), blocks, saysNothing},
		agent.OpenCode: {common, "OPENCODE_SESSION_ID=c1", `{"additionalContext":"Sinaris: you hold T-1`, blocks, warns},
		agent.Copilot:  {`"sessionId":"c1","transcriptPath":"/t/c1"`, "COPILOT_AGENT_SESSION_ID=c1", `{"additionalContext":"Sinaris: you hold T-1`, blocks, warns},
		agent.Cursor: {
			`"conversation_id":"c1","generation_id":"g","cursor_version":"2.4","transcript_path":"/t/c1","workspace_roots":["/nowhere"]`,
			"CURSOR_CONVERSATION_ID=c1", `{"additional_context":"Sinaris: you hold T-1`, `{"followup_message":"`, warns,
		},
	} {
		t.Run(string(host), func(t *testing.T) {
			p, _ := startGitProject(t, 0)
			p.must("task", "create", "--title", `Say "done" and stop`)
			h := startHost(t, p.shell, host)

			h.hook(agent.Start, c.payload)
			h.hook(agent.Start, c.payload)
			require.Len(t, p.sessions(), 1)
			session := p.sessions()[0]
			assert.Equal(t, []any{"c1", "/t/c1", agent.Idle}, []any{*session.HostSessionID, session.Transcript, session.State})

			h.hook(agent.Prompt, c.payload)
			assert.Equal(t, agent.Busy, p.session(session.Alias).State)
			assert.Contains(t, h.line(c.variable+" sinaris task claim -f json"), `"owner":"`+session.ID.String())
			assert.Equal(t, "{}", h.hook(agent.Tool, c.payload))

			briefing := c.compact(h, c.payload)
			assert.True(t, strings.HasPrefix(briefing, c.briefing), briefing)
			assert.Equal(t, 1, strings.Count(briefing, `T-1 \"Say \\\"done\\\" and stop\"`), briefing)

			assert.Contains(t, h.hook(agent.Stop, c.payload), c.atStop+"Sinaris: you are stopping with T-1")
			assert.Equal(t, agent.Busy, p.session(session.Alias).State)
			h.hook(agent.Prompt, c.payload)
			assert.Equal(t, "{}", h.hook(agent.Stop, c.payload), "even if the host does not say that it has continued")
			assert.Equal(t, agent.Idle, p.session(session.Alias).State)

			for range 3 {
				assert.Equal(t, "{}", h.hook(agent.End, c.payload))
			}
			assert.Equal(t, agent.Offline, p.session(session.Alias).State)
			assert.Equal(t, 1, p.countEvents("session.ended", session))
		})
	}
}

func TestASilentBusySessionKeepsItsTaskUntilItRestsOrItsHostDies(t *testing.T) {
	p, _ := startGitProject(t, 0)
	p.must("workspace", "set", "lease=3s")
	running := map[string]hostProcess{}
	for _, id := range []string{"builds", "dies", "rests"} {
		p.must("task", "create", "--title", id)
		running[id] = startHost(t, p.shell, agent.Claude)
		running[id].hook(agent.Prompt, `"session_id":"`+id+`"`)
		require.Contains(t, running[id].line("CLAUDE_CODE_SESSION_ID="+id+" sinaris task claim -f json"), `"title":"`+id)
	}
	isReady := func(id string) bool { return run[task.Result](p.shell, "task", "show", id).Task.Ready }

	require.NoError(t, running["dies"].cmd.Process.Kill())
	running["rests"].hook(agent.Stop, `"session_id":"rests","stop_hook_active":true`)

	require.Eventually(t, func() bool { return isReady("T-2") && isReady("T-3") }, 30*time.Second, 100*time.Millisecond)
	assert.False(t, isReady("T-1"), "it has been silent for longest")
	assert.Equal(t, 1, p.countEvents("session.ended", p.sessions()[1]))
}

func TestAClearedConversationInheritsTheClaimAndNoOtherDoes(t *testing.T) {
	p, _ := startGitProject(t, 0)
	p.must("task", "create", "--title", "Carried over")
	h, other := startHost(t, p.shell, agent.Claude), startHost(t, p.shell, agent.Claude)
	h.hook(agent.Start, `"session_id":"before"`)
	h.line("CLAUDE_CODE_SESSION_ID=before sinaris task claim -f json")

	assert.Contains(t, other.hook(agent.Start, `"session_id":"elsewhere","source":"clear"`), "hold no task")
	h.hook(agent.End, `"session_id":"before","reason":"clear"`)
	assert.Contains(t, h.hook(agent.Start, `"session_id":"after","source":"clear"`), "you hold T-1")

	assert.Len(t, p.sessions(), 2)
	assert.Contains(t, h.line("CLAUDE_CODE_SESSION_ID=after sinaris task complete -m 'Criteria: met' -m 'Risk: none' -f json"), `"status":"done"`)
}

func TestEveryHostsClearInheritsTheClaimEvenIfTheHubMissedIt(t *testing.T) {
	t.Parallel()
	sources := map[agent.Host]string{agent.Codex: "clear", agent.Gemini: "clear", agent.OpenCode: "clear", agent.Copilot: "new", agent.Cursor: ""}
	for host, cleared := range sources {
		t.Run(string(host), func(t *testing.T) {
			p, _ := startGitProject(t, 0)
			h := startHost(t, p.shell, host)
			h.hook(agent.Start, `"session_id":"before"`)
			h.hook(agent.End, `"session_id":"before"`)

			h.line(fmt.Sprintf(`echo '{"session_id":"after","source":%q}' | SINARIS_TOKEN=refused sinaris hook %s start`, cleared, host))
			h.hook(agent.Tool, `"session_id":"after"`)

			require.Len(t, p.sessions(), 1)
			assert.Equal(t, new("after"), p.sessions()[0].HostSessionID)
		})
	}
}

func TestTwoHostsThatNameNoConversationEachActAsTheirOwn(t *testing.T) {
	p, _ := startGitProject(t, 0)
	first, second := startHost(t, p.shell, agent.Gemini), startHost(t, p.shell, agent.Gemini)
	first.hook(agent.Start, `"session_id":"first"`)
	second.hook(agent.Start, `"session_id":"second"`)

	assert.Contains(t, first.line("GEMINI_CLI=1 sh -c 'sinaris agent heartbeat -f json; true'"), `"host_session_id":"first"`)
	assert.Contains(t, second.line("GEMINI_CLI=1 sinaris agent heartbeat -f json"), `"host_session_id":"second"`)
}

func TestSubagentsHoldTasksOfTheirOwnAndLeaveNoticesToTheirParent(t *testing.T) {
	p, _ := startGitProject(t, 0)
	p.must("workspace", "set", "lease=3s")
	h := startHost(t, p.with("CLAUDE_CODE_SESSION_ID=parent"), agent.Claude)
	assert.Equal(t, "{}", h.hook(agent.Tool, `"session_id":"parent","agent_id":"a1"`))
	assert.Contains(t, h.hook(agent.Tool, `"session_id":"parent"`), "hold no task")
	for _, alias := range []string{"left", "right"} {
		p.must("task", "create", "--title", alias)
		h.line("sinaris agent register -f json --alias " + alias)
		require.Contains(t, h.line("sinaris task claim -f json --session "+alias), `"title":"`+alias)
	}

	p.must("agent", "register", "--alias", "stranger")
	p.awaitState("stranger", agent.Offline)

	assert.Equal(t, new(domain.TaskID(1)), p.session("left").Task)
	assert.Equal(t, agent.Busy, p.session("left").State)
}

func TestAHookThatCannotWorkExitsWithZeroAndSaysNothingToItsHost(t *testing.T) {
	p, _ := startGitProject(t, 0)
	release := make(chan struct{})
	stalled := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer stalled.Close()
	defer close(release)
	outside := p.shell
	outside.dir = t.TempDir()
	neverEnds, _ := io.Pipe()
	payload := func(more string) io.Reader { return strings.NewReader(`{"session_id":"c1"` + more + `}`) }

	for name, c := range map[string]struct {
		in    shell
		args  string
		input io.Reader
		says  string
	}{
		"no arguments":        {p.shell, "", nil, "HOST is missing"},
		"an unknown host":     {p.shell, "emacs start", payload(""), `HOST cannot be "emacs"`},
		"an unknown event":    {p.shell, "claude lunch", payload(""), `EVENT cannot be "lunch"`},
		"an unknown flag":     {p.shell, "claude start --loud", payload(""), "unknown flag"},
		"no JSON":             {p.shell, "claude start", strings.NewReader("hello"), "invalid character"},
		"no id":               {p.shell, "claude start", strings.NewReader("{}"), "conversation"},
		"input with no end":   {p.shell, "claude start", neverEnds, "gave up"},
		"a Hub that hangs":    {p.with("SINARIS_SERVER="+stalled.URL, "SINARIS_TOKEN=t"), "claude stop", payload(""), "sinaris hook: "},
		"no Hub":              {p.with("SINARIS_HOME=" + t.TempDir()), "claude prompt", payload(""), "sinaris hook: "},
		"no workspace":        {outside, "claude start", payload(""), ""},
		"an echo in Copilot":  {p.with("COPILOT_PROJECT_DIR=" + p.dir), "claude start", payload(""), ""},
		"an echo from Cursor": {p.shell, "claude start", payload(`,"cursor_version":"2.4"`), ""},
	} {
		cmd := c.in.command(t.Context(), append([]string{"hook"}, strings.Fields(c.args)...)...)
		var stdout, stderr strings.Builder
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		input, err := cmd.StdinPipe()
		require.NoError(t, err)
		if c.input != nil {
			go func() { _, _ = io.Copy(input, c.input) }()
		}
		require.NoError(t, cmd.Run(), name)
		assert.Equal(t, "{}\n", stdout.String(), name)
		assert.Contains(t, stderr.String(), c.says, name)
		assert.Equal(t, c.says == "", stderr.Len() == 0, name)
	}
	assert.Empty(t, p.sessions())
}
