package pipeline

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

// ApplyOptions say what follows once a patch is in the checkout.
type ApplyOptions struct {
	Ship ShipOptions
	// LeaveTaskOpen gives the run's task back, and does not complete it.
	LeaveTaskOpen bool
	Checks        work.CheckOptions
}

// ApplyResult is an applied run, and all that followed.
type ApplyResult struct {
	record.Result
	// Checkpoint is a git ref.
	Checkpoint  string        `json:"checkpoint"`
	Task        *task.Task    `json:"task,omitempty"`
	Proofs      []proof.Proof `json:"proofs,omitempty"`
	Branch      string        `json:"branch,omitempty"`
	Commit      string        `json:"commit,omitempty"`
	PullRequest string        `json:"pull_request,omitempty"`
	// Finished is the whole answer to the completion of Task.
	Finished lifecycle.FinishResult `json:"-"`
}

// Apply puts a run's patch into the checkout, all or nothing. Then it verifies the run's task, commits, completes the task and opens a pull request,
// as far as each is wanted. It refuses what it can before it touches a file. A later failure is a [work.Failed], and the same call carries on from it.
func Apply(ctx context.Context, env work.Env, id string, options ApplyOptions) (ApplyResult, error) {
	checkout, err := lockCheckout(ctx, env)
	if err != nil {
		return ApplyResult{}, err
	}
	defer checkout.Close()
	run, err := Fetch(ctx, env.Hub, id)
	if err != nil {
		return ApplyResult{}, err
	}

	a := &application{env: env, checkout: checkout, options: options}
	a.result.Run, a.result.Checkpoint = run, "refs/sinaris/checkpoints/"+run.ID.String()
	if err := a.prepare(ctx); err != nil {
		return ApplyResult{}, err
	}
	if !a.isApplied {
		if err := a.writePatch(ctx); err != nil {
			return ApplyResult{}, err
		}
	}
	if err := a.followUp(ctx); err != nil {
		refusal := domain.Errorf(domain.CodeOf(err), "the patch is applied, but %s", err).
			Next("mend that and run the same command again, or take it out with `sinaris pipeline rollback %s`", run.ID)
		return a.result, work.Fail(refusal, a.result)
	}
	return a.result, nil
}

// application is one call of [Apply].
type application struct {
	env      work.Env
	checkout lockedCheckout
	options  ApplyOptions
	result   ApplyResult

	// These are set by prepare.
	local localPatch
	ship  shipping
	// hasTask says that the run's task is still to be completed, and isApplied that an earlier call wrote the patch.
	hasTask, isApplied bool
}

func (a *application) prepare(ctx context.Context) (err error) {
	run := a.result.Run
	var list verification.Checklist
	if run.Task != nil && !a.options.LeaveTaskOpen {
		if list, err = ops.TaskChecks.Call(ctx, a.env.Hub, taskOf(run)); err != nil {
			return err
		}
		a.hasTask = list.Task.Status != task.Done && list.Task.Status != task.InReview
	}
	// One that is applied already may have been cut off before its task was completed, or its commit made.
	a.isApplied = run.Status == record.Applied && (a.hasTask || a.options.Ship.isWanted())
	if !a.isApplied {
		if err := run.MayApply(); err != nil {
			return err
		}
	}
	if a.local, err = patchOf(ctx, a.env, run); err != nil {
		return err
	}
	if !a.isApplied {
		if err := a.checkout.MayApply(a.local.patch); err != nil {
			return err
		}
	}
	if a.ship, err = planShipping(ctx, a.checkout, a.local, a.options.Ship, a.isApplied); err != nil {
		return err
	}
	if a.hasTask {
		return a.reclaim(ctx, list)
	}
	return nil
}

// reclaim claims the task again, since its lease may have lapsed while the patch waited.
func (a *application) reclaim(ctx context.Context, list verification.Checklist) error {
	run := a.local.Run
	if err := work.RequireTrusted(ctx, a.env, list.Checks.Unwaived(), a.options.Checks, "pipeline apply "+run.ID.String()); err != nil {
		return err
	}
	err := claimFor(ctx, a.env, run.Session, taskOf(run))
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal && refusal.Code != domain.HubUnreachable {
		return domain.Errorf(refusal.Code, "nothing was changed: %s", err).Next("%s; or apply the patch alone, with --no-complete", refusal.Hint)
	}
	return err
}

func (a *application) writePatch(ctx context.Context) (err error) {
	local, here := a.local, a.checkout.repo
	if local.setup.Uncommitted, err = here.Uncommitted(ctx, local.patch.Paths()); err != nil {
		return err
	}
	if err := local.folder.SaveSetup(local.setup); err != nil {
		return err
	}
	if err := here.Checkpoint(ctx, a.result.Checkpoint, local.patch.Paths()); err != nil {
		return err
	}
	act := patch.Act{Workspace: a.checkout.workspace, Run: local.ID, Outcome: record.Applied}
	return a.checkout.Apply(ctx, act, local.patch, func() (err error) {
		a.result.Result, err = ops.PipelineApply.Call(ctx, a.env.Hub, local.ID.String(), record.AppliedRequest{Digest: local.patch.Digest()})
		return err
	})
}

// followUp commits nothing that fails its checks, and completes the task after the commit, which it then records.
func (a *application) followUp(ctx context.Context) (err error) {
	run, result := a.result.Run, &a.result
	asRun := a.env.As(run.Session)
	if a.options.LeaveTaskOpen {
		giveBack(ctx, asRun.Hub, taskOf(run), "The patch of "+run.ID.String()+" is applied, and the task is left open.")
	}
	if a.hasTask {
		proved, err := work.Verify(ctx, asRun, taskOf(run), a.options.Checks)
		result.Proofs = proved.Proofs
		if err != nil {
			return err
		}
	}
	if result.Branch, err = a.ship.switchBranch(ctx); err != nil {
		return err
	}
	if result.Commit, err = a.ship.commit(ctx, a.local); err != nil {
		return err
	}
	if a.hasTask {
		request := work.CompleteRequest{FinishRequest: lifecycle.FinishRequest{Message: completionOf(run, len(result.Proofs))}}
		if result.Finished, err = work.Complete(ctx, asRun, taskOf(run), request); err != nil {
			return err
		}
		result.Task = &result.Finished.Task
	}
	result.PullRequest, err = a.ship.openPullRequest(ctx, run)
	return err
}

func completionOf(run record.Run, proofs int) string {
	return fmt.Sprintf("Applied the patch of %s.\nCriteria: %s run on the checkout.\nRisk: %s.", run.ID, domain.Counted(proofs, "check"), riskText(*run.Risk))
}

func riskText(risk record.Risk) string {
	reasons := domain.Map(risk.Reasons, func(reason record.RiskReason) string { return "; " + reason.Message })
	return fmt.Sprintf("%s, %d of 100%s", risk.Level(), risk.Score, strings.Join(reasons, ""))
}
