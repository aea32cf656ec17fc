package pipeline

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// lockedCheckout is a checkout in which no other process applies or rolls back a patch.
type lockedCheckout struct {
	patch.Checkout
	repo      repo.Repo
	workspace string
	// undone is what a killed command had begun.
	undone patch.Act
}

// lockCheckout first settles whatever a killed command has left.
func lockCheckout(ctx context.Context, env work.Env) (lockedCheckout, error) {
	workspace, err := env.Hub.WorkspaceID(ctx)
	if err != nil {
		return lockedCheckout{}, err
	}
	here, err := env.Repo()
	if err != nil {
		return lockedCheckout{}, err
	}
	locked, err := patch.Lock(here)
	if err != nil {
		return lockedCheckout{}, err
	}
	undone, err := locked.Recover(ctx, func(act patch.Act) (isRecorded bool, err error) {
		run, err := Fetch(ctx, env.Hub.In(act.Workspace), act.Run.String())
		if domain.CodeOf(err) == domain.NotFound {
			return false, nil
		}
		return run.Status == act.Outcome, err
	})
	if err != nil {
		_ = locked.Close() // The first failure is the one to report.
		return lockedCheckout{}, err
	}
	if undone.Run != 0 {
		env.Warn(fmt.Sprintf("a command was cut off before %s was %s, and what it had written is undone", undone.Run, undone.Outcome.Words()))
	}
	return lockedCheckout{Checkout: locked, repo: here, workspace: workspace.String(), undone: undone}, nil
}

// CheckNotCutOff refuses a checkout in which a command was killed while it wrote a patch.
func CheckNotCutOff(env work.Env) error {
	here, err := env.Repo()
	if err != nil {
		return nil //nolint:nilerr // Outside git no patch is ever applied.
	}
	act, isCutOff := patch.Unfinished(here)
	if !isCutOff {
		return nil
	}
	command := map[record.Status]string{record.Applied: "apply", record.RolledBack: "rollback"}[act.Outcome]
	return domain.Errorf(domain.InvalidTransition, "the patch of %s may be half written", act.Run).Next("run `sinaris pipeline %s %s`", command, act.Run)
}
