package worktree

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// forward fast-forwards a branch, and its checkout if it has one. It fails if the branch has moved, or if that would overwrite anything there,
// ignored or not. After a failure the checkout is as it was. from is a tree that has the new commits of submodules, or "" for the user's own.
func (p *Pool) forward(ctx context.Context, branch string, landing Landing, from string) error {
	trees, err := p.checkedOuts(ctx)
	if err != nil {
		return err
	}
	if now, err := p.here.Resolve(ctx, repo.HeadsPrefix+branch); err != nil || now != landing.Before {
		return domain.Errorf(domain.RevisionConflict, "%s has moved while the checks ran, and nothing was landed", branch).Next("land again")
	}
	i := slices.IndexFunc(trees, func(t checkedOut) bool { return t.branch == branch && !t.isBare })
	if i < 0 {
		// Unlike update-ref, this also refuses a branch that is being rebased.
		return fetch(ctx, p.here, ".", landing.After+":"+repo.HeadsPrefix+branch)
	}
	checkout := p.here.At(trees[i].top, "")
	if !isRepository(checkout) {
		return domain.Errorf(domain.NotFound, "git has %s down as checked out in %s, which is gone", branch, checkout.Top()).
			Next("bring that folder back, or have git forget it with `git worktree prune`; then land again")
	}
	changes, err := changesBetween(ctx, checkout, landing.Before, landing.After)
	if err != nil {
		return err
	}
	u, err := prepareUndo(ctx, checkout, changes)
	if err != nil {
		return err
	}
	_, err = checkout.Git(ctx, "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", landing.After)
	// If another git has the index, ours has written nothing, and what has changed meanwhile is the other's doing.
	if err != nil && !strings.Contains(err.Error(), "index.lock': File exists") && checkout.Tip(ctx) == landing.Before {
		if undoErr := u.restore(ctx); undoErr != nil {
			return fmt.Errorf("%w; and %s could not be put back as it was, from %s: %w", err, checkout.Top(), u.folder, undoErr)
		}
	}
	u.discard()
	if err != nil {
		return err
	}
	p.followSubmodules(ctx, checkout, cmp.Or(from, sourceOf(trees, "")), changes)
	return nil
}
