package hosts

import (
	"fmt"

	"github.com/sinaris/sinaris/domain/agent"
)

// NoticeText returns what a hook tells the agent, or "". A title is someone else's text, so it stands in quotes.
func NoticeText(event agent.Event, result agent.HookResult) string {
	notice := result.Notice
	if notice == nil {
		return ""
	}
	task := fmt.Sprintf("%s %q", notice.Task, notice.Title)
	switch {
	case notice.Task == 0:
		return fmt.Sprintf("Sinaris: you are the session %s, and hold no task. `sinaris status` says what is ready.", result.Session.Alias)
	case notice.Standing == agent.Lost:
		return "Sinaris: " + task + " is no longer yours. Stop working on it; `sinaris task show " + notice.Task.String() + "` says why."
	case notice.Standing == agent.Waiting:
		return "Sinaris: " + task + " waits for the answer to a question. `sinaris task show " + notice.Task.String() + "` has it."
	case notice.Standing == agent.Kept:
		return "Sinaris: " + task + " is kept for you. `sinaris task claim` takes it up."
	case event == agent.Stop:
		return "Sinaris: you are stopping with " + task + " unfinished. Complete it, release it, or ask for a decision; " +
			"or save a `sinaris task checkpoint`, and say why you stop. You will not be told again."
	case notice.Flagged:
		return "Sinaris: you hold " + task + ", and its design has changed. `sinaris task show` has the difference."
	case notice.Returned:
		return "Sinaris: " + task + " has been given to you, or has come back to you. Read `sinaris task context`, and carry on."
	default:
		return "Sinaris: you hold " + task + ". Read `sinaris task context`, and carry on with the sinaris-apply skill."
	}
}
