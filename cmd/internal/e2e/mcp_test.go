package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

// tools is a host's connection to `sinaris mcp`.
type tools struct {
	*mcp.ClientSession
	t    *testing.T
	meta mcp.Meta
}

func connectTools(t *testing.T, s shell) tools {
	t.Helper()
	host := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := host.Connect(t.Context(), &mcp.CommandTransport{Command: s.command(t.Context(), "mcp")}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return tools{ClientSession: session, t: t}
}

func (c tools) try(name, input string) (task.Task, error) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Meta: c.meta, Name: name, Arguments: json.RawMessage(input)})
	require.NoError(c.t, err)
	text, _ := result.Content[0].(*mcp.TextContent)
	var envelope struct {
		Data  struct{ Task json.RawMessage }
		Error *domain.Error
	}
	require.NoError(c.t, json.Unmarshal([]byte(text.Text), &envelope), text.Text)
	require.Equal(c.t, envelope.Error != nil, result.IsError)
	var answered task.Task
	if result.IsError {
		return answered, envelope.Error
	}
	_ = json.Unmarshal(envelope.Data.Task, &answered) // Not every answer has one.
	return answered, nil
}

func (c tools) must(name, input string) task.Task {
	c.t.Helper()
	answered, err := c.try(name, input)
	require.NoError(c.t, err)
	return answered
}

func TestTheToolListIsSmallAndNeedsNoHub(t *testing.T) {
	t.Parallel()
	c := connectTools(t, newShell(t))

	list, err := c.ListTools(t.Context(), nil)

	require.NoError(t, err)
	encoded, err := json.Marshal(list)
	require.NoError(t, err)
	t.Logf("%d tools in %d bytes", len(list.Tools), len(encoded))
	assert.LessOrEqual(t, len(list.Tools), 15)
	assert.LessOrEqual(t, len(encoded), 10_000)
	_, err = c.try("status", "{}")
	domaintest.Refused(t, domain.HubUnreachable, err)
}

func TestToolsAloneTakeATaskFromCreationToProof(t *testing.T) {
	p, _ := startGitProject(t, 0)
	c := connectTools(t, p.shell)
	report := fmt.Sprintf(`{"message":%q}`, domaintest.Report)

	created := c.must("task_create", `{"title":"--help","criteria":[{"text":"It is there","check":"test -d made"}]}`)
	assert.Equal(t, "--help", created.Title)
	c.must("task_claim", `{"task":"T-1"}`)
	c.must("task_context", "null")
	c.must("task_checkpoint", `{"message":["--one","two"],"next":"three"}`)
	c.must("task_decision_request", `{"question":"Which?","option":["a","b"]}`)
	c.must("run", `{"args":["sinaris","task","decision-resume","T-1","--stdin"],"stdin":"{\"answer\":\"a\"}"}`)
	_, err := c.try("task_complete", report)
	domaintest.Refused(t, domain.ProofRequired, err)
	require.NoError(t, p.sh("touch made"))
	assert.Equal(t, task.Waiting, c.must("run", `{"args":["task","dispute","--reason","It is no folder","--instead","test -f made"]}`).Status)
	_, err = c.try("run", `{"args":["decision","settle","D-2","--verdict","replace"]}`)
	domaintest.Refused(t, domain.Forbidden, err)
	p.must("decision", "settle", "D-2", "--verdict", "replace")
	c.must("task_verify", "{}")

	assert.Equal(t, task.Done, c.must("task_complete", report).Status)
	require.Len(t, p.sessions(), 1)
	assert.Equal(t, 1, p.countEvents("task.completed", p.sessions()[0]))
}

