package doctor

import (
	"context"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/agent"
)

const accessCheck = "access"

// checkAccess looks at whether hosts can work in the tasks' worktrees. It only warns, since a task need not have one.
func checkAccess(ctx context.Context, env work.Env, chosen []agent.Host) (checks []Check) {
	access, err := setup.AllowWorktrees(ctx, env, chosen, true)
	if err != nil {
		return []Check{outcome(accessCheck, "", err)}
	}
	if access.Folder == "" {
		return nil
	}
	named := map[agent.Host]bool{}
	for _, file := range access.Files {
		if named[file.Host] {
			continue
		}
		named[file.Host] = true
		check := Check{accessCheck, Warning, hosts.ProfileOf(file.Host).Name + " may not work in " + access.Folder, "run `sinaris init`"}
		if file.Action == install.Skipped {
			check.Fix = "mend " + file.Path + " (" + file.Reason + "), and run `sinaris init`"
		}
		checks = append(checks, check)
	}
	for _, step := range access.Steps {
		checks = append(checks, passed(accessCheck, hosts.ProfileOf(step.Host).Name+": "+step.Step))
	}
	if len(checks) == 0 {
		checks = append(checks, passed(accessCheck, "the hosts on this machine may work in "+access.Folder))
	}
	return append(checks, checkAssetsCommitted(ctx, env.Checkout.Root)...)
}

// checkAssetsCommitted warns if a new worktree would lack what init wrote.
func checkAssetsCommitted(ctx context.Context, root string) []Check {
	r, err := repo.Open(root)
	if err != nil {
		return []Check{outcome(accessCheck, "", err)}
	}
	uncommitted, err := r.Uncommitted(ctx, install.Paths(root, version.Public))
	if err != nil || len(uncommitted) == 0 {
		return nil // What keeps git from answering has a check of its own.
	}
	message := uncommitted[0] + " is not committed, so an agent that is launched in a worktree may lack its skills, hooks or MCP server"
	return []Check{{accessCheck, Warning, message, "commit what `sinaris init` wrote"}}
}
