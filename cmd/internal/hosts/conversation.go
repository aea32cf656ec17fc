package hosts

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain/agent"
)

// Conversation is what hooks have noted of one conversation in one host process. By it, commands and MCP
// calls that the host does not tell their session find that out.
type Conversation struct {
	Process process.ID  `json:"process"`
	Host    agent.Host  `json:"host"`
	ID      string      `json:"id"`
	Folder  string      `json:"folder"`
	State   agent.State `json:"state"`
	LeaseMS int64       `json:"lease_ms"`
	// Replaced holds the conversations of the same process whose session it has taken over.
	Replaced []string `json:"replaced,omitempty"`
	// HeardAt is when a hook last fired.
	HeardAt time.Time `json:"heard_at"`
}

// Conversations is the folder in which they are noted: in it one folder a process, and in that one file each.
type Conversations string

// ConversationsIn returns those of a user's data folder.
func ConversationsIn(data string) Conversations {
	return Conversations(filepath.Join(data, "conversations"))
}

// File returns where a conversation is noted.
func (all Conversations) File(c Conversation) string {
	digest := sha256.Sum256([]byte(c.Shell().Session()))
	return filepath.Join(string(all), c.Process.String(), hex.EncodeToString(digest[:8])+".json")
}

// Shell returns the conversation as a command's environment would name it.
func (c Conversation) Shell() Shell {
	return Shell{Host: c.Host, SessionID: c.ID}
}

// ReadConversation returns the zero value for a file that is gone.
func ReadConversation(file string) (c Conversation) {
	if content, err := os.ReadFile(file); err != nil || json.Unmarshal(content, &c) != nil {
		return Conversation{}
	}
	return c
}

// Write notes a conversation. Readers see the old note or the new, and it is not synced: it ends with its process.
func (all Conversations) Write(c Conversation) error {
	content, err := json.Marshal(c)
	if err != nil {
		return err
	}
	file := all.File(c)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d", file, os.Getpid())
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, file)
}

// Of returns a process's conversations, the one that was heard from last first.
func (all Conversations) Of(hostProcess process.ID) (found []Conversation) {
	dir := filepath.Join(string(all), hostProcess.String())
	entries, _ := os.ReadDir(dir) // Most processes have none.
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		if c := ReadConversation(filepath.Join(dir, entry.Name())); c.ID != "" {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b Conversation) int { return b.HeardAt.Compare(a.HeardAt) })
	return found
}

// Follow returns a hook's conversation as its event leaves it, and any whose session it is about to take over.
func (all Conversations) Follow(hostProcess process.ID, fired Call) (c, replaced Conversation) {
	c = Conversation{Process: hostProcess, Host: fired.Host, ID: fired.Conversation, State: agent.Idle}
	if known := ReadConversation(all.File(c)); known.ID != "" {
		c = known
	} else if earlier := all.Of(hostProcess); len(earlier) > 0 && earlier[0].Host == c.Host {
		// These two do not say that they were cleared, but they end the old conversation first.
		isSilent := c.Host == agent.Copilot || c.Host == agent.Cursor
		if last := earlier[0]; fired.IsCleared || (isSilent && last.State == agent.Offline) {
			replaced, c.Replaced = last, slices.Concat(last.Replaced, []string{last.ID})
		}
	}
	c.State, c.HeardAt = fired.Event.Leaves(c.State), time.Now()
	return c, replaced
}

// Replaces returns the conversation whose session it is to take over, until the Hub has answered for it.
func (c Conversation) Replaces() string {
	if c.LeaseMS > 0 || len(c.Replaced) == 0 {
		return ""
	}
	return c.Replaced[len(c.Replaced)-1]
}

// Around returns the conversations that this process may be running for, given what its environment says: the one that
// it names, or else those that are busy, or else the last to be heard from. A host's MCP server outlives a /clear or
// a /resume, so the one that it names may have ended.
func (all Conversations) Around(said Shell) []Conversation {
	for hostProcess := range process.Ancestors() {
		found := slices.DeleteFunc(all.Of(hostProcess), func(c Conversation) bool { return said.Host != "" && said.Host != c.Host })
		named := slices.IndexFunc(found, func(c Conversation) bool { return c.ID == said.SessionID })
		switch {
		case len(found) == 0, named < 0 && said.SessionID != "":
			continue
		case named >= 0 && found[named].State != agent.Offline:
			return found[named : named+1]
		}
		if busy := inState(found, agent.Busy); len(busy) > 0 {
			return busy
		}
		idle := inState(found, agent.Idle)
		return idle[:min(len(idle), 1)]
	}
	return nil
}

func inState(all []Conversation, state agent.State) []Conversation {
	return slices.DeleteFunc(slices.Clone(all), func(c Conversation) bool { return c.State != state })
}

// processes yields each that has a folder.
func (all Conversations) processes() iter.Seq[process.ID] {
	return func(yield func(process.ID) bool) {
		entries, _ := os.ReadDir(string(all)) // There is none before the first hook.
		for _, entry := range entries {
			var hostProcess process.ID
			if _, err := fmt.Sscanf(entry.Name(), "%d-%d", &hostProcess.PID, &hostProcess.Start); err == nil && !yield(hostProcess) {
				return
			}
		}
	}
}

// Prune forgets the processes that have ended.
func (all Conversations) Prune() {
	for hostProcess := range all.processes() {
		if !hostProcess.IsAlive() {
			_ = os.RemoveAll(filepath.Join(string(all), hostProcess.String())) // The next start tries again.
		}
	}
}
