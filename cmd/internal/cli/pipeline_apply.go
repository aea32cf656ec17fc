package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
)

type applyOptions struct {
	shipment
	keepsTask bool
	checks    *checkRunner
}

type applyResult struct {
	record.Result
	// Checkpoint is a git ref.
	Checkpoint  string        `json:"checkpoint"`
	Task        *task.Task    `json:"task,omitempty"`
	Proofs      []proof.Proof `json:"proofs,omitempty"`
	Branch      string        `json:"branch,omitempty"`
	Commit      string        `json:"commit,omitempty"`
	PullRequest string        `json:"pull_request,omitempty"`
	finished    lifecycle.FinishResult
}

func (a *app) pipelineApply() *cobra.Command {
	cmd := command("apply RUN", `Put a run's patch into the checkout, all or nothing

It refuses a patch that awaits approval, and files that have changed since it was written.
If the run has a task, that is then verified and completed. After a kill, run it again.`,
		"sinaris pipeline apply RUN-1\nsinaris pipeline apply RUN-1 --branch json-output --commit\nsinaris pipeline apply RUN-1 --pr")
	options := applyOptions{checks: a.checkRunner(cmd)}
	options.flags(cmd)
	cmd.Flags().BoolVar(&options.keepsTask, "no-complete", false, "give the run's task back, and do not complete it")
	return runs(a, cmd, func(ctx context.Context, args []string) (applyResult, error) { return a.apply(ctx, args[0], options) }, showApplied)
}

func (a *app) apply(ctx context.Context, id string, options applyOptions) (result applyResult, err error) {
	checkout, err := a.beginPatching(ctx)
	if err != nil {
		return result, err
	}
	defer checkout.Close()
	if result.Run, err = a.fetchRun(ctx, id); err != nil {
		return result, err
	}
	hasTask, err := a.hasTaskLeft(ctx, result.Run, options)
	// One that is applied already may have been cut off before its task was completed, or its commit made.
	isApplied := result.Run.Status == record.Applied && (hasTask || options.isWanted())
	if err == nil && !isApplied {
		err = result.Run.MayApply()
	}
	if err != nil {
		return result, err
	}
	local, err := a.patchOf(ctx, result.Run)
	if err == nil && !isApplied {
		err = checkout.MayApply(local.patch)
	}
	if err == nil {
		err = options.prepare(ctx, checkout, local, isApplied)
	}
	if err == nil && hasTask {
		err = a.readyTask(ctx, local, options)
	}
	if result.Checkpoint = "refs/sinaris/checkpoints/" + result.Run.ID.String(); err == nil && !isApplied {
		err = a.putIn(ctx, checkout, local, &result)
	}
	if err != nil {
		return result, err
	}
	return result, explainApplied(a.followUp(ctx, checkout.place, local, options, hasTask, &result), result)
}

func (a *app) hasTaskLeft(ctx context.Context, run record.Run, options applyOptions) (bool, error) {
	if run.Task == nil || options.keepsTask {
		return false, nil
	}
	list, _, err := a.checklist(ctx, taskPath(*run.Task))
	return list.Task.Status != task.Done && list.Task.Status != task.InReview, err
}

// readyTask claims the task again, since its lease may have lapsed while the patch waited.
func (a *app) readyTask(ctx context.Context, local localPatch, options applyOptions) error {
	list, _, err := a.checklist(ctx, taskPath(*local.Task))
	if err == nil {
		err = options.checks.mayRun(ctx, list.Checks.Unwaived(), "pipeline apply "+local.ID.String())
	}
	if err != nil {
		return err
	}
	err = a.claimFor(ctx, a.as(local.Session), taskOf(local.Run))
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal && refusal.Code != domain.HubUnreachable {
		return domain.Errorf(refusal.Code, "nothing was changed: %s", err).Next("%s; or apply the patch alone, with --no-complete", refusal.Hint)
	}
	return err
}

func (a *app) putIn(ctx context.Context, checkout patching, local localPatch, result *applyResult) (err error) {
	if local.setup.Uncommitted, err = checkout.place.Uncommitted(ctx, local.patch.Paths()); err != nil {
		return err
	}
	if err := cmp.Or(local.folder.SaveSetup(local.setup), checkout.place.Checkpoint(ctx, result.Checkpoint, local.patch.Paths())); err != nil {
		return err
	}
	act := patch.Act{Workspace: checkout.workspace, Run: local.ID, Outcome: record.Applied}
	return checkout.Apply(ctx, act, local.patch, func() (err error) {
		result.Result, err = call[record.Result](ctx, a, client.Post(runPath(local.ID)+"/applied", record.AppliedRequest{Digest: local.patch.Digest()}))
		return err
	})
}

// followUp commits nothing that fails its checks, and completes the task after the commit, which it then records.
func (a *app) followUp(ctx context.Context, place repo.Repo, local localPatch, options applyOptions, hasTask bool, result *applyResult) (err error) {
	session := a.as(local.Session)
	if options.keepsTask {
		session.giveBack(ctx, taskOf(local.Run), "The patch of "+local.ID.String()+" is applied, and the task is left open.")
	}
	var list verification.Checklist
	if hasTask {
		if list, _, err = session.checklist(ctx, taskPath(*local.Task)); err != nil {
			return err
		}
		proved, err := session.verify(ctx, options.checks, list)
		if result.Proofs = proved.Proofs; err != nil {
			return err
		}
	}
	if err := options.commit(ctx, place, local, result); err != nil {
		return err
	}
	if hasTask {
		request := lifecycle.FinishRequest{Message: completionOf(result.Run, len(result.Proofs))}
		if result.finished, err = session.complete(ctx, taskPath(*local.Task), list, request); err != nil {
			return err
		}
		result.Task = &result.finished.Task
	}
	return options.openPullRequest(ctx, place, result)
}

func completionOf(run record.Run, proofs int) string {
	return fmt.Sprintf("Applied the patch of %s.\nCriteria: %s run on the checkout.\nRisk: %s.", run.ID, domain.Counted(proofs, "check"), riskText(*run.Risk))
}

// explainApplied makes plain that a failure came after the patch went in.
func explainApplied(err error, result applyResult) error {
	if err == nil {
		return nil
	}
	refusal := domain.Errorf(domain.CodeOf(err), "the patch is applied, but %s", err).
		Next("mend that and run the same command again, or take it out with `sinaris pipeline rollback %s`", result.Run.ID)
	return partial{refusal, result, func(p *terminal.Printer) { showApplied(p, result) }}
}

// offerToApply is for a person who has just been shown the diff.
func (a *app) offerToApply(ctx context.Context, run record.Run, checkTime time.Duration) error {
	if run.Patch == nil || run.Patch.Secrets || !a.confirm("Approve this patch, and apply it?") {
		return nil
	}
	approved, err := call[record.Result](ctx, a, client.Post(runPath(run.ID)+"/approve", approval.VoteRequest{}))
	if err != nil || approved.Run.Status != record.Approved {
		return cmp.Or(err, answer(a, approved, showRunStatus))
	}
	result, err := a.apply(ctx, run.ID.String(), applyOptions{checks: &checkRunner{app: a, limit: checkTime}})
	if err != nil {
		return err
	}
	return answer(a, result, showApplied)
}
