package work

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/handlers/ops"
)

// CreateTask creates a task. Its checks were typed on this machine, so they may run here.
func CreateTask(ctx context.Context, env Env, request task.CreateRequest) (task.Result, error) {
	result, err := ops.TaskCreate.Call(ctx, env.Hub, request)
	if err != nil {
		return result, err
	}
	TrustTyped(ctx, env, task.Commands(request.Criteria))
	return result, nil
}

// UpdateTask edits a task, and trusts the checks that the edit adds.
func UpdateTask(ctx context.Context, env Env, taskRef string, request task.UpdateRequest) (task.Result, error) {
	typed := task.Commands(slices.Concat(domain.ValueOr(request.Criteria, nil), request.Add.Criteria))
	if len(typed) > 0 {
		// A check that is only sent back as it was read was not typed here.
		before, err := ops.TaskChecks.Call(ctx, env.Hub, taskRef)
		if err != nil {
			return task.Result{}, err
		}
		typed = slices.DeleteFunc(typed, func(command string) bool { return before.Checks.Of(domain.Prose(command)).Command != "" })
	}
	result, err := ops.TaskUpdate.Call(ctx, env.Hub, taskRef, request)
	if err != nil {
		return result, err
	}
	TrustTyped(ctx, env, typed)
	return result, nil
}
