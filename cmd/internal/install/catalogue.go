package install

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/assets"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/domain/agent"
)

const emptyObject = "{}\n"

// The fields of these are in the order of their names, as [compact] leaves them.
type (
	hookEntry struct {
		Command string `json:"command"`
		Type    string `json:"type,omitempty"`
	}
	serverEntry struct {
		Args    []string `json:"args"`
		Command string   `json:"command"`
	}
	openCodeEntry struct {
		Command []string `json:"command"`
		Type    string   `json:"type"`
	}
)

// piecesFor returns all that some hosts need, each piece once.
func (t *tree) piecesFor(chosen []agent.Host) []piece {
	var all []piece
	for _, host := range chosen {
		all = slices.Concat(all, skillsFor(host), t.connectionOf(host))
	}
	for _, file := range t.instructionFiles(chosen) {
		all = append(all, piece{Place: Place{Path: file, Kind: Block}, want: embedded("hosts/instructions.md")})
	}
	seen := map[Place]bool{}
	return slices.DeleteFunc(all, func(p piece) bool {
		isRepeat := seen[p.Place]
		seen[p.Place] = true
		return isRepeat
	})
}

func embedded(name string) string {
	content, _ := assets.Agents.ReadFile(name) // A test installs every one.
	return string(content)
}

// skillsFor returns the skills, and the commands, which every host loads as skills too.
func skillsFor(host agent.Host) (pieces []piece) {
	folder := ".agents"
	if host == agent.Claude {
		folder = ".claude"
	}
	files, _ := fs.Glob(assets.Agents, "skills/*/*.md") // The pattern is well-formed.
	for _, file := range files {
		pieces = append(pieces, piece{Place: Place{Path: path.Join(folder, file), Kind: WholeFile}, want: embedded(file)})
	}
	return pieces
}

// connectionOf returns a host's hooks and its MCP entry.
func (t *tree) connectionOf(host agent.Host) []piece {
	server := func(file string) piece {
		return piece{Place: Place{file, Member, "mcpServers/sinaris"}, want: encode(serverEntry{[]string{"mcp"}, "sinaris"}), seed: emptyObject}
	}
	switch host {
	case agent.Claude:
		return append(hooksOf(host, ".claude/settings.json"), server(".mcp.json"))
	case agent.Codex:
		return append(hooksOf(host, ".codex/hooks.json"), piece{Place: Place{Path: ".codex/config.toml", Kind: Block}, want: embedded("hosts/codex.toml")})
	case agent.Cursor:
		return append(hooksOf(host, ".cursor/hooks.json"), server(".cursor/mcp.json"))
	case agent.Copilot:
		return append(hooksOf(host, ".github/hooks/sinaris.json"), server(".mcp.json"))
	case agent.Gemini:
		return append(hooksOf(host, geminiSettings), server(geminiSettings))
	default:
		settings := t.firstOf("opencode.jsonc", "opencode.json")
		return []piece{
			{Place: Place{Path: ".opencode/plugins/sinaris.js", Kind: WholeFile}, want: embedded("hosts/opencode.js")},
			{Place: Place{settings, Member, "mcp/sinaris"}, want: encode(openCodeEntry{[]string{"sinaris", "mcp"}, "local"}), seed: emptyObject},
		}
	}
}

func hooksOf(host agent.Host, file string) (pieces []piece) {
	isFlat := host == agent.Copilot || host == agent.Cursor
	for _, hook := range hosts.HooksOf(host) {
		// For a teammate who has no sinaris, this says nothing and blocks nothing.
		entry := hookEntry{Command: fmt.Sprintf("%s%s %s 2>/dev/null || true", hookMark, host, hook.Event), Type: "command"}
		p := piece{Place: Place{file, Hook, "hooks/" + hook.Name}, isGrouped: !isFlat, seed: emptyObject}
		if host == agent.Cursor {
			entry.Type = ""
		}
		if p.want = encode(entry); isFlat {
			p.seed = versionedObject
		}
		pieces = append(pieces, p)
	}
	return pieces
}

const versionedObject = "{\n  \"version\": 1\n}\n"

// isBare reports whether a file holds no more than we would start it with.
func isBare(text string) bool {
	return slices.Contains([]string{"", "{}", `{"version":1}`}, strings.Join(strings.Fields(text), ""))
}
