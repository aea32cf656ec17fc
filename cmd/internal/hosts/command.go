package hosts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain/agent"
)

// Run is one turn of a host with no terminal. Its prompt goes on standard input.
type Run struct {
	Host agent.Host
	// Conversation is the one to resume. With none, the host starts one.
	Conversation string
	// UsageFile is where Copilot, which prints no usage, is told to write it.
	UsageFile string
	Folders
}

// ProgramOf returns the usual name of a host's command.
func ProgramOf(host agent.Host) string {
	return ProfileOf(host).Programs[0]
}

// Arguments returns the command line, less the program. It allows the agent no tool: any such permission is among the user's own.
func (r Run) Arguments(own []string) []string {
	resume := func(words ...string) []string {
		if r.Conversation == "" {
			return nil
		}
		return words
	}
	switch id := r.Conversation; r.Host {
	case agent.Codex:
		return slices.Concat([]string{"exec", "--json"}, own, resume("resume", id), []string{"-"})
	case agent.Copilot:
		return slices.Concat([]string{"--output-format", "json", "--no-ask-user", "--usage-output-file", r.UsageFile}, resume("--resume="+id), own)
	case agent.Gemini:
		return slices.Concat([]string{"-o", "json"}, resume("--resume", id), r.folderArguments(), own)
	case agent.OpenCode:
		return slices.Concat([]string{"run", "--format", "json"}, resume("--session", id), own)
	default:
		return slices.Concat([]string{"-p", "--output-format", "json"}, resume("--resume", id), r.folderArguments(), own)
	}
}

// IsConversationID reports whether id has the form that the host gives. Given any other text,
// some hosts start a new conversation, or resume a different one.
func IsConversationID(host agent.Host, id string) bool {
	form := `^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`
	if host == agent.OpenCode {
		form = `^ses_[0-9A-Za-z]+$`
	}
	return regexp.MustCompile(form).MatchString(id)
}

// SaysUnknown reports whether a host's error output says that it has no such conversation.
func SaysUnknown(host agent.Host, output string) bool {
	phrases := map[agent.Host][]string{
		agent.Claude:   {"No conversation found"},
		agent.Codex:    {"no rollout found"},
		agent.Copilot:  {"No session, task, or name matched"},
		agent.Gemini:   {"No previous sessions found", "Invalid session identifier"},
		agent.OpenCode: {"Session not found"},
	}[host]
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
}

// IsSessionVariable reports whether a host sets this variable for what it starts. Passed on to another host, it would name the wrong conversation.
func IsSessionVariable(name string) bool {
	others := []string{
		"CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_ENV_FILE", "CLAUDE_PID",
		"COPILOT_CLI", "COPILOT_PROJECT_DIR", "CURSOR_PROJECT_DIR", "GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR", "OPENCODE_PID",
	}
	return slices.Contains(others, name) || slices.ContainsFunc(knownVariables(), func(known variables) bool {
		return name == known.sessionID || slices.Contains(known.markers, name)
	})
}
