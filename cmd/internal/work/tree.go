package work

import (
	"context"
	"os"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/paths"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// taskTree is where a task's files are: its worktree if it was claimed with one, and otherwise this checkout.
type taskTree struct {
	repo.Repo
	note claimNote
}

func treeOf(env Env, t task.Task) (taskTree, error) {
	root := env.Checkout.Root
	note := readClaim(root, t)
	if note.hasWorktree() {
		root = note.Worktree
		note = readClaim(root, t)
	}
	opened, err := env.repoAt(root)
	return taskTree{Repo: opened, note: note}, err
}

func fingerprintOf(ctx context.Context, env Env, t task.Task) (string, error) {
	tree, err := treeOf(env, t)
	if err != nil {
		return "", err
	}
	return tree.Fingerprint(ctx, t.Paths)
}

// changeOf returns nil outside git, and for a task that is not in progress.
// If git fails it warns, since a report is still worth having without its change.
func changeOf(ctx context.Context, env Env, list verification.Checklist) *task.ChangeReport {
	tree, err := treeOf(env, list.Task)
	if err != nil || list.Task.Status != task.InProgress {
		return nil
	}
	change, err := tree.change(ctx, list)
	if err != nil {
		env.Warn("what has changed is not recorded: " + err.Error())
		return nil
	}
	return &change
}

func (t taskTree) base(ctx context.Context, list verification.Checklist) (repo.State, error) {
	if !t.note.exists() { // It was claimed elsewhere, such as in the Hub.
		return t.StateAt(ctx, list.ClaimedAt)
	}
	if t.note.hasWorktree() {
		// What it has merged in from its target since is no part of its change.
		if fork, isAhead := t.ForkPoint(ctx, t.note.Target); isAhead {
			return fork, nil
		}
	}
	return t.note.Base, nil
}

// change returns what has changed since the claim. In a shared checkout, files of other tasks' paths are theirs.
func (t taskTree) change(ctx context.Context, list verification.Checklist) (task.ChangeReport, error) {
	base, err := t.base(ctx, list)
	if err != nil {
		return task.ChangeReport{}, err
	}
	isWorktree, isProjectFile := t.note.hasWorktree(), repo.Covering(nil)
	change, err := t.ChangeSince(ctx, base, func(file string) bool {
		if paths.Cover(list.Task.Paths, file) {
			return true
		}
		return isProjectFile(file) && (isWorktree || !paths.Cover(list.OtherPaths, file))
	})
	if err != nil {
		return change, err
	}
	if isWorktree {
		if change.Content, err = t.Fingerprint(ctx, nil); err != nil {
			return change, err
		}
	}
	diff, err := secrets.Redact(domain.Storable(change.Diff), os.Environ())
	change.Diff = domain.Head(diff, domain.MaxDiffBytes)
	return change, err
}
