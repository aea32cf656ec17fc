package cli

import (
	"context"
	"encoding/json"
	"os"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/paths"
)

// claimNote is what a checkout remembers of a claim that was made in it.
type claimNote struct {
	Session uuid.UUID `json:"session"`
	// Base is the content that the task's change is measured from.
	Base repo.State `json:"base"`
	// Worktree is the root of the task's own checkout, if it has one.
	Worktree string `json:"worktree,omitempty"`
}

func claimFile(id domain.TaskID) string {
	return "claims/" + id.String() + ".json"
}

// readClaim returns the zero value if the checkout has no note that can be read.
func readClaim(root string, id domain.TaskID) (note claimNote) {
	if content, err := os.ReadFile(checkout.LocalOf(root).Path(claimFile(id))); err != nil || json.Unmarshal(content, &note) != nil {
		return claimNote{}
	}
	return note
}

func (n claimNote) write(root string, id domain.TaskID) error {
	content, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return checkout.LocalOf(root).Write(claimFile(id), content)
}

// forgetClaim makes a later claim of the task start afresh. A worktree's note stays, as its work does.
func (a *app) forgetClaim(id domain.TaskID) {
	if readClaim(a.checkout.Root, id).Worktree == "" {
		_ = os.Remove(checkout.LocalOf(a.checkout.Root).Path(claimFile(id))) // There may be none.
	}
}

// workplace is where a task's files are: its worktree if it was claimed with one, and otherwise this checkout.
type workplace struct {
	repo.Repo
	note claimNote
}

func (a *app) workplaceOf(id domain.TaskID) (w workplace, err error) {
	root := a.checkout.Root
	w.note = readClaim(root, id)
	if _, err := os.Stat(w.note.Worktree); err == nil {
		root, w.note = w.note.Worktree, readClaim(w.note.Worktree, id)
	}
	w.Repo, err = repo.Open(root)
	return w, err
}

// change returns what has changed since the claim. In a shared checkout, files of other tasks' paths are theirs.
func (w workplace) change(ctx context.Context, list task.Checklist) (change task.ChangeReport, err error) {
	base := w.note.Base
	if list.Task.Owner == nil || w.note.Session != *list.Task.Owner {
		// It was claimed elsewhere, such as in the Hub.
		if base, err = w.StateAt(ctx, list.ClaimedAt); err != nil {
			return change, err
		}
	}
	isProjects := repo.Covering(nil)
	change, err = w.ChangeSince(ctx, base, func(file string) bool {
		return paths.Cover(list.Task.Paths, file) || (isProjects(file) && (w.note.Worktree != "" || !paths.Cover(list.OtherPaths, file)))
	})
	if err != nil {
		return change, err
	}
	change.Diff, err = secrets.Redact(domain.Storable(change.Diff), os.Environ())
	change.Diff = domain.Head(change.Diff, domain.MaxDiffBytes)
	return change, err
}
