package install

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/sinaris/sinaris/domain/agent"
)

const (
	agentsFile     = "AGENTS.md"
	claudeFile     = "CLAUDE.md"
	geminiFile     = "GEMINI.md"
	geminiSettings = ".gemini/settings.json"
)

// instructionFiles returns as few files as give each host our block. Some hosts read one file only
// while another is absent, so one that exists is always preferred: a new one could hide the user's own.
func (t *tree) instructionFiles(chosen []agent.Host) (files []string) {
	choose := func(host agent.Host, fallback string, readInOrder ...string) {
		if !slices.Contains(chosen, host) {
			return
		}
		i := slices.IndexFunc(readInOrder, func(file string) bool { return slices.Contains(files, file) || t.has(file) })
		if i >= 0 {
			fallback = readInOrder[i]
		}
		files = append(files, fallback)
	}
	choose(agent.Codex, agentsFile)
	choose(agent.Cursor, agentsFile)
	geminiReads := t.geminiContextFiles()
	choose(agent.Gemini, geminiReads[0], geminiReads...)
	choose(agent.OpenCode, agentsFile, agentsFile, claudeFile)
	if claude, _ := t.read(claudeFile); slices.Contains(strings.Fields(claude.text), "@"+agentsFile) {
		choose(agent.Claude, agentsFile)
	} else {
		choose(agent.Claude, claudeFile, claudeFile, agentsFile)
	}
	// Copilot reads all of these, so one that another host has needed serves it too.
	copilotReads := []string{agentsFile, claudeFile, geminiFile, ".github/copilot-instructions.md"}
	if !slices.ContainsFunc(files, func(file string) bool { return slices.Contains(copilotReads, file) }) {
		choose(agent.Copilot, agentsFile, copilotReads...)
	}
	return files
}

// geminiContextFiles returns at least one name. Settings that do not parse are reported with the hooks that go in them.
func (t *tree) geminiContextFiles() []string {
	var settings struct {
		Context struct{ FileName json.RawMessage }
	}
	file, _ := t.read(geminiSettings)
	standard, _ := hujson.Standardize([]byte(file.text))
	_ = json.Unmarshal(standard, &settings)

	var one string
	var many []string
	if json.Unmarshal(settings.Context.FileName, &one) == nil && one != "" {
		return []string{one}
	}
	if json.Unmarshal(settings.Context.FileName, &many) == nil && len(many) > 0 {
		return many
	}
	return []string{geminiFile}
}
