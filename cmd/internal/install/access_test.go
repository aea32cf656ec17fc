package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain/agent"
)

const (
	claudeSettings  = "project/.claude/settings.local.json"
	codexSettings   = "home/.codex/config.toml"
	copilotSettings = "home/.copilot/permissions-config.json"
)

// machine has a user's home, a repository named project, and folders of worktrees.
type machine struct{ checkout }

func machineWith(t *testing.T, content files) machine {
	t.Helper()
	m := machine{checkout{t, repo.Resolved(t.TempDir())}}
	for name, text := range content {
		m.write(files{name: strings.ReplaceAll(text, "$ROOT", m.root)})
	}
	t.Setenv("HOME", filepath.Join(m.root, "home"))
	for _, name := range []string{"CODEX_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	m.git("init", "--quiet", "project")
	return m
}

func (m machine) git(args ...string) string {
	m.t.Helper()
	output, err := exec.CommandContext(m.t.Context(), "git", append([]string{"-C", m.root}, args...)...).CombinedOutput()
	require.NoError(m.t, err, "%s", output)
	return string(output)
}

func (m machine) change(project string, request install.AccessRequest) []install.AccessOutcome {
	m.t.Helper()
	var err error
	request.Repo, err = repo.Open(filepath.Join(m.root, project))
	require.NoError(m.t, err)
	request.Folder = m.worktreesOf(project)
	outcomes, err := install.ChangeAccess(m.t.Context(), request)
	require.NoError(m.t, err)
	return outcomes
}

func (m machine) worktreesOf(project string) string {
	return filepath.Join(m.root, "worktrees", project)
}

func allowing(hosts ...agent.Host) install.AccessRequest {
	return install.AccessRequest{Allow: hosts}
}

func TestAccessIsGivenOnceAndTakenBackToTheByte(t *testing.T) {
	for name, content := range map[string]files{
		"no settings": {},
		"settings of the user's": {
			claudeSettings:  "{\r\n\t// mine\r\n\t\"permissions\": {\"allow\": [\"Bash(ls)\"], \"additionalDirectories\": [\"../docs\"]}\r\n}\r\n",
			codexSettings:   "model = \"x\" # mine\n\n[features]\napps = false\n",
			copilotSettings: `{"locations": {"$ROOT/project": {"tool_approvals": []}, "/other": {"allowed_directories": ["/else"]}}}`,
		},
		"linked settings": {codexSettings: linkTo + "../dotfiles/codex.toml", "home/dotfiles/codex.toml": "model = \"x\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			m := machineWith(t, content)
			before := m.read()

			preview := m.change("project", install.AccessRequest{Allow: agent.Hosts(), DryRun: true})
			assert.Equal(t, before, m.read())
			assert.NoDirExists(t, m.worktreesOf("project"))

			assert.Equal(t, preview, m.change("project", allowing(agent.Hosts()...)))
			assert.DirExists(t, m.worktreesOf("project"))
			for _, path := range []string{claudeSettings, codexSettings, copilotSettings, "project/.git/sinaris-access.json"} {
				text, err := os.ReadFile(filepath.Join(m.root, path))
				require.NoError(t, err)
				assert.Contains(t, string(text), `"`+m.worktreesOf("project")+`"`, path)
			}
			assert.Empty(t, m.git("-C", "project", "status", "--porcelain"), "what a commit would take")
			assert.Empty(t, m.change("project", allowing(agent.Hosts()...)))
			assert.Empty(t, m.change("project", install.AccessRequest{Keep: agent.Hosts()}))

			m.change("project", install.AccessRequest{})
			after := m.read()
			if content[claudeSettings] != "" {
				// The user's own personal settings stay out of commits.
				delete(before, "project/.git/info/exclude")
				delete(after, "project/.git/info/exclude")
			}
			assert.Equal(t, before, after)
		})
	}
}

