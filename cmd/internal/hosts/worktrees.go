package hosts

import (
	"os"

	"github.com/sinaris/sinaris/domain/agent"
)

// Folders say where a run stands among a repository's working trees.
type Folders struct {
	// Checkout is where the user ran init, and Worktrees the folder that holds its tasks' worktrees.
	Checkout, Worktrees string
	// IsInWorktree says that the host runs in one of those, which it may never have seen.
	IsInWorktree bool
}

// StepInto returns how the user lets a host into a folder of worktrees, or "" if init can do that.
//
// Gemini CLI does have context.includeDirectories. But in the project's settings it would be committed, in the user's
// it would open the folder to every other project, and in either Gemini CLI does not start once the folder is gone.
func StepInto(host agent.Host, worktrees string) string {
	switch host {
	case agent.Gemini:
		return "start it with --include-directories " + worktrees
	case agent.Cursor:
		return "add " + worktrees + " to its workspace"
	default:
		return ""
	}
}

// folderArguments give a run what init cannot put in its host's settings.
func (r Run) folderArguments() []string {
	switch {
	case r.Host == agent.Cursor && r.IsInWorktree:
		return []string{"--trust"}
	case r.Host == agent.Gemini && !r.IsInWorktree:
		if _, err := os.Stat(r.Worktrees); err == nil {
			return []string{"--include-directories=" + r.Worktrees}
		}
	}
	return nil
}

// Variables returns what to add to the host's environment. Gemini CLI trusts folders by their paths, and not by their
// repository as the others do, so it is told to trust a worktree for this run if the user trusts the checkout.
func (r Run) Variables() []string {
	if r.Host != agent.Gemini || !r.IsInWorktree {
		return nil
	}
	if isTrusted, _ := Trusts(r.Host, r.Checkout); !isTrusted {
		return nil
	}
	return []string{geminiTrustVariable + "=true"}
}