func TestAToolIsRefusedAsItsCommandIs(t *testing.T) {
	p, agents := startGitProject(t, 1)
	p.must("workspace", "set", "require_design=true")
	require.NoError(t, p.sh("mkdir .sinaris/phases; echo '# No design' > .sinaris/phases/early.md"))
	c := connectTools(t, p.shell)

	for _, same := range []struct {
		tool, input string
		command     []string
	}{
		{"task_create", `{"title":"No design"}`, []string{"task", "create", "--title", "No design"}},
		{"phase_save", `{"file":".sinaris/phases/early.md"}`, []string{"phase", "save", ".sinaris/phases/early.md"}},
		{"task_claim", `{}`, []string{"task", "claim"}},
		{"task_list", `{"status":"lost"}`, []string{"task", "list", "--status", "lost"}},
		{"why", `{"id":"T-9"}`, []string{"why", "T-9"}},
		{"run", `{"args":["workspace","set","require_design=false"]}`, []string{"workspace", "set", "require_design=false"}},
		{"run", `{"args":["workspace","set","require_design=false","--session="]}`, []string{"workspace", "set", "require_design=false"}},
	} {
		_, byCommand := try[struct{}](agents[0], same.command...)
		_, byTool := c.try(same.tool, same.input)
		require.Error(t, byCommand)
		assert.Equal(t, byCommand, byTool)
	}
	for _, args := range []string{`"hub","stop"`, `"token","list"`, `"init","--force"`, `"hook","claude","end"`, `"status","--server","http://127.0.0.1:1"`} {
		_, err := c.try("run", `{"args":[`+args+`]}`)
		domaintest.Refused(t, domain.Forbidden, err)
	}
	_, err := c.try("run", `{"args":"status"}`)
	domaintest.Refused(t, domain.Usage, err)
}

func TestAToolActsAsTheSessionThatItsHostOrItsInputNames(t *testing.T) {
	p, _ := startGitProject(t, 1)
	byVariable, byMeta := connectTools(t, p.with("CLAUDE_CODE_SESSION_ID=c1")), connectTools(t, p.shell)
	byMeta.meta = mcp.Meta{"sessionId": "c2"}
	claimant := func(c tools, input string) agent.Session {
		p.must("task", "create", "--title", "t")
		return p.session(c.must("task_claim", input).Owner.String())
	}

	assert.Equal(t, new("c1"), claimant(byVariable, "{}").HostSessionID)
	assert.Equal(t, new("c2"), claimant(byMeta, "{}").HostSessionID)
	assert.Equal(t, "agent-0", claimant(byVariable, `{"session":"agent-0"}`).Alias)
}

func TestAToolIsAnAgentsEvenWithAPersonalToken(t *testing.T) {
	p, _ := startGitProject(t, 0)
	person := run[agent.Result](p.shell, "agent", "heartbeat").Session.Alias
	c := connectTools(t, p.with("SINARIS_TOKEN="+p.api("").Token))

	_, err := c.try("run", `{"args":["workspace","set","review=agent"],"session":"`+person+`"}`)

	domaintest.Refused(t, domain.Forbidden, err)
}

// Here the test's own process is the host.
func TestToolsFollowTheConversationThatTheirHostIsIn(t *testing.T) {
	p, _ := startGitProject(t, 0)
	fire := func(event, id string) {
		hook := p.command(t.Context(), "hook", "claude", event)
		hook.Stdin = strings.NewReader(`{"session_id":"` + id + `"}`)
		require.NoError(t, hook.Run())
	}
	c := connectTools(t, p.with("CLAUDE_CODE_SESSION_ID=first"))
	p.must("task", "create", "--title", "t")
	fire("start", "first")
	fire("end", "first")
	fire("prompt", "resumed")
	fire("start", "resting")

	assert.Equal(t, new("resumed"), p.session(c.must("task_claim", "{}").Owner.String()).HostSessionID)

	fire("prompt", "resting")
	_, err := c.try("task_claim", "{}")
	assert.Contains(t, domaintest.Refused(t, domain.Invalid, err).Message, "2 conversations")
}

