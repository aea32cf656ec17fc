package cli

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/paths"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// claimNote is what a checkout remembers of a claim that was made in it.
type claimNote struct {
	// Task tells it from the note of another workspace's task with the same id.
	Task time.Time `json:"task_created_at"`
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
	if err != nil || json.Unmarshal(content, &note) != nil || !note.Task.Equal(t.CreatedAt) {
		return claimNote{}
	}
	return note
}

func (n claimNote) hasWorktree() bool {
	_, err := os.Stat(n.Worktree)
	return err == nil
}

func (n claimNote) write(root string, t task.Task) error {
	n.Task = t.CreatedAt
	content, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return checkout.LocalOf(root).Write(claimFile(t.ID), content)
}

// forgetClaim makes a later claim of the task start afresh. A worktree's note stays, as its work does.
func (a *app) forgetClaim(t task.Task) {
	if !readClaim(a.checkout.Root, t).hasWorktree() {
		_ = os.Remove(checkout.LocalOf(a.checkout.Root).Path(claimFile(t.ID))) // There may be none.
	}
}

// workplace is where a task's files are: its worktree if it was claimed with one, and otherwise this checkout.
type workplace struct {
	repo.Repo
	note claimNote
}

func (a *app) workplaceOf(t task.Task) (w workplace, err error) {
	root := a.checkout.Root
	if w.note = readClaim(root, t); w.note.hasWorktree() {
		root, w.note = w.note.Worktree, readClaim(w.note.Worktree, t)
	}
	w.Repo, err = repo.Open(root)
	return w, err
}

func (w workplace) base(ctx context.Context, list verification.Checklist) (repo.State, error) {
	if w.note.Task.IsZero() { // It was claimed elsewhere, such as in the Hub.
		return w.StateAt(ctx, list.ClaimedAt)
	}
	if w.note.hasWorktree() {
		// What it has merged in from its target since is no part of its change.
		if fork, isAhead := w.ForkPoint(ctx, w.note.Target); isAhead {
			return fork, nil
		}
	}
	return w.note.Base, nil
}

// change returns what has changed since the claim. In a shared checkout, files of other tasks' paths are theirs.
func (w workplace) change(ctx context.Context, list verification.Checklist) (change task.ChangeReport, err error) {
	base, err := w.base(ctx, list)
	if err != nil {
		return change, err
	}
	isProjects := repo.Covering(nil)
	change, err = w.ChangeSince(ctx, base, func(file string) bool {
		return paths.Cover(list.Task.Paths, file) || (isProjects(file) && (w.note.hasWorktree() || !paths.Cover(list.OtherPaths, file)))
	})
	if err != nil {
		return change, err
	}
	if w.note.hasWorktree() {
		if change.Content, err = w.Fingerprint(ctx, nil); err != nil {
			return change, err
		}
	}
	change.Diff, err = secrets.Redact(domain.Storable(change.Diff), os.Environ())
	change.Diff = domain.Head(change.Diff, domain.MaxDiffBytes)
	return change, err
}
