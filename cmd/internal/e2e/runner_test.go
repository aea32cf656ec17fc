package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

const asks = "sinaris task create --title Count; sinaris task claim; sinaris task decision-request --question 'Once or twice?'"

func TestALocalHubResumesTheConversationThatAskedWithTheAnswerAsText(t *testing.T) {
	t.Parallel()
	// The Hub is started from another host's shell.
	s := startStandIn(t, newShell(t).withOutsideDatabase(), "--no-runner")
	s.must("hub", "stop")
	s.with("CODEX_SESSION_ID=other", "CLAUDECODE=1").must("hub", "--detach")
	require.NoError(t, s.sh("mkdir sub"))
	inSub := s
	inSub.dir = filepath.Join(s.dir, "sub")
	inSub.converse(asks)
	s.does(completes)
	const answer = `--help "quoted" 'single' $(touch owned) ` + "`touch owned`\n```\n@secret.txt"

	s.must("decision", "answer", "D-1", "--answer="+answer)

	assert.Equal(t, activation.Worked, s.awaitWake("claude", 1).Outcome)
	assert.Equal(t, task.Done, run[task.Result](s.shell, "task", "show", "T-1").Task.Status)
	require.Len(t, s.sessions(), 1)
	require.Len(t, s.runs(), 1)
	woken, session := s.runs()[0], s.agent("claude")
	want := "-p --output-format json --resume " + *session.Session.HostSessionID + " --permission-mode acceptEdits --allowedTools Bash(sinaris *) mcp__sinaris"
	assert.Equal(t, want, woken.read("arguments"))
	assert.Equal(t, inSub.dir, woken.read("folder"))
	assert.NotRegexp(t, "CODEX_SESSION_ID|CLAUDECODE|DATABASE_URL|SINARIS_TOKEN", woken.read("environment"))
	assert.Equal(t, []string{answer}, woken.payloads())
	assert.NoFileExists(t, filepath.Join(inSub.dir, "owned"))
	assert.Equal(t, s.dir, woken.events()[0].WorkspaceRoot)
	assert.Equal(t, "Once or twice?", woken.events()[0].Facts.Question)
	assert.Equal(t, agent.Offline, session.Session.State)
	usage := run[domain.List[activation.UsageItem]](s.shell, "usage", "--by", "task").Items
	assert.Equal(t, []activation.UsageItem{{ID: "T-1", Name: "Count", Usage: activation.Usage{Input: 100, Output: 10, Cost: 0.5}}}, usage)
}

func TestAnEventKeepsToThePublishedSchema(t *testing.T) {
	s := startWithNoRunner(t, asks)
	s.must("decision", "answer", "D-1", "--answer", "Once")
	s.must("agent", "message", "claude", "--body", "Hello")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.hub.URL+"/api/agent-event.schema.json", nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	var served json.RawMessage
	require.NoError(t, json.NewDecoder(response.Body).Decode(&served))
	published, err := os.ReadFile("../../../docs/agent-event.schema.json")
	require.NoError(t, err)
	require.JSONEq(t, string(served), string(published))

	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal(published, &schema))
	resolved, err := schema.Resolve(nil)
	require.NoError(t, err)
	events := run[domain.List[map[string]any]](s.shell, "agent", "events", "--session", "claude").Items
	require.Len(t, events, 2)
	for _, event := range events {
		require.NoError(t, resolved.Validate(event))
		event["type"] = "other"
		require.Error(t, resolved.Validate(event))
	}
}

func TestAnOpenConversationIsNeverResumedAndHearsThroughItsHooks(t *testing.T) {
	s := startWithNoRunner(t, "")
	id := *s.session("claude").HostSessionID
	payload := fmt.Sprintf(`"session_id":%q`, id)
	terminal := startHost(t, s.shell, agent.Claude)
	terminal.hook(agent.Start, payload)
	// Someone resumes it beside the terminal, and that process's end is the last that the Hub hears.
	require.NoError(t, s.sh("claude -p --resume "+id+" </dev/null; rm $HOME/runs/order"))
	s.must("agent", "message", "claude", "--body", "one")

	assert.Empty(t, s.runOnce())

	assert.Contains(t, s.agent("claude").Activation.Obstacles[0].Message, "waits for its next turn")
	assert.Contains(t, terminal.hook(agent.Prompt, payload), `\"user_payload\":\"one\"`)
	assert.Equal(t, dispatch.Delivered, s.agent("claude").Dispatches[0].State)
	s.must("agent", "message", "claude", "--body", "two")
	assert.Regexp(t, `^\{"decision":"block".*two`, terminal.hook(agent.Stop, payload))
	assert.Empty(t, s.runs())

	require.NoError(t, terminal.cmd.Process.Kill())
	s.awaitEnded(fmt.Sprint(terminal.cmd.Process.Pid))
	s.must("agent", "message", "claude", "--body", "three")
	require.Len(t, s.runOnce(), 1)
	assert.Equal(t, []string{"three"}, s.runs()[0].payloads())
}

