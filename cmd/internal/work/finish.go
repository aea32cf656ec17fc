package work

import (
	"context"
	"errors"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

// CompleteRequest says how a task is completed.
type CompleteRequest struct {
	lifecycle.FinishRequest
	// Verify runs the task's checks first, under Checks.
	Verify bool
	Checks CheckOptions
}

// Complete marks a task as done, or puts it in review. It sends the fingerprint of the task's files and what has changed since the claim.
// A check that fails stops it with the [Failed] of [Verify], unless the request waives that check.
func Complete(ctx context.Context, env Env, taskRef string, request CompleteRequest) (lifecycle.FinishResult, error) {
	list, err := ops.TaskChecks.Call(ctx, env.Hub, taskRef)
	if err != nil {
		return lifecycle.FinishResult{}, err
	}
	if request.Verify && list.Task.Status == task.InProgress {
		_, err := verify(ctx, env, list, request.Checks)
		_, hasFailedChecks := errors.AsType[Failed[verification.ProofResult]](err)
		if isWaived := hasFailedChecks && request.Waive != ""; err != nil && !isWaived {
			return lifecycle.FinishResult{}, err
		}
	}
	return complete(ctx, env, list, request.FinishRequest)
}

func complete(ctx context.Context, env Env, list verification.Checklist, request lifecycle.FinishRequest) (lifecycle.FinishResult, error) {
	// Outside git the Hub still decides, since the request may waive the checks. So it does for a task that is not in progress.
	var noFingerprint error
	needsFingerprint := len(list.Checks.Unwaived()) > 0 && request.Fingerprint == ""
	if list.Task.Status == task.InProgress || needsFingerprint {
		tree, err := treeOf(ctx, env, list.Task)
		if _, isOutsideGit := errors.AsType[noGitError](err); err != nil && !isOutsideGit && list.Task.Status == task.InProgress {
			return lifecycle.FinishResult{}, err
		}
		noFingerprint = err
		if err == nil && needsFingerprint {
			request.Fingerprint, noFingerprint = tree.Fingerprint(ctx, list.Task.Paths)
		}
		if err == nil && list.Task.Status == task.InProgress {
			request.Change = tree.report(ctx, env, list)
		}
	}

	result, err := ops.TaskComplete.Call(ctx, env.Hub, list.Task.ID.String(), request)
	if cause, isKnown := errors.AsType[*domain.Error](noFingerprint); isKnown && domain.CodeOf(err) == domain.ProofRequired {
		return result, domain.Errorf(domain.ProofRequired, "%s cannot be proved: %s", list.Task.ID, cause.Message).Next("%s", cause.Hint)
	}
	if result.Task.Status == task.Done {
		forgetClaim(env, result.Task)
	}
	return result, err
}

// MarkFailed ends a task as failed, with what has changed since the claim.
func MarkFailed(ctx context.Context, env Env, taskRef string, request lifecycle.FinishRequest) (lifecycle.FinishResult, error) {
	list, err := ops.TaskChecks.Call(ctx, env.Hub, taskRef)
	if err != nil {
		return lifecycle.FinishResult{}, err
	}
	if request.Change == nil {
		request.Change = changeOf(ctx, env, list)
	}
	return ops.TaskFail.Call(ctx, env.Hub, list.Task.ID.String(), request)
}

// Release gives a task back, with what has changed since the claim. If nothing has, the next claim here starts afresh.
func Release(ctx context.Context, env Env, taskRef string, request lifecycle.ReleaseRequest) (task.Result, error) {
	list, err := ops.TaskChecks.Call(ctx, env.Hub, taskRef)
	if err != nil {
		return task.Result{}, err
	}
	// Another session's work may be anywhere.
	if !request.Force && request.Change == nil {
		request.Change = changeOf(ctx, env, list)
	}
	result, err := ops.TaskRelease.Call(ctx, env.Hub, list.Task.ID.String(), request)
	if err != nil {
		return result, err
	}
	if request.Change != nil && len(request.Change.Files) == 0 {
		forgetClaim(env, result.Task)
	}
	return result, nil
}

// Checkpoint saves where a task's work stands, with its branch and its changed files.
func Checkpoint(ctx context.Context, env Env, taskRef string, request task.CheckpointRequest) (task.Result, error) {
	list, err := ops.TaskChecks.Call(ctx, env.Hub, taskRef)
	if err != nil {
		return task.Result{}, err
	}
	if change := changeOf(ctx, env, list); change != nil {
		request.Work = change.Work
	}
	return ops.TaskCheckpoint.Call(ctx, env.Hub, list.Task.ID.String(), request)
}