func TestEveryToolLetsInExactlyWhomItsRowSays(t *testing.T) {
	type row struct {
		least domain.Role
		input string
	}
	rows := map[string]row{
		"status": {domain.Viewer, `{}`}, "why": {domain.Viewer, `{"id":"T-1"}`}, "search": {domain.Viewer, `{"query":"words"}`}, "task_list": {domain.Viewer, `{}`},
		"task_context": {domain.Viewer, `{"task":"T-1"}`}, "channel_brief": {domain.Viewer, `{"channel":"T-1"}`},
		"task_create": {domain.Member, `{"title":"More"}`}, "task_claim": {domain.Member, `{"task":"T-9"}`},
		"task_checkpoint": {domain.Member, `{"task":"T-1","message":["So far"]}`}, "task_verify": {domain.Member, `{"task":"T-1"}`},
		"task_complete": {domain.Member, `{"task":"T-1","message":["Done"]}`}, "task_decision_request": {domain.Member, `{"task":"T-1","question":"Which?"}`},
		"phase_save": {domain.Member, `{"file":"design.md"}`}, "entry_append": {domain.Member, `{"channel":"T-1","body":"Hello"}`},
		// A tool acts as an agent, so no role lets it administer.
		"run": {"", `{"args":["workspace","set","lease=1h"]}`},
	}
	p, _ := startGitProject(t, 0)
	p.must("task", "create", "--title", "First", "--check", "true")
	require.NoError(t, p.sh("echo '# A design' > design.md"))
	tokens := map[domain.Role]string{"no token": "wrong"}
	for _, role := range append(domain.Roles(), "outsider") {
		if p.must("user", "create", "--email", string(role)+"@example.com"); role != "outsider" {
			p.must("member", "add", "--email", string(role), "--role", string(role))
		}
		tokens[role] = run[access.IssuedToken](p.shell, "token", "create", "--name", "tools", "--user", string(role)).Secret
	}

	for role, token := range tokens {
		c := connectTools(t, p.with("SINARIS_TOKEN="+token))
		list, err := c.ListTools(t.Context(), nil)
		require.NoError(t, err)
		require.Len(t, list.Tools, len(rows))
		for _, tool := range list.Tools {
			require.Contains(t, rows, tool.Name)
			_, err := c.try(tool.Name, rows[tool.Name].input)
			code, least := domain.CodeOf(err), rows[tool.Name].least
			require.NotEqual(t, domain.Usage, code, "%s: %v", tool.Name, err)
			isShutOut := code == domain.Forbidden || code == domain.Unauthenticated || strings.Contains(fmt.Sprint(err), "may not see")
			assert.Equal(t, least == "" || !role.Covers(least), isShutOut, "%s by %s: %v", tool.Name, role, err)
		}
	}
}

func TestACheckSendsProgressToAHostThatAsksForIt(t *testing.T) {
	p, _ := startGitProject(t, 0)
	// The check waits for its second notice, which no new step can be the cause of.
	p.must("task", "create", "--title", "Slow", "--check", "until test -e .git/heard; do sleep 0.1; done; false")
	var notices []mcp.ProgressNotificationParams
	heard := make(chan struct{})
	host := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			if notices = append(notices, *request.Params); len(notices) == 2 {
				assert.NoError(t, p.sh("touch .git/heard"))
				close(heard)
			}
		},
	})
	session, err := host.Connect(t.Context(), &mcp.CommandTransport{Command: p.command(t.Context(), "mcp")}, nil)
	require.NoError(t, err)
	defer session.Close()
	c := tools{ClientSession: session, t: t}
	c.must("task_claim", "{}")

	c.meta = mcp.Meta{"progressToken": "verify"}
	_, err = c.try("task_verify", "{}")

	assert.Contains(t, domaintest.Refused(t, domain.ProofRequired, err).Hint, "task dispute")
	<-heard
	assert.Equal(t, []any{"verify", 2.0}, []any{notices[1].ProgressToken, notices[1].Progress})
	assert.Contains(t, notices[1].Message, "$ until test")
}
