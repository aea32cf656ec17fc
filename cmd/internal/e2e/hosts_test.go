//go:build hosts

package e2e_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

var hostPrograms = flag.String("hosts", "", "the folder that holds the hosts' programs")

var longCheck = flag.Duration("long-check", 70*time.Second, "how long the check takes that a host must wait for")

// realHost is how to run a host with no terminal, allowing no more than init tells its user to. In its texts,
// $MODEL is the model's address, and $PROJECT the checkout.
type realHost struct {
	host agent.Host
	// command starts a conversation, and with resume and an id at its end, carries one on.
	command, resume string
	// apply is how its user calls sx-apply with no terminal, if they can: as a prompt, or as flags.
	apply string
	// allowGit is what command needs at its end for the agent to edit files and run git.
	allowGit string
	env      string
	inHome   map[string]string
}

func realHosts() []realHost {
	return []realHost{{
		host: agent.Claude, apply: "/sx-apply", command: "claude -p --output-format json --permission-mode acceptEdits --allowedTools 'Bash(sinaris *)' mcp__sinaris",
		allowGit: " 'Bash(git *)'",
		resume:   " --resume ", env: "ANTHROPIC_BASE_URL=$MODEL ANTHROPIC_API_KEY=none CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1",
	}, {
		host: agent.Codex, apply: "$sx-apply",
		command: "codex exec --json -s workspace-write --dangerously-bypass-hook-trust", resume: " resume ", env: "MODEL_KEY=none",
		inHome: map[string]string{".codex/config.toml": `model = "mock"
			model_provider = "scripted"
			check_for_update_on_startup = false
			analytics.enabled = false
			features = { plugins = false, apps = false, daemon_auto_start = false }
			model_providers.scripted = { name = "scripted", base_url = "$MODEL/v1", env_key = "MODEL_KEY", wire_api = "responses" }
			projects."$PROJECT".trust_level = "trusted"
			# A folder that is gone, as another project's worktrees may be, does no harm.
			sandbox_workspace_write.writable_roots = ["$PROJECT-gone"]
			# The test's home may be in /tmp, where the sandbox would allow anything.
			sandbox_workspace_write.exclude_slash_tmp = true`},
	}, {
		host: agent.Copilot, command: "copilot --output-format json --no-ask-user --allow-tool 'shell(sinaris:*)' --allow-tool sinaris", resume: " --resume=",
		allowGit: " --allow-tool write --allow-tool 'shell(git:*)'",
		env:      "COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_PROVIDER_BASE_URL=$MODEL/v1 COPILOT_PROVIDER_API_KEY=none COPILOT_MODEL=mock",
		inHome:   map[string]string{".copilot/config.json": `{"trustedFolders": ["$PROJECT"]}`},
	}, {
		host: agent.Gemini, command: "gemini -o json --approval-mode auto_edit --policy ~/policy.toml", resume: " --resume ",
		allowGit: " --policy ~/git.toml",
		env:      "GOOGLE_GEMINI_BASE_URL=$MODEL GEMINI_API_KEY=none GEMINI_MODEL=gemini-2.5-flash",
		inHome: map[string]string{
			".gemini/trustedFolders.json": `{"$PROJECT": "TRUST_FOLDER"}`,
			".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false},
				"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`,
			"git.toml": `rule = [{ decision = "allow", priority = 100, toolName = "run_shell_command", commandPrefix = "git" }]`,
			"policy.toml": `rule = [
				{ decision = "allow", priority = 100, toolName = "run_shell_command", commandPrefix = "sinaris" },
				{ decision = "allow", priority = 100, toolName = "*", mcpName = "sinaris" },
				{ decision = "allow", priority = 100, toolName = "activate_skill" }]`,
		},
	}, {
		host: agent.OpenCode, apply: " --command sx-apply", command: "opencode run --format json", resume: " --session ",
		env: "OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1 " +
			"npm_config_offline=true",
		inHome: map[string]string{".config/opencode/opencode.json": `{"model": "scripted/mock", "share": "disabled", "enabled_providers": ["scripted"],
			"provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$MODEL/v1", "apiKey": "none"}, "models": {"mock": {}}}}}`},
	}}
}

// setUp returns the shell to run the host in.
func (h realHost) setUp(t *testing.T, p project, m *model) shell {
	t.Helper()
	fill := strings.NewReplacer("$MODEL", m.url, "$PROJECT", p.dir).Replace
	for name, content := range h.inHome {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(p.home, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(p.home, name), []byte(fill(content)), 0o600))
	}
	p.shell = p.with("PATH=" + bin + ":" + *hostPrograms + ":" + os.Getenv("PATH"))
	p.must("init", "--host", string(h.host))
	// The model refuses to be a proxy, which keeps a host from calling its maker.
	p.shell = p.with("HTTPS_PROXY="+m.url, "https_proxy="+m.url, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	return p.with(strings.Fields(fill(h.env))...).with("TMPDIR=" + t.TempDir())
}

func (h realHost) converse(s shell, command, prompt string) string {
	s.tb.Helper()
	ctx, cancel := context.WithTimeout(s.tb.Context(), 3*time.Minute+*longCheck)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", "exec "+command)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = s.dir, s.env, strings.NewReader(prompt), time.Second
	output, err := cmd.CombinedOutput()
	require.NoError(s.tb, err, "%s", output)
	return string(output)
}

