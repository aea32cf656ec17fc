package repo

import (
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// Landing is where a landing has left the target.
type Landing struct {
	Before, After string
}

// Land merges the worktree's branch with its target, has accept judge the result, and only then fast-forwards both.
//
// The merge is made on no branch, so a conflict, a refusal or a crash leaves both as they were. It is made
// in the worktree, so that checks find the dependencies and build output that git ignores.
func (w Worktree) Land(ctx context.Context, message string, accept func() error) (landing Landing, err error) {
	if err := w.checkCommitted(ctx); err != nil {
		return landing, err
	}
	if landing.Before, err = w.tree.git(ctx, "rev-parse", "--verify", headsPrefix+w.Target); err != nil {
		return landing, err
	}
	if _, err := w.tree.git(ctx, "checkout", "--quiet", "--detach", landing.Before); err != nil {
		return landing, err
	}
	defer func() {
		// It was clean at the start, so the force discards only what the checks changed.
		if _, checkoutErr := w.tree.git(context.WithoutCancel(ctx), "checkout", "--quiet", "--force", w.Branch, "--"); checkoutErr != nil {
			err = checkoutErr
		}
	}()

	tip, err := w.tree.git(ctx, "rev-parse", "--verify", headsPrefix+w.Branch)
	if err != nil {
		return landing, err
	}
	if landing.After, err = w.merge(ctx, tip, message); err != nil {
		return landing, err
	}
	if err := accept(); err != nil {
		return landing, err
	}
	edited, err := w.whole().git(ctx, "diff", "--name-only", landing.After, "--")
	if err != nil {
		return landing, err
	}
	if edited != "" {
		return landing, domain.Errorf(domain.ProofRequired, "the checks edited %.500s, so they did not pass on what would land", edited).
			Next("run `sinaris task verify %s`, commit what it changes, and land again", w.Task)
	}
	if err := w.fastForwardTarget(ctx, landing); err != nil {
		return landing, err
	}
	_, err = w.tree.git(ctx, "update-ref", headsPrefix+w.Branch, landing.After, tip)
	return landing, err
}

func (w Worktree) checkCommitted(ctx context.Context) error {
	s, err := w.whole().status(ctx)
	switch {
	case err != nil:
		return err
	case len(s.dirty) > 0:
		return domain.Errorf(domain.InvalidTransition, "%s has work that is not committed, such as %s", w.Path, s.dirty[0].path).
			Next("commit it there, or move it out")
	case s.Branch == "":
		return domain.Errorf(domain.InvalidTransition, "%s is on no branch, as after a landing that was killed", w.Path).
			Next("run `git checkout %s` there", w.Branch)
	case s.Branch != w.Branch:
		return domain.Errorf(domain.InvalidTransition, "%s is on %s, and only %s is landed", w.Path, s.Branch, w.Branch).
			Next("run `git checkout %s && git merge %s` there", w.Branch, s.Branch)
	}
	return nil
}

func (w Worktree) merge(ctx context.Context, tip, message string) (string, error) {
	_, err := w.tree.git(ctx, "merge", "--ff", "--no-edit", "--message", message, tip)
	if err == nil {
		return w.tree.git(ctx, "rev-parse", "HEAD")
	}
	ctx = context.WithoutCancel(ctx)
	conflicts, _ := w.tree.git(ctx, "diff", "--name-only", "--diff-filter=U", "-z") // With none, git's own complaint stands.
	_, _ = w.tree.git(ctx, "merge", "--abort")                                      // It may not have begun.
	if conflicts == "" {
		return "", err
	}
	files := records(conflicts)
	return "", domain.Errorf(domain.RevisionConflict, "%s conflicts with %s in %.1000s, and neither has changed", w.Branch, w.Target, strings.Join(files, ", ")).
		Next("run `git merge %s` in %s, resolve and commit, and land again", w.Target, w.Path).With(domain.Details{Files: files})
}

// fastForwardTarget fails if the target has moved, or if that would overwrite changes where it is checked out.
func (w Worktree) fastForwardTarget(ctx context.Context, landing Landing) error {
	trees, err := w.tree.checkedOuts(ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(trees, func(tree checkedOut) bool { return tree.branch == w.Target }); i >= 0 {
		_, err = w.tree.at(trees[i].top, "").git(ctx, "merge", "--quiet", "--ff-only", "--no-autostash", landing.After)
	} else {
		// Unlike update-ref, this also refuses a branch that is being rebased.
		_, err = w.tree.git(ctx, "fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", ".", "HEAD:"+headsPrefix+w.Target)
	}
	return err
}
