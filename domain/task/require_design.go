package task

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// HowToDesign is the hint for a task that needs a design.
const HowToDesign = "add it to a design and run `sinaris phase save FILE`; `sinaris phase new` starts one"

// AllowUnplanned refuses new tasks that have no phase, if the workspace requires a design.
// The caller holds the graph lock or the task counter, so the setting cannot change before it commits.
func AllowUnplanned(ctx context.Context, tx *store.Tx) error {
	isRequired, err := tx.WorkspaceRequiresDesign(ctx, tx.Actor.Workspace.ID)
	if isRequired {
		return domain.Errorf(domain.GateFailed, "this workspace sets require_design, so a task must come from a phase's design").Next(HowToDesign)
	}
	return err
}

// ChangeDesignRule runs change, which may turn require_design on or off, and then brings the readiness
// of every task that has no phase into line with it.
func ChangeDesignRule(ctx context.Context, tx *store.Tx, change func() error) error {
	workspace := tx.Actor.Workspace.ID
	if err := tx.LockGraph(ctx, workspace); err != nil {
		return err
	}
	if _, err := LockNumbers(ctx, tx); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	unplanned, err := tx.TaskLockWithoutPhase(ctx, workspace)
	if err != nil {
		return err
	}
	_, err = RefreshReadiness(ctx, tx, unplanned)
	return err
}
