package pipeline

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// taskOf returns the id of a run's task, or "".
func taskOf(run record.Run) string {
	if run.Task == nil {
		return ""
	}
	return run.Task.String()
}

// claimFor has a run's session claim a task, if there is one. If the caller holds it, the caller hands it over.
// After a failure the session does not hold it.
func claimFor(ctx context.Context, env work.Env, session uuid.UUID, id string) error {
	if id == "" {
		return nil
	}
	asRun, request := env.As(session), lifecycle.ClaimRequest{Task: id}
	claimed, err := work.Claim(ctx, asRun, request)
	if domain.CodeOf(err) == domain.AlreadyClaimed && giveBack(ctx, env.Hub, id, "Handed to a pipeline.") {
		claimed, err = work.Claim(ctx, asRun, request)
	}
	switch {
	case err != nil && claimed.AlreadyHeld:
		giveBack(ctx, asRun.Hub, id, "A pipeline could not open its worktree.")
	case err == nil && claimed.Worktree != nil && claimed.Worktree.Path != repo.Resolved(env.Checkout.Root):
		giveBack(ctx, asRun.Hub, id, "A pipeline was started outside its worktree.")
		return domain.Errorf(domain.InvalidTransition, "%s is being worked on in %s", id, claimed.Worktree.Path).Next("run this there")
	}
	return err
}

// giveBack releases a task, if there is one and the caller's session holds it. It does so even once ctx has ended.
func giveBack(ctx context.Context, hub ops.Caller, id, why string) (isReleased bool) {
	if id == "" {
		return false
	}
	_, err := ops.TaskRelease.Call(context.WithoutCancel(ctx), hub, id, lifecycle.ReleaseRequest{Message: why})
	return err == nil
}

// Reject keeps a run's patch from being applied, and gives its task back. If the run is someone else's, its lease lapses instead.
func Reject(ctx context.Context, env work.Env, id string, request approval.VoteRequest) (record.Result, error) {
	result, err := ops.PipelineReject.Call(ctx, env.Hub, id, request)
	if err != nil {
		return result, err
	}
	run := result.Run
	giveBack(ctx, env.Hub.As(run.Session), taskOf(run), "The patch of "+run.ID.String()+" was rejected: "+request.Message)
	return result, nil
}
