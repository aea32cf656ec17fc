package pipeline

import (
	"context"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/work"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/handlers/ops"
)

// RollBack takes a run's patch out of the checkout, all or nothing, and gives its task back. Other edits stay, in the patch's files too.
// The Hub withdraws the task's proof in the same step in which it records the rollback, so neither happens without the other.
func RollBack(ctx context.Context, env work.Env, id string) (record.Result, error) {
	result, err := revertPatch(ctx, env, id)
	if err != nil {
		return result, err
	}
	run := result.Run
	giveBack(ctx, env.Hub.As(run.Session), taskOf(run), "The patch of "+run.ID.String()+" was rolled back.")
	return result, nil
}

func revertPatch(ctx context.Context, env work.Env, id string) (record.Result, error) {
	checkout, err := lockCheckout(ctx, env)
	if err != nil {
		return record.Result{}, err
	}
	defer checkout.Close()
	run, err := Fetch(ctx, env.Hub, id)
	if err != nil {
		return record.Result{}, err
	}
	if checkout.undone.Run == run.ID && checkout.undone.Outcome == record.Applied {
		return record.Result{Run: run}, nil
	}
	if err := run.MayRollBack(); err != nil {
		return record.Result{}, err
	}
	local, err := patchOf(ctx, env, run)
	if err != nil {
		return record.Result{}, err
	}

	var result record.Result
	act := patch.Act{Workspace: checkout.workspace, Run: run.ID, Outcome: record.RolledBack}
	err = checkout.RollBack(ctx, act, local.patch, func() (err error) {
		result, err = ops.PipelineRollback.Call(ctx, env.Hub, run.ID.String())
		return err
	})
	return result, err
}
