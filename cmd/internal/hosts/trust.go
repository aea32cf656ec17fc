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

	"github.com/sinaris/sinaris/domain/agent"
)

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
		isTrusted = codexTrusts(filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"), root)
	case agent.Copilot:
		var settings struct{ TrustedFolders []string }
		readJSON(filepath.Join(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "config.json"), &settings)
		isTrusted = slices.ContainsFunc(settings.TrustedFolders, holds)
	case agent.Gemini:
		var folders map[string]string
		readJSON(filepath.Join(home, ".gemini", "trustedFolders.json"), &folders)
		for folder, level := range folders {
			isTrusted = isTrusted || (level == "TRUST_FOLDER" && holds(folder)) || (level == "TRUST_PARENT" && holds(filepath.Dir(folder)))
		}
		isTrusted = isTrusted || os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true"
	case agent.OpenCode:
		isTrusted = true
	case agent.Cursor:
		return false, false
	}
	return isTrusted, true
}

// codexTrusts also needs a review of the checkout's hooks. Whether they have been edited since, it cannot tell.
func codexTrusts(file, root string) bool {
	var settings struct {
		Projects map[string]struct {
			TrustLevel string `toml:"trust_level"`
		}
	}
	content, _ := os.ReadFile(file) //nolint:gosec // The user's own variables name it.
	_ = toml.Unmarshal(content, &settings)
	return settings.Projects[root].TrustLevel == "trusted" && strings.Contains(string(content), filepath.Join(root, ".codex", "hooks.json"))
}

func readJSON(file string, target any) {
	content, _ := os.ReadFile(file) //nolint:gosec // The user's own variables name it.
	standard, _ := hujson.Standardize(content)
	_ = json.Unmarshal(standard, target)
}
