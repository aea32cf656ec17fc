package pipeline

import (
	"context"
	"os"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Fetch returns a run as the Hub has it.
func Fetch(ctx context.Context, hub ops.Caller, id string) (record.Run, error) {
	result, err := ops.PipelineShow.Call(ctx, hub, id)
	return result.Run, err
}

// localRun is a run that was started in this checkout.
type localRun struct {
	record.Run
	folder Folder
	setup  Setup
}

func localRunOf(ctx context.Context, env work.Env, run record.Run) (localRun, error) {
	workspace, err := env.Hub.WorkspaceID(ctx)
	if err != nil {
		return localRun{}, err
	}
	folder := FolderOf(env.Home.Data, workspace, run.ID)
	setup, err := folder.Setup(run)
	if err != nil {
		return localRun{}, err
	}
	// A checkout that has been moved is still the same one.
	here, _ := os.Stat(env.Checkout.Root)
	if there, err := os.Stat(setup.Root); err == nil && !os.SameFile(here, there) {
		return localRun{}, domain.Errorf(domain.InvalidTransition, "%s was started in %s", run.ID, setup.Root).Next("run this there")
	}
	return localRun{Run: run, folder: folder, setup: setup}, nil
}

// localPatch is a run with its patch, which only the machine that made it has.
type localPatch struct {
	localRun
	patch patch.Patch
}

func patchOf(ctx context.Context, env work.Env, run record.Run) (localPatch, error) {
	local, err := localRunOf(ctx, env, run)
	if err != nil {
		return localPatch{}, err
	}
	kept, err := local.folder.Patch(run.Steps)
	if err != nil || kept.Digest() != run.Patch.Digest {
		return localPatch{}, domain.Errorf(domain.RevisionConflict, "the patch in %s is gone, or is not the one that %s proposed", local.folder, run.ID).
			Next("start another run")
	}
	return localPatch{localRun: local, patch: kept}, nil
}

// WholeDiff returns a run's diff with nothing taken out as a secret, if this checkout has its patch, and otherwise the Hub's.
func WholeDiff(ctx context.Context, env work.Env, run record.Run) string {
	if run.Patch == nil {
		return run.Diff
	}
	local, err := patchOf(ctx, env, run)
	if err != nil {
		return run.Diff
	}
	return local.patch.Diff()
}
