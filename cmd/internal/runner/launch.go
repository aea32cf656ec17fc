package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
)

// openWorktree has a new session claim its task with a worktree, exactly as it could itself, and returns where that is.
func (t turn) openWorktree(ctx context.Context, root string) (string, error) {
	i := slices.IndexFunc(t.Events, func(event dispatch.AgentEvent) bool { return event.Facts.Launched && event.Task != nil })
	if i < 0 {
		return "", endf(activation.Refused, "it was to be launched, and no task is named")
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	claim := exec.CommandContext(ctx, self, "task", "claim", t.Events[i].Task.ID.String(), "--worktree", "--format", "json")
	claim.Dir, claim.Env = root, slices.Concat(t.env, []string{"PWD=" + root})
	printed, exit := claim.Output()
	var answer struct {
		Data  struct{ Worktree struct{ Path string } }
		Error *domain.Error
	}
	switch err := json.Unmarshal(printed, &answer); {
	case err != nil:
		return "", cmp.Or(exit, err)
	case answer.Error != nil && answer.Error.Code == domain.HubUnreachable:
		return "", answer.Error
	case answer.Error != nil:
		return "", endf(activation.Refused, "%s; %s", answer.Error.Message, answer.Error.Hint)
	case answer.Data.Worktree.Path == "":
		return "", endf(activation.Refused, "its task got no worktree")
	}
	return answer.Data.Worktree.Path, nil
}
