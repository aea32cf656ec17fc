package install_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tailscale/hujson"

	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
)

const (
	version    = "1.2.0"
	applySkill = ".claude/skills/sinaris-apply/SKILL.md"
	manifest   = ".sinaris/assets.json"
	linkTo     = "-> "
)

// files maps paths to their content, or for a link, to linkTo and its target.
type files map[string]string

type checkout struct {
	t    *testing.T
	root string
}

func checkoutWith(t *testing.T, content files) checkout {
	t.Helper()
	c := checkout{t, t.TempDir()}
	c.write(content)
	return c
}

func (c checkout) write(content files) {
	c.t.Helper()
	for name, text := range content {
		path := filepath.Join(c.root, name)
		require.NoError(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, linkTo); isLink {
			require.NoError(c.t, os.Symlink(target, path))
		} else {
			require.NoError(c.t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
}

func (c checkout) read() files {
	c.t.Helper()
	found, tree := files{}, os.DirFS(c.root)
	require.NoError(c.t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if target, notLink := fs.ReadLink(tree, name); notLink == nil {
			found[name] = linkTo + target
		} else if !entry.IsDir() {
			content, _ := fs.ReadFile(tree, name)
			found[name] = string(content)
		}
		return err
	}))
	return found
}

func (c checkout) apply(request install.Request, hosts ...agent.Host) []install.Outcome {
	c.t.Helper()
	request.Root, request.Hosts = c.root, func([]agent.Host) []agent.Host { return hosts }
	plan, err := install.Prepare(request)
	require.NoError(c.t, err)
	require.NoError(c.t, plan.Apply())
	return plan.Outcomes
}

// install with no hosts uninstalls.
func (c checkout) install(hosts ...agent.Host) []install.Outcome {
	c.t.Helper()
	return c.apply(install.Request{Version: version}, hosts...)
}

func (c checkout) status() workspace.AssetStatus {
	return install.Inspect(c.root, version).Status
}

func usersFiles() files {
	return files{
		"AGENTS.md": "# Ours\n\nSee [the notes](docs/notes.md).\n",
		"CLAUDE.md": "No line end",
		".claude/settings.json": "{\n\t// Why we deny it.\n\t\"permissions\": {\"deny\": [\"Bash(rm *)\"]},\n" +
			"\t\"hooks\": {\n\t\t\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"make tidy && echo <done>\"}]}] // Ours.\n\t}\n}\n",
		".mcp.json":                    "{\n    \"mcpServers\": {\n        \"db\": {\"command\": \"db\"},\n    },\n}\n",
		".codex/config.toml":           "# Chosen with care.\nmodel = \"large\"\n\n[mcp_servers.db]\ncommand = \"db\"\n",
		".gemini/settings.json":        `{"context": {"fileName": ["AGENTS.md"]}}`,
		".cursor/hooks.json":           "{\n  \"version\": 1,\n  \"hooks\": {\"stop\": [{\"command\": \"true\"}]}\n}\n",
		".cursor/mcp.json":             `{"mcpServers":{}}`,
		".codex/hooks.json":            `{"hooks":{"Stop":[]}}`,
		".github/hooks/sinaris.json":   "",
		"opencode.jsonc":               "{\n  /* none yet */\n}\n",
		".claude/skills/mine/SKILL.md": "Mine.\n",
		".sinaris/rules.md":            "Never push.\n",
	}
}

func TestUninstallingGivesEveryByteBackAndASecondInstallChangesNone(t *testing.T) {
	t.Parallel()
	for name, save := range map[string]func(string) string{
		"as it is":       func(text string) string { return text },
		"CRLF and a BOM": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"mixed ends":     func(text string) string { return strings.Replace(text, "\n", "\r\n", 1) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := usersFiles()
			for path, text := range before {
				before[path] = save(text)
			}
			c := checkoutWith(t, before)

			for _, outcome := range c.install(agent.Hosts()...) {
				assert.True(t, outcome.IsChange(), outcome)
			}
			installed := c.read()
			assert.Equal(t, workspace.Current, c.status())
			for _, path := range []string{".claude/settings.json", ".mcp.json", ".gemini/settings.json", ".cursor/hooks.json", "opencode.jsonc"} {
				_, err := hujson.Parse([]byte(strings.TrimPrefix(installed[path], "\ufeff")))
				require.NoError(t, err)
				assert.Contains(t, installed[path], "sinaris", path)
			}
			assert.Contains(t, installed[".claude/settings.json"], `"make tidy && echo <done>"`)
			assert.NotContains(t, installed, "GEMINI.md")

			assert.Empty(t, c.install(agent.Hosts()...))
			assert.Equal(t, installed, c.read())

			c.install()
			assert.Equal(t, before, c.read())
			assert.Equal(t, workspace.Missing, c.status())
		})
	}
}

