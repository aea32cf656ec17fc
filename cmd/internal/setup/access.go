package setup

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain/agent"
)

// Access is what has been done, on this machine alone, about hosts' leave to work in the tasks' worktrees.
type Access struct {
	// Folder holds the worktrees. It is empty outside a git repository.
	Folder string                  `json:"folder,omitempty"`
	Files  []install.AccessOutcome `json:"files,omitempty"`
	// Steps are for the hosts that have no setting for it.
	Steps []HostStep `json:"steps,omitempty"`
}

// AllowWorktrees lets those of a checkout's hosts that this machine has into its worktrees.
func AllowWorktrees(ctx context.Context, env work.Env, chosen []agent.Host, isDryRun bool) (Access, error) {
	here := slices.DeleteFunc(slices.Clone(chosen), func(host agent.Host) bool { return !hosts.IsOnMachine(host) })
	access, err := changeAccess(ctx, env, install.AccessRequest{Allow: here, Keep: chosen, DryRun: isDryRun})
	for _, host := range here {
		if step := hosts.StepInto(host, access.Folder); step != "" && access.Folder != "" {
			access.Steps = append(access.Steps, HostStep{Host: host, Step: step})
		}
	}
	return access, err
}

func changeAccess(ctx context.Context, env work.Env, request install.AccessRequest) (Access, error) {
	r, err := repo.Open(env.Checkout.Root)
	if err != nil || !repo.IsRepository(ctx, env.Checkout.Root) {
		return Access{}, nil //nolint:nilerr // With no repository there are no worktrees.
	}
	request.Repo, request.Folder = r, worktree.FolderOf(env.Home, r)
	files, err := install.ChangeAccess(ctx, request)
	return Access{Folder: request.Folder, Files: files}, err
}