func TestCodexGetsItsWritableRootHoweverItsSettingsAreSpelled(t *testing.T) {
	for _, text := range []string{
		"model = 'no line end'",
		"[sandbox_workspace_write] # mine\nnetwork_access = true\n",
		"[sandbox_workspace_write]\nwritable_roots = []\n",
		"# writable_roots = [\n[profiles.x.sandbox_workspace_write]\nwritable_roots = ['/a']\n[sandbox_workspace_write]\nwritable_roots = [\n  '/b', # mine\n]\n",
		"sandbox_workspace_write.network_access = true\n[features]\napps = false\n",
		"sandbox_workspace_write = { writable_roots = ['/b'] }\n",
	} {
		m := machineWith(t, files{codexSettings: text})
		m.change("project", allowing(agent.Codex))

		var settings struct {
			Sandbox struct {
				Roots []string `toml:"writable_roots"`
			} `toml:"sandbox_workspace_write"`
		}
		require.NoError(t, toml.Unmarshal([]byte(m.read()[codexSettings]), &settings))
		assert.Contains(t, settings.Sandbox.Roots, m.worktreesOf("project"), text)
		m.change("project", install.AccessRequest{})
		assert.Equal(t, text, m.read()[codexSettings])
	}
}

func TestSettingsThatCannotHoldTheFolderAreLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		host    agent.Host
		content files
		reason  string
	}{
		"tracked":      {agent.Claude, files{claudeSettings: "{}"}, "git would commit it"},
		"asked for":    {agent.Claude, files{"project/.gitignore": "!.claude/**\n"}, "git would commit it"},
		"not JSON":     {agent.Copilot, files{copilotSettings: "{"}, "not JSON"},
		"not TOML":     {agent.Codex, files{codexSettings: "model ="}, "toml"},
		"a profile":    {agent.Codex, files{codexSettings: "default_permissions = 'mine'\n"}, "workspace_roots"},
		"inline table": {agent.Codex, files{codexSettings: "sandbox_workspace_write = { network_access = true }\n"}, "cannot be edited"},
	} {
		t.Run(name, func(t *testing.T) {
			m := machineWith(t, c.content)
			m.git("-C", "project", "add", "--all")
			before := m.read()

			outcomes := m.change("project", allowing(c.host))

			require.Len(t, outcomes, 1)
			assert.Equal(t, install.Skipped, outcomes[0].Action)
			assert.Contains(t, outcomes[0].Reason, c.reason)
			assert.Equal(t, before, m.read())
		})
	}
}

func TestAFolderThatTheUserAllowedIsNotTakenBack(t *testing.T) {
	m := machineWith(t, files{codexSettings: "[sandbox_workspace_write]\nwritable_roots = [\"$ROOT/worktrees/project\"]\n"})
	before := m.read()

	assert.Empty(t, m.change("project", allowing(agent.Codex)))
	assert.Empty(t, m.change("project", install.AccessRequest{}))
	assert.Equal(t, before, m.read())
}

func TestAccessFollowsARenameAndLeavesOtherProjectsTheirs(t *testing.T) {
	m := machineWith(t, files{codexSettings: "model = 'x'\n"})
	m.git("init", "--quiet", "other")
	m.change("project", allowing(agent.Hosts()...))
	m.change("other", allowing(agent.Codex))
	require.NoError(t, os.Rename(filepath.Join(m.root, "project"), filepath.Join(m.root, "renamed")))

	assert.Len(t, m.change("renamed", allowing(agent.Hosts()...)), 4)
	m.change("renamed", install.AccessRequest{})

	left := m.read()
	assert.Equal(t, "model = 'x'\n\n[sandbox_workspace_write]\nwritable_roots = [\""+m.worktreesOf("other")+"\"]\n", left[codexSettings])
	assert.NotContains(t, left, copilotSettings)
	assert.NoDirExists(t, filepath.Join(m.root, "renamed", ".claude"))
}