func TestTwoRunnersDeliverSeveralEventsInOneWakeAndNoneWhilePaused(t *testing.T) {
	s := startWithNoRunner(t, "")
	s.must("agent", "set", "claude", "--auto-claim")
	assert.Empty(t, s.runOnce(), "with no work")
	s.must("workspace", "set", "wakes=paused")
	s.must("agent", "message", "claude", "--body", "one")
	s.must("agent", "resume", "claude", "-m", "two")
	assert.Empty(t, s.runOnce(), "while paused")
	s.must("workspace", "set", "wakes=on")
	require.NoError(t, os.Remove(filepath.Join(s.home, "runner.toml")))

	errs := domaintest.AtOnce(3, func(int) error {
		_, err := try[struct{}](s.shell, "runner", "--once")
		return err
	})

	assert.Equal(t, []error{nil, nil, nil}, errs)
	require.Len(t, s.runs(), 1)
	assert.Equal(t, []string{"one", "two"}, s.runs()[0].payloads())
	assert.Equal(t, "-p --output-format json --resume "+*s.session("claude").HostSessionID, s.runs()[0].read("arguments"), "no settings, no permissions")
}

func TestARunIsJudgedByWhatItsHostSaysAndNotByItsExitStatus(t *testing.T) {
	t.Parallel()
	const secret = "sk-" + "Zx9Qw8Er7Ty6Ui5Op4As3Df2"
	for name, c := range map[string]struct{ script, want string }{
		"nothing done":         {"", "unchanged: the run changed nothing"},
		"an error":             {`answer='"is_error":true,"result":"Bad key ` + secret + `"'`, "failed: Claude Code: Bad key [redacted]"},
		"a quota as a reply":   {`answer='"result":"You have hit your limit"'`, "failed: Claude Code: You have hit your limit"},
		"a quota as text":      {`echo Out of quota; exit 0`, "failed: Claude Code gave no answer: Out of quota"},
		"a crash":              {`echo Oops; exit 3`, "failed: Claude Code ended with exit status 3: Oops"},
		"an unknown id":        {`echo No conversation found; exit 1`, "lost: Claude Code no longer has it"},
		"another conversation": {`id=other`, "lost: Claude Code answered in another conversation, other"},
	} {
		t.Run(name, func(t *testing.T) {
			s := startWithNoRunner(t, asks)
			s.does(c.script)
			s.must("decision", "answer", "D-1", "--answer", "Once")

			assert.Equal(t, []string{c.want}, s.outcomesOnce())

			assert.Empty(t, s.runOnce(), "it is not tried again at once")
			assert.NotEqual(t, dispatch.Delivered, s.agent("claude").Dispatches[0].State)
			assert.Len(t, s.sessions(), 1)
		})
	}
}

func TestALostConversationStartsNoHostAndALaunchTakesOverInAWorktree(t *testing.T) {
	s := startWithNoRunner(t, asks)
	require.NoError(t, os.RemoveAll(filepath.Join(s.home, ".claude", "projects")))
	s.must("decision", "answer", "D-1", "--answer", "Twice")

	assert.Equal(t, []string{"lost: Claude Code no longer has it"}, s.outcomesOnce())

	assert.Empty(t, s.runs())
	troubles := run[domain.List[activation.Trouble]](s.shell, "recovery", "list").Items
	require.Len(t, troubles, 1)
	s.does("sinaris task context >$run/packet; echo 2 >count; git add -A; git commit -qm Count; " + completes + "; sinaris task land")
	launched := run[activation.Launched](s.shell, strings.Fields(troubles[0].Command)[1:]...)
	assert.Equal(t, []string{"worked: "}, s.outcomesOnce())

	started := s.runs()[0]
	assert.NotContains(t, started.read("arguments"), "--resume")
	assert.Equal(t, run[domain.List[work.Worktree]](s.shell, "worktree", "list").Items[0].Path, started.read("folder"))
	assert.Contains(t, started.read("packet"), "Twice")
	assert.FileExists(t, filepath.Join(s.dir, "count"))
	assert.Len(t, s.sessions(), 2)
	s.must("worktree", "prune")
	assert.Len(t, run[domain.List[activation.Line]](withRunner(s), "agent", "transcript", launched.Session.Alias).Items, 1)
}

func withRunner(s standIn) shell {
	s.startRunner()
	s.await("the runner", func() bool {
		return !slices.ContainsFunc(s.agent("claude").Activation.Obstacles, func(o activation.Obstacle) bool { return o.Code == "no_runner" })
	})
	return s.shell
}

