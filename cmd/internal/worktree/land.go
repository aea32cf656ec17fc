package worktree

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// LandRequest says how a worktree's branch is landed.
type LandRequest struct {
	// Tip is the commit to land, as [Pool.Committed] gave it.
	Tip string
	// Title describes the work in a merge commit.
	Title string
	Setup Setup
	// Check judges the merge, in a tree that has been set up. It is nil if there is nothing to run.
	Check func(merged Tree) error
	// Confirm is the last word before the target moves.
	Confirm func() error
}

// Landing is where a landing has left the target.
type Landing struct {
	Before, After string
}

// Committed returns the commit that a worktree would land, and refuses one that has more work than that.
func (p *Pool) Committed(ctx context.Context, w Worktree) (tip string, err error) {
	if problem := cmp.Or(w.Problem(), p.TargetProblem(ctx, w)); problem != nil {
		return "", problem
	}
	if tip, err = w.tree.Resolve(ctx, repo.HeadsPrefix+w.Branch); err != nil {
		return "", err
	}
	s, err := surveyOf(ctx, w.tree.whole())
	if own := slices.Concat(s.uncommitted, s.hidden); err == nil && len(own) > 0 {
		err = domain.Errorf(domain.InvalidTransition, "%s has work that is not committed, such as %s", w.Path, own[0]).Next("commit it there, or move it out")
	}
	return tip, err
}

// Land merges a commit of a worktree's branch with its target, has the result judged, and only then fast-forwards the target.
// The merge is made on no branch and in a tree of our own, so a conflict, a refusal or a crash changes nothing.
func (p *Pool) Land(ctx context.Context, w Worktree, request LandRequest) (landing Landing, err error) {
	l := lander{pool: p, worktree: w, request: request}
	if l.Before, err = p.here.Resolve(ctx, repo.HeadsPrefix+w.Target); err != nil {
		return landing, err
	}
	if l.fork, err = p.here.Git(ctx, "merge-base", l.Before, request.Tip); err != nil {
		return landing, domain.Errorf(domain.RevisionConflict, "%s and %s share no history", w.Branch, w.Target).
			Next("choose another target with `sinaris task land %s --into BRANCH`", w.Task)
	}
	own, err := changesBetween(ctx, p.here, l.fork, request.Tip)
	if err != nil {
		return landing, err
	}
	if err := w.requirePushed(ctx, own); err != nil {
		return landing, err
	}
	switch l.fork {
	case l.Before:
		l.After = request.Tip
	case request.Tip:
		l.After = l.Before
	}
	if l.After == "" || request.Check != nil || slices.ContainsFunc(own, func(c change) bool { return c.newMode == submoduleMode }) {
		giveBack, err := l.borrowTree(ctx)
		if err != nil {
			return landing, err
		}
		defer giveBack()
		if err := l.judge(ctx); err != nil {
			return landing, err
		}
	}
	return l.Landing, l.finish(ctx)
}

// lander is one call of [Pool.Land].
type lander struct {
	// Landing has no After until the merge is made, if it takes one.
	Landing
	pool     *Pool
	worktree Worktree
	request  LandRequest
	fork     string
	// tree is ours, if the landing needs one.
	tree Tree
}

func (l *lander) borrowTree(ctx context.Context) (giveBack func(), err error) {
	p := l.pool
	unlock, err := p.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s, err := p.takeTree(ctx, head{commit: cmp.Or(l.After, l.Before)}, forLanding, func(slot) error { return nil })
	if err != nil {
		return nil, err
	}
	unlockSlot, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	l.tree = l.worktree.tree
	l.tree.Repo, l.tree.slot = p.here.At(s.top(), p.here.Prefix()), s
	l.tree.others = append(slices.Clone(l.tree.others), l.worktree.tree.Top())
	return func() {
		defer unlockSlot()
		if err := p.takeBack(context.WithoutCancel(ctx), l.tree); err != nil {
			p.warn("the tree that the landing was checked in is not kept for the next: " + err.Error())
		}
	}, nil
}

// takeBack shelves a landing's tree. All that is in it came from git, set-up or the checks.
func (p *Pool) takeBack(ctx context.Context, t Tree) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s, err := surveyOf(ctx, t.whole())
	if err != nil {
		return err
	}
	l, err := leftoversOf(t, s)
	if err != nil {
		return err
	}
	// Tidying fails, and the tree is then no spare, if this takes a tracked file away.
	l.built = slices.Concat(l.built, s.uncommitted, s.repositories)
	// Nothing would notice a file that this takes from a submodule.
	hasDirtySubmodule := len(s.uncommitted)+len(s.repositories) > 0 && exists(filepath.Join(t.Top(), ".gitmodules"))
	return p.shelve(ctx, t, l, !s.isSparse && len(s.hidden) == 0 && !hasDirtySubmodule)
}