func TestEachHostGetsItsOwnFilesAlone(t *testing.T) {
	t.Parallel()
	for host, want := range map[agent.Host]string{
		agent.Claude:   ".claude .mcp.json .sinaris CLAUDE.md",
		agent.Codex:    ".agents .codex .sinaris AGENTS.md",
		agent.Cursor:   ".agents .cursor .sinaris AGENTS.md",
		agent.Copilot:  ".agents .github .mcp.json .sinaris AGENTS.md",
		agent.Gemini:   ".agents .gemini .sinaris GEMINI.md",
		agent.OpenCode: ".agents .opencode .sinaris AGENTS.md opencode.json",
	} {
		c := checkoutWith(t, nil)
		c.install(host)
		alone := c.read()
		top, err := fs.Glob(os.DirFS(c.root), "*")
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(top, " "))

		c.install(agent.Hosts()...)
		c.install(host)
		assert.Equal(t, workspace.Current, c.status())
		assert.Len(t, c.read(), len(alone), host)
		c.install()
		top, _ = fs.Glob(os.DirFS(c.root), "*")
		assert.Empty(t, top, host)
	}
}

func TestLinkedFilesStayLinkedAndGetOneBlock(t *testing.T) {
	t.Parallel()
	before := files{"AGENTS.md": "Ours.\n", "CLAUDE.md": linkTo + "AGENTS.md", ".agents/skills/mine.md": "x", ".claude/skills": linkTo + "../.agents/skills"}
	c := checkoutWith(t, before)

	c.install(agent.Claude, agent.Codex)

	assert.Equal(t, 1, strings.Count(c.read()["AGENTS.md"], "sinaris:begin"))
	assert.Equal(t, before["CLAUDE.md"], c.read()["CLAUDE.md"])
	c.install(agent.Codex)
	assert.Equal(t, workspace.Current, c.status())
	c.install()
	assert.Equal(t, before, c.read())
}

func TestAFileThatCannotBeEditedSafelyIsLeftAloneAndNamed(t *testing.T) {
	t.Parallel()
	outside := checkoutWith(t, files{"shared.md": "Everyone's.\n"})
	broken := files{
		".claude/settings.json": `{"hooks": `,
		".codex/hooks.json":     `{"hooks": []}`,
		".codex/config.toml":    "[mcp_servers.sinaris]\ncommand = \"mine\"\n",
		".mcp.json":             "\xff\xfe{\x00}\x00",
		"CLAUDE.md":             "<!-- sinaris:begin -->\nMy text.\n",
		"AGENTS.md":             linkTo + filepath.Join(outside.root, "shared.md"),
	}
	c := checkoutWith(t, broken)

	var named []string
	for _, outcome := range c.install(agent.Claude, agent.Codex) {
		if outcome.Action == install.Skipped && outcome.Reason != "" {
			named = append(named, outcome.Path)
		}
	}

	assert.ElementsMatch(t, slices.Collect(maps.Keys(broken)), named)
	assert.Subset(t, c.read(), broken)
	assert.Contains(t, c.read(), applySkill)
	assert.Equal(t, files{"shared.md": "Everyone's.\n"}, outside.read())
	assert.Equal(t, workspace.Missing, c.status())
}

