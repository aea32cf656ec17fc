package work

import (
	"encoding/json"
	"os"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// claimNote is what a checkout remembers of a claim that was made in it.
type claimNote struct {
	// TaskCreatedAt tells it from the note of another workspace's task with the same id.
	TaskCreatedAt time.Time `json:"task_created_at"`
	// Base is the content that the task's change is measured from.
	Base repo.State `json:"base"`
	// Worktree is the root of the task's own checkout, if it has one.
	Worktree string `json:"worktree,omitempty"`
	// Target is the branch that the worktree lands on.
	Target string `json:"target,omitempty"`
}

func claimFile(id domain.TaskID) string {
	return "claims/" + id.String() + ".json"
}

// readClaim returns the zero value if the checkout has no note that can be read.
func readClaim(root string, t task.Task) (note claimNote) {
	content, err := os.ReadFile(checkout.LocalOf(root).Path(claimFile(t.ID)))
	if err != nil || json.Unmarshal(content, &note) != nil || !note.TaskCreatedAt.Equal(t.CreatedAt) {
		return claimNote{}
	}
	return note
}

func (n claimNote) exists() bool {
	return !n.TaskCreatedAt.IsZero()
}

func (n claimNote) hasWorktree() bool {
	_, err := os.Stat(n.Worktree)
	return err == nil
}

func (n claimNote) write(root string, t task.Task) error {
	n.TaskCreatedAt = t.CreatedAt
	content, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return checkout.LocalOf(root).Write(claimFile(t.ID), content)
}

// HasWorktree reports whether this checkout knows of a worktree that holds a task's work.
func HasWorktree(env Env, t task.Task) bool {
	return readClaim(env.Checkout.Root, t).hasWorktree()
}

// forgetClaim makes a later claim of the task start afresh. A worktree's note stays, as its work does.
func forgetClaim(env Env, t task.Task) {
	if !HasWorktree(env, t) {
		_ = os.Remove(checkout.LocalOf(env.Checkout.Root).Path(claimFile(t.ID))) // There may be none.
	}
}
