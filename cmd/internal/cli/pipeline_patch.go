package cli

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// localPatch is a run with its patch, which only the machine that made it has.
type localPatch struct {
	localRun
	patch patch.Patch
}

func (a *app) patchOf(ctx context.Context, run record.Run) (p localPatch, err error) {
	if p.localRun, err = a.localRunOf(ctx, run); err != nil {
		return p, err
	}
	if p.patch, err = p.folder.Patch(run.Steps); err != nil || p.patch.Digest() != run.Patch.Digest {
		return p, domain.Errorf(domain.RevisionConflict, "the patch in %s is gone, or is not the one that %s proposed", p.folder, run.ID).Next("start another run")
	}
	return p, nil
}

// patching is one command's hold on the checkout.
type patching struct {
	patch.Checkout
	place     repo.Repo
	workspace string
	// undone is what a killed command had begun.
	undone patch.Act
}

// beginPatching first settles whatever a killed command has left.
func (a *app) beginPatching(ctx context.Context) (p patching, err error) {
	workspace, err := a.workspaceUUID(ctx)
	if err != nil {
		return p, err
	}
	if p.place, err = repo.Open(a.checkout.Root); err != nil {
		return p, err
	}
	if p.Checkout, err = patch.Lock(p.place); err != nil {
		return p, err
	}
	p.workspace = workspace.String()
	p.undone, err = p.Recover(ctx, func(act patch.Act) (bool, error) {
		there := *a
		there.settings.Workspace = act.Workspace
		run, err := there.fetchRun(ctx, act.Run.String())
		if domain.CodeOf(err) == domain.NotFound {
			return false, nil
		}
		return run.Status == act.Outcome, err
	})
	if err != nil {
		_ = p.Close() // The first failure is the one to report.
	} else if p.undone.Run != 0 {
		showWarnings(
			terminal.New(a.Err),
			fmt.Sprintf("a command was cut off before %s was %s, and what it had written is undone", p.undone.Run, p.undone.Outcome.Words()),
		)
	}
	return p, err
}
