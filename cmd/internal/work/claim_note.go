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

// claimNote is what a checkout remembers of a task that is worked on in it. Of a task with a worktree, git is the record.
type claimNote struct {
	// TaskCreatedAt tells it from the note of another workspace's task with the same id.
	TaskCreatedAt time.Time `json:"task_created_at"`
	// Base is the content that the task's change is measured from.
	Base repo.State `json:"base"`
	// writtenAt is by the clock that stamps files.
	writtenAt time.Time
}

func claimFile(id domain.TaskID) string {
	return "claims/" + id.String() + ".json"
}

// readClaim returns the zero value if the checkout has no note that can be read.
func readClaim(root string, t task.Task) (note claimNote) {
	file := checkout.LocalOf(root).Path(claimFile(t.ID))
	content, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(content, &note) != nil || !note.TaskCreatedAt.Equal(t.CreatedAt) {
		return claimNote{}
	}
	note.writtenAt = repo.ChangedAt(file)
	return note
}

func (n claimNote) exists() bool {
	return !n.TaskCreatedAt.IsZero()
}

func (n claimNote) write(root string, t task.Task) error {
	n.TaskCreatedAt = t.CreatedAt
	content, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return checkout.LocalOf(root).Write(claimFile(t.ID), content)
}

// forgetClaim makes a later claim of the task start afresh, in whichever checkout of the repository it was claimed.
func forgetClaim(env Env, t task.Task) {
	if root, note := findClaim(env, t); note.exists() {
		_ = os.Remove(checkout.LocalOf(root).Path(claimFile(t.ID))) // One that stays only moves a later claim's base back.
	}
}

// findClaim returns the checkout of this repository in which a task was claimed with no worktree, this one before any other.
func findClaim(env Env, t task.Task) (root string, note claimNote) {
	if note := readClaim(env.Checkout.Root, t); note.exists() {
		return env.Checkout.Root, note
	}
	for _, other := range checkout.InOtherWorktrees(env.Checkout.Root) {
		if note := readClaim(other, t); note.exists() {
			return other, note
		}
	}
	return env.Checkout.Root, claimNote{}
}
