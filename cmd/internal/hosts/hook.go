package hosts

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/sinaris/sinaris/domain/agent"
)

// Hook is one of a host's own events, and the event of ours that it stands for.
type Hook struct {
	Name  string
	Event agent.Event
}

// HooksOf returns the hooks that a host is given. One that has no start after a compaction also reports that as a start.
func HooksOf(host agent.Host) (hooks []Hook) {
	events := []agent.Event{agent.Start, agent.Prompt, agent.Tool, agent.Stop, agent.End, agent.Start}
	names := map[agent.Host][]string{
		agent.Claude:  {"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"},
		agent.Codex:   {"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"},
		agent.Gemini:  {"SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "SessionEnd"},
		agent.Copilot: {"sessionStart", "userPromptSubmitted", "postToolUse", "agentStop", "sessionEnd", "preCompact"},
		agent.Cursor:  {"sessionStart", "beforeSubmitPrompt", "postToolUse", "stop", "sessionEnd", "preCompact"},
	}[host]
	for i, name := range names {
		hooks = append(hooks, Hook{Name: name, Event: events[i]})
	}
	return hooks
}

// payload is what any host sends a hook, as far as we read it.
type payload struct {
	SessionID      string   `json:"session_id"`
	CopilotID      string   `json:"sessionId"`
	CursorID       string   `json:"conversation_id"`
	Transcript     string   `json:"transcript_path"`
	CopilotLog     string   `json:"transcriptPath"`
	Folder         string   `json:"cwd"`
	CursorRoots    []string `json:"workspace_roots"`
	CursorVersion  string   `json:"cursor_version"`
	Source         string   `json:"source"`
	Trigger        string   `json:"trigger"`
	Subagent       string   `json:"agent_id"`
	StopHookActive bool     `json:"stop_hook_active"`
	LoopCount      int      `json:"loop_count"`
	Status         string   `json:"status"`
}

// Call is one firing of a hook, whatever the host.
type Call struct {
	agent.HookRequest
	// IsEcho says that another host is running Claude Code's hooks beside its own.
	IsEcho bool
	// IsCleared says that the conversation takes the place of its process's last one.
	IsCleared bool
}

// ReadCall reads a hook's standard input.
func ReadCall(host agent.Host, event agent.Event, input io.Reader, getenv func(string) string) (Call, error) {
	var p payload
	err := json.NewDecoder(input).Decode(&p)
	call := Call{
		HookRequest: agent.HookRequest{
			Host: host, Event: event, Conversation: cmp.Or(p.CursorID, p.SessionID, p.CopilotID),
			Transcript: cmp.Or(p.Transcript, p.CopilotLog), Folder: cmp.Or(append(p.CursorRoots, p.Folder)...),
		},
		IsEcho:    host == agent.Claude && (getenv("COPILOT_PROJECT_DIR") != "" || p.CursorVersion != ""),
		IsCleared: event == agent.Start && p.Source == "clear",
	}
	isAboutToCompact := event == agent.Start && p.Trigger != ""
	if isAboutToCompact || (event == agent.Start && p.Source == "compact") {
		call.Event = agent.Compact
	}
	// Gemini CLI's event for a compaction fires before every request to the model, so it tells nothing.
	call.Repeats = host == agent.Gemini && event == agent.Prompt
	call.Listens = p.Subagent == "" && !isAboutToCompact && p.listens(host, event)
	// No turn need follow a start, and `opencode run` exits before it answers what is said at a stop.
	call.TakesEvents = call.Listens && event != agent.Start && (host != agent.OpenCode || event != agent.Stop)
	return call, err
}

// listens reports whether the host would pass on, without harm, what the hook says.
func (p payload) listens(host agent.Host, event agent.Event) bool {
	switch event {
	case agent.Start:
		return host != agent.Gemini // There it would go in front of the prompt, and keep a command from expanding.
	case agent.Prompt:
		return host != agent.Cursor
	case agent.Stop:
		return !p.StopHookActive && p.LoopCount == 0 && (p.Status == "" || p.Status == "completed")
	default:
		return event == agent.Tool
	}
}

// Reply is what a hook prints. Its zero value tells every host to carry on.
type Reply struct {
	Specific      *specificOutput `json:"hookSpecificOutput,omitempty"`
	Context       string          `json:"additionalContext,omitempty"`
	CursorContext string          `json:"additional_context,omitempty"`
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	Followup      string          `json:"followup_message,omitempty"`
}

type specificOutput struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// Say returns the reply that gives text to the agent. At a stop, that also makes it carry on.
func Say(host agent.Host, event agent.Event, text string) Reply {
	switch {
	case text == "":
		return Reply{}
	case event == agent.Stop && host == agent.Cursor:
		return Reply{Followup: text}
	case event == agent.Stop:
		return Reply{Decision: "block", Reason: text}
	case host == agent.Cursor:
		return Reply{CursorContext: text}
	case host == agent.Copilot, host == agent.OpenCode:
		return Reply{Context: text}
	}
	hooks := HooksOf(host)
	name := hooks[slices.IndexFunc(hooks, func(hook Hook) bool { return hook.Event == event })].Name
	return Reply{Specific: &specificOutput{Event: name, Context: text}}
}