func TestARunnerWorksOnlyInCheckoutsWhereInitWasRun(t *testing.T) {
	s := startWithNoRunner(t, "")
	clone, worktree := s, s
	clone.dir, worktree.dir = t.TempDir(), filepath.Join(t.TempDir(), "tree")
	require.NoError(t, s.sh("git clone -q . "+clone.dir+"; git worktree add -q "+worktree.dir))
	clone.converse("")
	worktree.converse("")

	s.must("agent", "message", "claude-2", "--body", "in the clone")
	assert.Equal(t, []string{"refused: " + clone.dir + " is in no checkout where this user has run `sinaris init`"}, s.outcomesOnce())
	s.must("agent", "message", "claude-3", "--body", "in the worktree")
	s.runOnce()
	clone.must("init")
	s.must("agent", "resume", "claude-2")
	s.runOnce()

	assert.Equal(t, []string{worktree.dir, clone.dir}, domain.Map(s.runs(), func(r hostRun) string { return r.read("folder") }))
}

func TestARunnerOnAnotherMachineWakesOnlyItsOwnSessions(t *testing.T) {
	here := startWithNoRunner(t, "")
	token := run[struct{ Token string }](here.shell, "token", "create", "--name", "laptop", "--agent").Token
	there := here
	there.home = t.TempDir()
	there.shell = there.with("HOME="+there.home, "SINARIS_HOME="+there.home, "SINARIS_SERVER="+here.hub.URL, "SINARIS_TOKEN="+token)
	there.must("init")
	there.converse(asks)
	there.does(completes)
	here.must("decision", "answer", "D-1", "--answer", "Once")

	assert.Empty(t, here.runOnce())
	assert.Equal(t, []string{"worked: "}, there.outcomesOnce())
}

func TestATranscriptComesPagedAndRedactedAndOnlyFromItsHostsFolder(t *testing.T) {
	const secret = "sk-" + "Zx9Qw8Er7Ty6Ui5Op4As3Df2"
	s := startWithNoRunner(t, `echo 'not JSON' >>$transcript
		echo '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"cat .env"}}]}}' >>$transcript
		echo '{"type":"user","message":{"content":[{"type":"tool_result","content":"key: `+secret+`"}]}}' >>$transcript`)
	_, err := try[struct{}](s.shell, "agent", "transcript", "claude")
	domaintest.Refused(t, domain.NotReady, err)
	withRunner(s)

	page := run[domain.List[activation.Line]](s.shell, "agent", "transcript", "claude", "--limit", "2")

	assert.Equal(t, []activation.Line{
		{Number: 3, Role: "tool_result", Text: "key: [redacted]"}, {Number: 2, Role: "tool_call", Text: `Bash {"command":"cat .env"}`},
	}, page.Items)
	page = run[domain.List[activation.Line]](s.shell, "agent", "transcript", "claude", "--cursor", *page.NextCursor)
	assert.Equal(t, domain.List[activation.Line]{Items: []activation.Line{{Number: 1, Role: "user", Text: "A turn."}}}, page)

	path, outside := s.session("claude").Transcript, filepath.Join(s.home, "outside.jsonl")
	require.NoError(t, os.Rename(path, outside))
	require.NoError(t, os.Symlink(outside, path))
	_, err = try[struct{}](s.shell, "agent", "transcript", "claude")
	domaintest.Refused(t, domain.NotFound, err)
}

func TestBadRunnerSettingsAreRefusedWithTheirLine(t *testing.T) {
	s := startWithNoRunner(t, "")
	for settings, want := range map[string]string{
		"\nconcurency = 1":       "runner.toml:2 cannot be used: there is no setting concurency",
		"time_limit = \"1 day\"": "runner.toml:1 cannot be used",
		"concurrency = 0":        "concurrency must be from 1",
		"[hosts.claud]":          `there is no host "claud"`,
	} {
		s.configure(settings)
		_, err := try[struct{}](s.shell, "runner", "--once")
		assert.Contains(t, domaintest.Refused(t, domain.Invalid, err).Message, want)
	}
	s.configure("\uFEFFconcurrency = 1\r\n")
	assert.Empty(t, s.runOnce())
}

func TestTheHubKnowsAtOnceOfARunnerThatIsBrokenMendedOrGone(t *testing.T) {
	s := startWithNoRunner(t, "")
	awaitObstacle := func(want string) {
		s.await("the obstacle "+want, func() bool {
			return strings.Join(domain.Map(s.agent("claude").Activation.Obstacles, func(o activation.Obstacle) string { return o.Code }), "") == want
		})
	}
	first, second := s.startRunner(), s.startRunner()
	awaitObstacle("")

	s.configure("concurrency = 0")
	awaitObstacle("bad_settings")
	s.configure("hosts.claude.program = 'nope'")
	awaitObstacle("no_program")
	s.configure("")
	awaitObstacle("")
	require.NoError(t, first.Process.Kill())
	s.awaitEnded(fmt.Sprint(first.Process.Pid))
	awaitObstacle("")
	require.NoError(t, second.Process.Kill())
	awaitObstacle("no_runner")
}