func TestAnEditIsKeptUntilItIsForced(t *testing.T) {
	t.Parallel()
	c := checkoutWith(t, nil)
	c.install(agent.Claude)
	original := c.read()
	edits := files{
		applySkill:              "My own way.\n",
		"CLAUDE.md":             strings.Replace(original["CLAUDE.md"], "## Sinaris", "## Our tracker", 1),
		".claude/settings.json": strings.Replace(original[".claude/settings.json"], "sinaris hook claude stop", "nice sinaris hook claude stop", 1),
	}
	c.write(edits)

	assert.Equal(t, workspace.Modified, c.status())
	assert.Len(t, c.install(agent.Claude), len(edits))
	assert.Subset(t, c.read(), edits)
	c.apply(install.Request{Version: version, Force: true}, agent.Claude)
	assert.Equal(t, original, c.read())

	c.write(files{applySkill: edits[applySkill]})
	c.install()
	assert.Equal(t, []string{applySkill, manifest}, slices.Sorted(maps.Keys(c.read())))
	c.apply(install.Request{Version: version, Force: true})
	assert.Empty(t, c.read())
}

func TestAnUpgradeRenewsWhatWasNotEdited(t *testing.T) {
	t.Parallel()
	const retired, edited, users = ".claude/skills/sinaris-old/SKILL.md", ".claude/skills/sx-apply/SKILL.md", "README.md"
	const digestOfOld = "cba06b5736faf67e"
	var pieces []string
	for _, path := range []string{applySkill, retired, edited, users} {
		pieces = append(pieces, `{"path":"`+path+`","kind":"file","digest":"`+digestOfOld+`"}`)
	}
	c := checkoutWith(t, files{
		applySkill: "old", retired: "old", edited: "old, and edited", users: "old",
		manifest: `{"format":1,"version":"1.1.9","hosts":["claude"],"pieces":[` + strings.Join(pieces, ",") + `]}`,
	})
	assert.Equal(t, workspace.UpgradeAvailable, c.status())

	c.install(agent.Claude)

	assert.Contains(t, c.read()[applySkill], "Test first")
	assert.NotContains(t, c.read(), retired)
	assert.Subset(t, c.read(), files{edited: "old, and edited", users: "old"})
	assert.Equal(t, workspace.Modified, c.status())
}

func TestStatusComparesPublicVersions(t *testing.T) {
	t.Parallel()
	c := checkoutWith(t, nil)
	c.install(agent.Gemini)

	for running, want := range map[string]workspace.AssetStatus{
		"1.2.0+abc123": workspace.Current, "1.10.0": workspace.UpgradeAvailable, "1.1.0": workspace.Unsupported, "1.2.0-rc.1": workspace.Unsupported,
	} {
		assert.Equal(t, want, install.Inspect(c.root, running).Status, running)
	}
	_, err := install.Prepare(install.Request{Root: c.root, Version: "1.1.0"})
	require.ErrorContains(t, err, "from sinaris 1.2.0")
	require.NoError(t, os.Remove(filepath.Join(c.root, "GEMINI.md")))
	assert.Equal(t, workspace.Missing, c.status())
}

func TestUninstallingLeavesWhatWasLaterWrittenAroundAPiece(t *testing.T) {
	t.Parallel()
	c := checkoutWith(t, files{"CLAUDE.md": "Mine.\r\n"})
	c.install(agent.Claude)
	c.write(files{
		"CLAUDE.md":             c.read()["CLAUDE.md"] + "More.\n",
		".mcp.json":             `{"mcpServers": {"a": {}, // Mine.` + "\n" + `"sinaris": {"command": "sinaris", "args": ["mcp"]}, "b": {}` + "\n}}",
		".claude/settings.json": strings.Replace(c.read()[".claude/settings.json"], `"hooks": [`, `"matcher": "*", "hooks": [`, 1),
	})
	require.Equal(t, workspace.Current, c.status())

	c.install()

	assert.Equal(t, files{"CLAUDE.md": "Mine.\r\n\r\nMore.\n", ".mcp.json": `{"mcpServers": {"a": {}, // Mine.` + "\n" + ` "b": {}` + "\n}}"}, c.read())
}
