package hosts

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain/agent"
)

const geminiTrustVariable = "GEMINI_CLI_TRUST_WORKSPACE"

// Trusts reports whether a host's own settings let it run a checkout's hooks. isKnown is false if they do not say.
// Settings that are absent or cannot be read trust nothing.
func Trusts(host agent.Host, root string) (isTrusted, isKnown bool) {
	home, _ := os.UserHomeDir()
	holds := func(folder string) bool {
		return root == folder || strings.HasPrefix(root, strings.TrimSuffix(folder, "/")+"/")
	}
	switch host {
	case agent.Claude:
		var settings struct {
			Projects map[string]struct{ HasTrustDialogAccepted bool }
		}
		readJSON(filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"), &settings)
		for folder, project := range settings.Projects {
			isTrusted = isTrusted || (holds(folder) && project.HasTrustDialogAccepted)
		}
	case agent.Codex:
		isTrusted = codexTrusts(filepath.Join(SettingsFolder(host), "config.toml"), root)
	case agent.Copilot:
		var settings struct{ TrustedFolders []string }
		readJSON(filepath.Join(SettingsFolder(host), "config.json"), &settings)
		isTrusted = slices.ContainsFunc(settings.TrustedFolders, holds)
	case agent.Gemini:
		isTrusted = geminiTrusts(holds)
	case agent.OpenCode:
		isTrusted = true
	case agent.Cursor:
		return false, false
	}
	return isTrusted, true
}

// geminiTrusts goes by the longest rule that holds the folder, which may be one against it.
func geminiTrusts(holds func(folder string) bool) bool {
	if said := os.Getenv(geminiTrustVariable); said == "true" || said == "false" {
		return said == "true"
	}
	var levels map[string]string
	readJSON(filepath.Join(SettingsFolder(agent.Gemini), "trustedFolders.json"), &levels)
	longest := ""
	for rule, level := range levels {
		folder := rule
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(rule)
		}
		if holds(repo.Resolved(folder)) && len(rule) > len(longest) {
			longest = rule
		}
	}
	return levels[longest] == "TRUST_FOLDER" || levels[longest] == "TRUST_PARENT"
}

// codexTrusts also needs a review of the checkout's hooks. Whether they have been edited since, it cannot tell.
func codexTrusts(file, root string) bool {
	var settings struct {
		Projects map[string]struct {
			TrustLevel string `toml:"trust_level"`
		}
	}
	content, _ := os.ReadFile(file)
	_ = toml.Unmarshal(content, &settings)
	return settings.Projects[root].TrustLevel == "trusted" && strings.Contains(string(content), filepath.Join(root, ".codex", "hooks.json"))
}

func readJSON(file string, target any) {
	content, _ := os.ReadFile(file) //nolint:gosec // The user's own variables name it.
	standard, _ := hujson.Standardize(content)
	_ = json.Unmarshal(standard, target)
}
