package work

import (
	"context"
	"errors"
	"os"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/paths"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// changeOf is [taskTree.report] for a task whose tree has not been looked for yet. If it cannot be found, that is a warning too.
func changeOf(ctx context.Context, env Env, list verification.Checklist) *task.ChangeReport {
	if list.Task.Status != task.InProgress {
		return nil
	}
	tree, err := treeOf(ctx, env, list.Task)
	if _, isOutsideGit := errors.AsType[noGitError](err); isOutsideGit {
		return nil
	}
	if err != nil {
		env.WarnOf("what has changed is not recorded", err)
		return nil
	}
	return tree.report(ctx, env, list)
}

// report returns nil if git fails, and warns, since a task's report is still worth having without its change.
func (t taskTree) report(ctx context.Context, env Env, list verification.Checklist) *task.ChangeReport {
	change, err := t.change(ctx, list)
	if err != nil {
		env.Warn("what has changed is not recorded: " + err.Error())
		return nil
	}
	return &change
}

// change returns what has changed since the claim. In a shared checkout, files of other tasks' paths are theirs.
func (t taskTree) change(ctx context.Context, list verification.Checklist) (task.ChangeReport, error) {
	base, err := t.base(ctx, list)
	if err != nil {
		return task.ChangeReport{}, err
	}
	isWorktree, isProjectFile := t.worktree != nil, repo.Covering(nil)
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
