package work

import (
	"context"
	"errors"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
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

// change returns all that has changed since the claim, anywhere in the working tree.
func (t taskTree) change(ctx context.Context, list verification.Checklist) (task.ChangeReport, error) {
	if t.worktree != nil {
		return worktreeChange(ctx, *t.worktree)
	}
	base, err := t.base(ctx, list)
	if err != nil {
		return task.ChangeReport{}, err
	}
	change, err := t.ChangeSince(ctx, base, repo.Everything)
	if err != nil {
		return task.ChangeReport{}, err
	}
	// Git cannot tell who has edited a file of a shared checkout, so these are shown and marked.
	isShared := map[string]bool{}
	for _, file := range change.Files {
		isShared[file.Name] = repo.IsOutside(file.Name) || (paths.Cover(list.OtherPaths, file.Name) && !paths.Cover(list.Task.Paths, file.Name))
	}
	return reportOf(ctx, t.Repo, base, change, isShared)
}

// worktreeChange returns what a worktree would land once all its work is committed, or if that is nothing, what it has landed.
func worktreeChange(ctx context.Context, w worktree.Worktree) (task.ChangeReport, error) {
	tree := w.Tree().Repo
	base, isAhead := tree.ForkPoint(ctx, w.Target)
	if base.Commit == "" {
		base = w.Base(ctx)
	}
	change, err := tree.ChangeSince(ctx, base, repo.Everything)
	if err == nil && !isAhead && len(change.Files) == 0 {
		base = w.Base(ctx)
		change, err = tree.ChangeSince(ctx, base, repo.Everything)
	}
	if err != nil {
		return task.ChangeReport{}, err
	}
	report, err := reportOf(ctx, tree, base, change, nil)
	report.Content = change.ID
	return report, err
}

// landingChange returns what landing a commit of a worktree brings to its target. It reads no file of the tree, where someone may be typing.
func landingChange(ctx context.Context, w worktree.Worktree, tip string) (task.ChangeReport, error) {
	tree, base := w.Tree().Repo, w.Base(ctx)
	change, err := tree.ChangeBetween(ctx, base, repo.State{Commit: tip}, repo.Everything)
	if err != nil {
		return task.ChangeReport{}, err
	}
	change.Head = repo.Head{Commit: tip, Branch: w.Branch}
	report, err := reportOf(ctx, tree, base, change, nil)
	report.Content = change.ID
	return report, err
}

func reportOf(ctx context.Context, tree repo.Repo, base repo.State, change repo.Change, isShared map[string]bool) (report task.ChangeReport, err error) {
	listed := change.Files[:min(len(change.Files), domain.MaxChangedFiles)]
	report.Branch, report.MoreFiles = change.Branch, len(change.Files)-len(listed)
	var own []string
	for _, file := range listed {
		name := domain.Storable(file.Name)
		report.Files = append(report.Files, name)
		if isShared[file.Name] {
			report.Shared = append(report.Shared, name)
		} else {
			own = append(own, file.Name)
		}
	}
	if report.Commit, err = tree.LastCommitOf(ctx, base, change.Commit, own); err != nil {
		return report, err
	}
	err = addDiff(&report, change.Files)
	return report, err
}
