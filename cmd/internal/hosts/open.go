package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain/agent"
)

// closingTime is how long a host may take to exit after the hook that ends its conversation.
const closingTime = 3 * time.Second

// Presence is what this machine knows of whether a conversation is open.
type Presence struct {
	// State is busy or idle if a live process has it open, offline if it was last in one that has let it go, and otherwise empty.
	State agent.State
	// IsClosing says that it has ended in a process that may be about to exit, and still be writing it.
	IsClosing bool
}

// IsOpen reports whether resuming the conversation would fork it.
func (s Presence) IsOpen() bool {
	return s.State == agent.Busy || s.State == agent.Idle
}

// Look finds out whether any process has a conversation open.
func (all Conversations) Look(host agent.Host, id string) (seen Presence) {
	for hostProcess := range all.processes() {
		switch c := ReadConversation(all.File(Conversation{Process: hostProcess, Host: host, ID: id})); {
		case c.ID == "":
		case c.State != agent.Offline && hostProcess.IsAlive():
			return Presence{State: c.State}
		default:
			seen.State, seen.IsClosing = agent.Offline, seen.IsClosing || (time.Since(c.HeardAt) < closingTime && hostProcess.IsAlive())
		}
	}
	if host == agent.Copilot && isLockedByCopilot(id) && !seen.IsClosing {
		seen.State = agent.Idle
	}
	return seen
}

// isLockedByCopilot sees a terminal that has resumed a conversation and not sent a prompt, and so has fired no hook.
func isLockedByCopilot(id string) bool {
	if !IsConversationID(agent.Copilot, id) {
		return false
	}
	folder, _ := transcriptsOf(agent.Copilot, id)
	entries, _ := os.ReadDir(filepath.Join(folder, id)) // With no folder there is no lock.
	for _, entry := range entries {
		var pid int
		if _, err := fmt.Sscanf(entry.Name(), "inuse.%d.lock", &pid); err == nil && process.IsRunning(pid) {
			return true
		}
	}
	return false
}
