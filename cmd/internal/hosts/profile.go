package hosts

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain/agent"
)

// Profile is how a host shows that it is in use, and what it asks of its user.
type Profile struct {
	Name     string
	Programs []string
	// inCheckout and inHome are files that only it makes. instructions is one that other hosts read too.
	inCheckout   []string
	inHome       string
	instructions string
	// Steps is what must be done once before it runs our hooks and MCP server.
	Steps string
}

// ProfileOf returns a host's profile.
func ProfileOf(host agent.Host) Profile {
	return map[agent.Host]Profile{
		agent.Claude: {
			Name: "Claude Code", Programs: []string{"claude"}, inCheckout: []string{".claude"}, inHome: ".claude", instructions: "CLAUDE.md",
			Steps: "trust the folder and the sinaris server when it asks; with -p, pass --allowedTools 'Bash(sinaris *)' mcp__sinaris",
		},
		agent.Codex: {
			Name: "Codex", Programs: []string{"codex"}, inCheckout: []string{".codex"}, inHome: ".codex",
			Steps: "trust the folder, then approve each hook with /hooks, or it is skipped in silence. Its sandbox has no network, " +
				"so it uses the MCP server, which runs checks outside the sandbox",
		},
		agent.Cursor: {
			Name: "Cursor", Programs: []string{"cursor-agent", "cursor"}, inCheckout: []string{".cursor", ".cursorrules"}, inHome: ".cursor",
			Steps: "trust the folder, and run `agent mcp enable sinaris` or enable the server in its settings",
		},
		agent.Copilot: {
			Name: "Copilot", Programs: []string{"copilot"}, inCheckout: []string{".github/copilot-instructions.md", ".github/hooks"}, inHome: ".copilot",
			Steps: "trust the folder for good, or hooks are skipped in silence; headless, pass --allow-tool 'shell(sinaris:*)' --allow-tool sinaris",
		},
		agent.Gemini: {
			Name: "Gemini CLI", Programs: []string{"gemini"}, inCheckout: []string{".gemini"}, inHome: ".gemini", instructions: "GEMINI.md",
			Steps: "trust the folder, which --skip-trust does not; headless, a --policy must allow the sinaris command and server, and activate_skill",
		},
		agent.OpenCode: {
			Name: "OpenCode", Programs: []string{"opencode"}, inCheckout: []string{".opencode", "opencode.json", "opencode.jsonc"}, inHome: ".config/opencode",
		},
	}[host]
}

// IsOnPath reports whether the host's program is installed.
func (p Profile) IsOnPath() bool {
	return slices.ContainsFunc(p.Programs, process.IsInstalled)
}

// SettingsFolder returns where a host keeps its user's own settings.
func SettingsFolder(host agent.Host) string {
	variable := map[agent.Host]string{agent.Claude: "CLAUDE_CONFIG_DIR", agent.Codex: "CODEX_HOME", agent.Copilot: "COPILOT_HOME"}[host]
	home, _ := os.UserHomeDir() // With none, nothing is found there.
	return cmp.Or(os.Getenv(variable), filepath.Join("/", home, ProfileOf(host).inHome))
}

// IsOnMachine reports whether this machine has a host's program or its settings.
func IsOnMachine(host agent.Host) bool {
	_, err := os.Lstat(SettingsFolder(host))
	return err == nil || ProfileOf(host).IsOnPath()
}

// InUse returns the hosts that the best evidence names: the checkout's files and the shell,
// or else this machine's programs and settings, or else an instructions file.
func InUse(root string, shell Shell) []agent.Host {
	exists := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return name != "" && err == nil
	}
	for _, shows := range []func(agent.Host, Profile) bool{
		func(host agent.Host, p Profile) bool {
			return host == shell.Host || slices.ContainsFunc(p.inCheckout, func(name string) bool { return exists(root, name) })
		},
		func(host agent.Host, _ Profile) bool { return IsOnMachine(host) },
		func(_ agent.Host, p Profile) bool { return exists(root, p.instructions) },
	} {
		if found := slices.DeleteFunc(agent.Hosts(), func(host agent.Host) bool { return !shows(host, ProfileOf(host)) }); len(found) > 0 {
			return found
		}
	}
	return nil
}
