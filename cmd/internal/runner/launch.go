package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// openWorktree has a new session claim its task with a worktree, exactly as it could itself, and returns where that is.
func (h hostRun) openWorktree(ctx context.Context, root string) (string, error) {
	i := slices.IndexFunc(h.Events, func(event dispatch.AgentEvent) bool { return event.Facts.Launched && event.Task != nil })
	if i < 0 {
		return "", endf(activation.Refused, "it was to be launched, and no task is named")
	}
	env := h.work
	env.Checkout = checkout.Find(root)
	claimed, err := work.ClaimWithWorktree(ctx, env, lifecycle.ClaimRequest{Task: h.Events[i].Task.ID.String()})
	if err != nil && claimed.AlreadyHeld {
		// No host has started, so nothing is working on it. If this fails, the lease lapses.
		release := lifecycle.ReleaseRequest{Message: "It could not be given a worktree."}
		_, _ = ops.TaskRelease.Call(context.WithoutCancel(ctx), env.Hub, claimed.Task.ID.String(), release)
	}
	refusal, isRefusal := errors.AsType[*domain.Error](err)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case isRefusal && refusal.Code != domain.HubUnreachable:
		return "", endf(activation.Refused, "%s; %s", refusal.Message, refusal.Hint)
	case err != nil:
		return "", err
	case claimed.Worktree == nil:
		return "", endf(activation.Refused, "its task got no worktree")
	}
	return claimed.Worktree.Path, nil
}

// workEnv acts as a session that is being woken. Git's hooks get that session's variables, and none of the runner's or its Hub's.
func (w *worker) workEnv(session uuid.UUID, variables []string) work.Env {
	hub := client.Connection{Dial: w.Dial, Workspace: w.workspace.String()}
	return work.Env{Hub: hub.As(session), Home: w.Home, GitEnv: variables, Frontend: work.Unattended{Log: w.Log}}
}
