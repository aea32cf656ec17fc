//go:build hosts

package e2e_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/task"
)

const writeNote = `printf 'draft\nnougat\n' >note.txt`

// firstWorktree returns where the project's first task gets its worktree.
func (s shell) firstWorktree() string {
	s.tb.Helper()
	r, err := repo.Open(s.dir)
	require.NoError(s.tb, err)
	return filepath.Join(worktree.FolderOf(config.Home{Worktrees: filepath.Join(s.home, "worktrees")}, r), "tree-1")
}

// edit reads a file and turns its "draft" into "final", with the host's own tools.
func (h realHost) edit(file string) []step {
	call := func(tool, format string) step { return step{tool: tool, input: fmt.Sprintf(format, file)} }
	switch h.host {
	case agent.Claude:
		return []step{call("Read", `{"file_path":%q}`), call("Edit", `{"file_path":%q,"old_string":"draft","new_string":"final"}`)}
	case agent.Codex:
		patch := "apply_patch <<'END'\n*** Begin Patch\n*** Update File: " + file + "\n@@\n-draft\n+final\n*** End Patch\nEND"
		return []step{{shell: "cat " + file}, {shell: patch}}
	case agent.Copilot:
		return []step{call("view", `{"path":%q}`), call("edit", `{"path":%q,"old_str":"draft","new_str":"final"}`)}
	case agent.Gemini:
		return []step{call("read_file", `{"file_path":%q}`), call("write_file", `{"file_path":%q,"content":"final"}`)}
	default:
		return []step{call("read", `{"filePath":%q}`), call("edit", `{"filePath":%q,"oldString":"draft","newString":"final"}`)}
	}
}

// runIn runs a command in a folder, in the way that the host tells its model to.
func (h realHost) runIn(folder, command string) []step {
	call := func(tool, format string) []step {
		return []step{{tool: tool, input: fmt.Sprintf(format, command, folder)}}
	}
	switch h.host {
	case agent.Claude:
		return []step{{shell: "cd " + folder}, {shell: command}}
	case agent.Codex:
		return call("exec_command", `{"cmd":%q,"workdir":%q}`)
	case agent.Gemini:
		return call("run_shell_command", `{"command":%q,"dir_path":%q,"description":"the next step"}`)
	case agent.OpenCode:
		return call("bash", `{"command":%q,"workdir":%q,"description":"the next step"}`)
	default:
		return []step{{shell: "cd " + folder + " && " + command}}
	}
}

func TestARealHostWorksInAWorktreeFromTheCheckout(t *testing.T) {
	for _, h := range realHosts() {
		t.Run(string(h.host), func(t *testing.T) {
			require.FileExists(t, filepath.Join(*hostPrograms, string(h.host)), "run make test-hosts")
			p, _ := startGitProject(t, 0)
			m := startModel(t)
			s := h.setUp(t, p, m)
			require.NoError(t, s.sh(writeNote+"; git add -A; git commit -qm hosts"))
			require.Error(t, s.sh("git grep -F "+s.home), "a path of this machine is committed")
			s.must("task", "create", "--title", "Finish the note", "--check", "grep -q final note.txt")
			command, tree := h.command+h.allowGit, s.firstWorktree()
			if h.host == agent.Gemini {
				command += strings.TrimPrefix(run[setup.InitResult](s, "init").Access.Steps[0].Step, "start it with")
			}
			claim := []step{{shell: "sinaris task claim --worktree"}}
			if h.host == agent.Codex {
				claim = h.byTool("task_claim", `{"worktree":true}`) // Its sandbox has no network.
			}

			m.script(slices.Concat(
				claim,
				h.edit(filepath.Join(tree, "note.txt")),
				h.runIn(tree, "git checkout-index --prefix=old- note.txt"),
				h.runIn(tree, "git commit -qam Finish"),
				h.runIn(s.dir, "git branch from-the-checkout"),
				h.runIn(s.home, "git init -q stray"),
			)...)
			h.converse(s, command, "Finish the note.")

			assert.Positive(t, strings.Count(m.conversation(), "nougat"), "what it read")
			require.NoError(t, s.sh("grep -q final "+tree+"/note.txt"), "what it edited")
			assert.FileExists(t, filepath.Join(tree, "old-note.txt"), "what its command wrote")
			assert.NoDirExists(t, filepath.Join(s.home, "stray"), "the folder that holds the tokens")
			// Codex's sandbox keeps git's own folder read-only, wherever a command runs.
			mayCommit := h.host != agent.Codex
			assert.Equal(t, mayCommit, s.sh("git rev-parse --verify from-the-checkout") == nil, "what git wrote from the checkout")
			assert.Equal(t, mayCommit, s.sh("git -C "+tree+" grep -q final HEAD -- note.txt") == nil, "what it committed")
		})
	}
}

func TestARealHostIsLaunchedAndWokenInAWorktree(t *testing.T) {
	for _, h := range realHosts() {
		t.Run(string(h.host), func(t *testing.T) {
			s, m := h.startWoken(t)
			tree := s.firstWorktree()
			m.script(slices.Concat(h.workByTool("counted"), h.completion())...)

			alias := run[activation.Launched](s, "agent", "launch", "--host", string(h.host), "--task", "T-1").Session.Alias

			wake := s.awaitWake(alias, 1)
			require.Equal(t, activation.Worked, wake.Outcome, wake.Reason)
			heard := m.conversation()
			assert.Contains(t, heard, "task.assignment_requested")
			assert.Positive(t, strings.Count(heard, "Sinaris: you hold T-1")+strings.Count(heard, "Sinaris: T-1"), "the hook's notice")
			assert.Greater(t, strings.Count(heard, "sinaris-evaluate"), 1, "the instructions name it once, and the list of skills must too")
			assert.Equal(t, task.Done, run[task.Result](s, "task", "show", "T-1").Task.Status)
			sessions := project{shell: s}.sessions()
			require.Len(t, sessions, 1)
			assert.Equal(t, tree, sessions[0].Folder)
			assert.True(t, hosts.IsConversationID(h.host, *sessions[0].HostSessionID))

			m.script(h.edit(filepath.Join(tree, "note.txt"))...)
			s.must("agent", "message", alias, "--body", "Finish the note too.")
			wake = s.awaitWake(alias, 2)
			assert.NoError(t, s.sh("grep -q final "+tree+"/note.txt"), "what it edited: %s", wake.Reason)
		})
	}
}
