package runner

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
)

// openWorktree has a new session claim its task with a worktree, exactly as it could itself, and returns where that is.
func (h hostRun) openWorktree(ctx context.Context, root string) (string, error) {
	i := slices.IndexFunc(h.Events, func(event dispatch.AgentEvent) bool { return event.Facts.Launched && event.Task != nil })
	if i < 0 {
		return "", endf(activation.Refused, "it was to be launched, and no task is named")
	}
	claim, err := process.Self("task", "claim", h.Events[i].Task.ID.String(), "--worktree", "--format", "json")
	if err != nil {
		return "", err
	}
	claim.Dir, claim.Env = root, slices.Concat(h.env, []string{"PWD=" + root})
	printed, exit := process.Output(ctx, claim)
	var answer struct {
		Data  struct{ Worktree struct{ Path string } }
		Error *domain.Error
	}
	switch err := json.Unmarshal(printed, &answer); {
	case err != nil && exit != nil:
		return "", exit
	case err != nil:
		return "", err
	case answer.Error != nil && answer.Error.Code == domain.HubUnreachable:
		return "", answer.Error
	case answer.Error != nil:
		return "", endf(activation.Refused, "%s; %s", answer.Error.Message, answer.Error.Hint)
	case answer.Data.Worktree.Path == "":
		return "", endf(activation.Refused, "its task got no worktree")
	}
	return answer.Data.Worktree.Path, nil
}
