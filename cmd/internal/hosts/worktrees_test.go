package hosts_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/domain/agent"
)

func TestCursorIsToldToTrustOnlyAWorktree(t *testing.T) {
	run := hosts.Run{Host: agent.Cursor, Conversation: "id"}
	assert.Equal(t, []string{"-p", "--output-format", "json", "--resume", "id", "--force"}, run.Arguments([]string{"--force"}))

	run.IsInWorktree = true
	assert.Equal(t, []string{"-p", "--output-format", "json", "--resume", "id", "--trust", "--force"}, run.Arguments([]string{"--force"}))

	run.Host = agent.Claude
	assert.NotContains(t, run.Arguments(nil), "--trust")
}

func TestGeminiIsGivenTheWorktreesOnlyFromTheCheckoutAndIfTheyExist(t *testing.T) {
	folder := t.TempDir()
	arguments := func(folders hosts.Folders) []string {
		return hosts.Run{Host: agent.Gemini, Folders: folders}.Arguments(nil)
	}
	assert.Equal(t, []string{"-o", "json", "--include-directories=" + folder}, arguments(hosts.Folders{Worktrees: folder}))
	assert.Equal(t, []string{"-o", "json"}, arguments(hosts.Folders{Worktrees: folder, IsInWorktree: true}))
	assert.Equal(t, []string{"-o", "json"}, arguments(hosts.Folders{Worktrees: filepath.Join(folder, "gone")}))
}

func TestGeminiTrustsAWorktreeOnlyIfItsUserTrustsTheCheckout(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("GEMINI_CLI_TRUST_WORKSPACE", "")
	require.NoError(t, os.Mkdir(filepath.Join(home, ".gemini"), 0o700))
	run := hosts.Run{Host: agent.Gemini, Folders: hosts.Folders{Checkout: "/code/project", IsInWorktree: true}}
	for rules, isTrusted := range map[string]bool{
		`{}`:                                false,
		`{"/code/project": "TRUST_FOLDER"}`: true,
		`{"/code/other": "TRUST_PARENT"}`:   true,
		`{"/code/other": "TRUST_FOLDER"}`:   false,
		`{"/code": "TRUST_FOLDER", "/code/project": "DO_NOT_TRUST"}`: false,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(home, ".gemini", "trustedFolders.json"), []byte(rules), 0o600))
		assert.Equal(t, isTrusted, len(run.Variables()) > 0, rules)
	}
}
