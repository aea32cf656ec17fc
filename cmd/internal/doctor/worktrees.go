package doctor

import (
	"context"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
)

// checkWorktrees has a line for each worktree that needs mending, or one for all if none does. A repository with no worktree has none.
func checkWorktrees(ctx context.Context, env work.Env) (checks []Check) {
	const name = "worktrees"
	if _, err := env.Repo(); err != nil || !env.IsOwnCheckout {
		return nil
	}
	worktrees, err := work.ListWorktrees(ctx, env)
	if err != nil {
		unknown := outcome(name, "", err)
		unknown.Status = Warning // The check of the Hub, the workspace or git has failed for it.
		return []Check{unknown}
	}
	for _, w := range worktrees {
		if w.Problem != "" {
			checks = append(checks, Check{name, Warning, string(w.Condition) + ": " + w.Problem, w.Fix})
		}
	}
	if len(checks) == 0 && len(worktrees) > 0 {
		return []Check{passed(name, domain.Counted(len(worktrees), "worktree")+", none in need of mending")}
	}
	return checks
}
