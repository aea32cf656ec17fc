// Package hosts knows the coding tools that agents run in.
package hosts

import "github.com/sinaris/sinaris/domain/agent"

// Shell is what the environment says about the coding host that a command runs in.
type Shell struct {
	// Host is empty in a person's own terminal.
	Host agent.Host
	// SessionID is the host's id for the conversation. Some hosts do not give one.
	SessionID string
}

type variables struct {
	host      agent.Host
	sessionID string
	markers   []string
}

func knownVariables() []variables {
	return []variables{
		{agent.Claude, "CLAUDE_CODE_SESSION_ID", []string{"CLAUDECODE"}},
		{agent.Codex, "CODEX_SESSION_ID", []string{"CODEX_THREAD_ID"}},
		{agent.Copilot, "COPILOT_AGENT_SESSION_ID", nil},
		{agent.Cursor, "CURSOR_CONVERSATION_ID", []string{"CURSOR_AGENT"}},
		{agent.OpenCode, "OPENCODE_SESSION_ID", []string{"OPENCODE"}},
		{agent.Gemini, "", []string{"GEMINI_CLI"}},
	}
}

// Detect reads a shell's environment. A host that names its conversation wins over one that only left a marker.
func Detect(getenv func(string) string) Shell {
	var marked Shell
	for _, known := range knownVariables() {
		if id := getenv(known.sessionID); id != "" {
			return Shell{Host: known.host, SessionID: id}
		}
		for _, marker := range known.markers {
			if marked.Host == "" && getenv(marker) != "" {
				marked.Host = known.host
			}
		}
	}
	return marked
}

// Session returns the name by which the Hub knows the shell's conversation, or "" if it has none.
func (s Shell) Session() string {
	if s.SessionID == "" {
		return ""
	}
	return string(s.Host) + ":" + s.SessionID
}