func (h realHost) begin(s shell) string {
	s.tb.Helper()
	if strings.Contains(h.apply, "--") {
		return h.converse(s, h.command+h.apply, "the next task")
	}
	return h.converse(s, h.command, strings.TrimSpace(h.apply+" the next task"))
}

func (h realHost) byTool(name, input string) []step {
	if h.host == agent.Claude {
		return []step{{tool: "ToolSearch", input: `{"query":"select:mcp__sinaris__` + name + `"}`}, {tool: name, input: input}}
	}
	return []step{{tool: name, input: input}}
}

// workByTool writes a file, with no more than the host is allowed.
func (h realHost) workByTool(name string) []step {
	return h.byTool("run", `{"args":["pipeline","new","`+name+`"]}`)
}

func (h realHost) taskByTools(name string) []step {
	report := fmt.Sprintf(`{"message":[%q]}`, domaintest.Report)
	return slices.Concat(h.byTool("task_claim", "{}"), h.workByTool(name), h.byTool("task_verify", "{}"), h.byTool("task_complete", report))
}

func (h realHost) taskByShell(name string) []step {
	if h.host == agent.Codex {
		return h.taskByTools(name) // Its sandbox has no network.
	}
	return []step{
		{shell: "sinaris task claim"}, {shell: "sinaris pipeline new " + name}, {shell: "sinaris task verify"},
		{shell: "sinaris task complete -m 'Criteria: met' -m 'Risk: none'"},
	}
}

func TestARealHostFindsTheSkillsAndProvesTasksUnderItsSession(t *testing.T) {
	for _, h := range realHosts() {
		t.Run(string(h.host), func(t *testing.T) {
			require.FileExists(t, filepath.Join(*hostPrograms, string(h.host)), "run make test-hosts")
			p, _ := startGitProject(t, 0)
			m := startModel(t)
			s := h.setUp(t, p, m)
			for _, title := range []string{"by-shell", "by-tools", "left-in-hand"} {
				p.must("task", "create", "--title", title, "--check", "test -e .sinaris/pipelines/"+title+".toml")
			}

			m.script(slices.Concat(h.taskByShell("by-shell"), h.taskByTools("by-tools"), h.byTool("task_claim", "{}"))...)
			output := h.begin(s)
			heard := m.conversation()
			assert.Equal(t, h.apply != "", strings.Contains(heard, "Read [the sinaris-apply skill]"), "the text of the command")
			for _, skill := range []string{"sinaris-apply", "sinaris-design", "sinaris-evaluate", "sinaris-guide", "sinaris-proposal"} {
				assert.Greater(t, strings.Count(heard, skill), 1, "the instructions name %s once, and the list of skills must too", skill)
			}
			assert.Equal(t, 1, strings.Count(heard, "is planned, claimed and proved in Sinaris"), "the block of instructions")
			assert.Equal(t, 1, strings.Count(heard, "Sinaris: you are the session"), "the notice at the start")
			// `opencode run` exits before a continuation is answered.
			if h.host != agent.OpenCode {
				assert.Positive(t, strings.Count(heard, "you are stopping with T-3"), "the notice at the stop")
			}

			sessions := p.sessions()
			require.Len(t, sessions, 1)
			session := sessions[0]
			assert.Equal(t, string(h.host), *session.Host)
			assert.Contains(t, output, *session.HostSessionID)
			assert.Equal(t, p.dir, session.Folder, "only a hook reports it")
			assert.Equal(t, new(domain.TaskID(3)), session.Task)
			for _, id := range []string{"T-1", "T-2"} {
				assert.Equal(t, "done, proved", run[task.Result](p.shell, "task", "show", id).Task.State(), output)
			}
			assert.Equal(t, 2, p.countEvents("task.verified", session), "proofs")
			assert.Equal(t, 2, p.countEvents("task.completed", session), "completions")
			p.awaitState(session.Alias, agent.Offline)

			m.script(slices.Concat(h.workByTool("left-in-hand"), h.completion())...)
			h.converse(s, h.command+h.resume+*session.HostSessionID, "Carry on.")
			const notice = "Sinaris: you hold T-3"
			assert.Equal(t, strings.Count(heard, notice)+1, strings.Count(m.conversation(), notice), "the notice on resuming")
			assert.Equal(t, 3, p.countEvents("task.completed", session))
			p.awaitState(session.Alias, agent.Offline)
		})
	}
}

// OpenCode gives a silent call up after a minute, and Copilot after three: pass -long-check 200s to try that too.
func TestARealHostWaitsForALongCheck(t *testing.T) {
	t.Parallel()
	for _, h := range realHosts() {
		if h.host != agent.OpenCode && *longCheck < 3*time.Minute {
			continue
		}
		t.Run(string(h.host), func(t *testing.T) {
			p, _ := startGitProject(t, 0)
			m := startModel(t)
			s := h.setUp(t, p, m)
			p.must("task", "create", "--title", "Slow", "--check", fmt.Sprintf("sleep %.0f; false", longCheck.Seconds()))

			m.script(slices.Concat(h.byTool("task_claim", "{}"), h.byTool("task_verify", "{}"))...)
			output := h.begin(s)

			assert.Equal(t, 1, p.countEvents("task.check_failed", p.sessions()[0]), output)
		})
	}
}