func (l *lander) judge(ctx context.Context) error {
	if l.After == "" {
		if err := l.merge(ctx); err != nil {
			return err
		}
	}
	if l.request.Check == nil {
		return l.pool.fillSubmodules(ctx, l.tree.whole(), l.tree.source, true)
	}
	if err := l.setUp(ctx); err != nil {
		return err
	}
	if err := l.request.Check(l.tree); err != nil {
		return err
	}
	edited, err := l.tree.whole().Git(ctx, "diff", "--name-only", "-z", "--ignore-submodules=untracked", l.After, "--")
	if err == nil && edited != "" {
		err = domain.Errorf(domain.ProofRequired, "the checks edited %s, so they did not pass on what would land", Listed(repo.Records(edited))).
			Next("run `sinaris task verify %s`, commit what it changes, and land again", l.worktree.Task)
	}
	return err
}

// setUp undoes any edit that the set-up makes to a tracked file, such as a lock file, since the checks are to judge what lands.
func (l *lander) setUp(ctx context.Context) error {
	if err := l.pool.prepare(ctx, l.tree, l.request.Setup); err != nil || !l.tree.slot.made().IsSpoilt {
		return err
	}
	_, err := l.tree.Git(ctx, "reset", "--quiet", "--hard", "--no-recurse-submodules")
	return err
}

func (l *lander) merge(ctx context.Context) error {
	w := l.worktree
	usual := fmt.Sprintf("Merge branch '%s' into %s\n\n%s: %s", w.Branch, w.Target, w.Task, l.request.Title)
	err := l.mergeAs(ctx, usual)
	if err == nil || domain.CodeOf(err) == domain.RevisionConflict || ctx.Err() != nil {
		return err
	}
	// A hook has refused it. The hook may need what set-up installs, or want a message like the one that it has passed already.
	if err := l.setUp(ctx); err != nil {
		return err
	}
	if l.mergeAs(ctx, usual) == nil {
		return nil
	}
	passed, err := l.tree.Git(ctx, "log", "--max-count=1", "--no-merges", "--no-show-signature", "--format=%B", l.request.Tip, "--")
	if err != nil {
		return err
	}
	return l.mergeAs(ctx, passed)
}

func (l *lander) mergeAs(ctx context.Context, message string) (err error) {
	w, tree := l.worktree, l.tree.whole()
	if _, err = tree.Git(ctx, "merge", "--ff", "--no-edit", "--message", message, l.request.Tip); err == nil {
		l.After, err = tree.Resolve(ctx, "HEAD")
		return err
	}
	ctx = context.WithoutCancel(ctx)
	conflicts, _ := tree.Git(ctx, "diff", "--name-only", "--diff-filter=U", "-z") // With none, git's own complaint stands.
	_, _ = tree.Git(ctx, "merge", "--abort")                                      // It may not have begun.
	if conflicts == "" {
		return err
	}
	files := repo.Records(conflicts)
	return domain.Errorf(domain.RevisionConflict, "%s conflicts with %s in %.1000s, and neither has changed", w.Branch, w.Target, strings.Join(files, ", ")).
		Next("run `git merge %s` in %s, resolve and commit, and land again", w.Target, w.Path).With(domain.Details{Files: files})
}

func (l *lander) finish(ctx context.Context) error {
	p, w := l.pool, l.worktree
	if err := w.requireWhole(ctx, l.tree, l.fork, l.request.Tip); err != nil {
		return err
	}
	if err := l.request.Confirm(); err != nil || l.After == l.Before {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	// The record comes first: what it says holds whether or not the target then moves.
	if err := p.setBase(ctx, w, l.fork); err != nil {
		return err
	}
	return p.forward(ctx, w.Target, l.Landing, l.tree.Top())
}

func (p *Pool) setBase(ctx context.Context, w Worktree, commit string) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return p.set(ctx, w.Branch, baseSetting, commit)
}

// CatchUp fast-forwards a worktree that stays after its landing, so that it has the content that was proved. It overwrites nothing.
func (p *Pool) CatchUp(ctx context.Context, w Worktree, landing Landing) error {
	ctx = context.WithoutCancel(ctx)
	tip := w.tree.Tip(ctx)
	if tip == landing.After || !w.tree.IsOn(ctx, w.Branch) || !w.tree.IsAncestor(ctx, tip, landing.After) {
		return nil
	}
	if err := p.forward(ctx, w.Branch, Landing{Before: tip, After: landing.After}, ""); err != nil {
		return err
	}
	if landing.After == landing.Before {
		return nil
	}
	return p.setBase(ctx, w, landing.Before) // What the merge brought in is no part of the task's change.
}
