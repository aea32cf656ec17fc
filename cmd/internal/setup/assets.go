package setup

import (
	"context"
	"os"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/ops"
)

// AssetOptions say whose skills, hooks and MCP entries to change, and how.
type AssetOptions struct {
	Hosts []agent.Host
	// Force also changes those that have been edited.
	Force, DryRun bool
}

// AssetChanges is what has been done to them.
type AssetChanges struct {
	// Hosts are those that have assets afterwards.
	Hosts  []agent.Host      `json:"hosts"`
	Files  []install.Outcome `json:"files"`
	Access Access            `json:"worktree_access,omitzero"`
	DryRun bool              `json:"dry_run,omitempty"`
}

func changeAssets(root string, options AssetOptions, choose func(installed []agent.Host) []agent.Host) (AssetChanges, error) {
	plan, err := install.Prepare(install.Request{Root: root, Version: version.Public, Hosts: choose, Force: options.Force})
	if err == nil && !options.DryRun {
		err = plan.Apply()
	}
	return AssetChanges{Hosts: plan.Hosts, Files: plan.Outcomes, DryRun: options.DryRun}, err
}

// PreviewRenewal returns what [Init] would do to the assets that a checkout has.
func PreviewRenewal(root string) (AssetChanges, error) {
	return changeAssets(root, AssetOptions{DryRun: true}, func(installed []agent.Host) []agent.Host { return installed })
}

// Uninstall removes what some hosts alone need. With none named it removes all, and the user's runner stops waking sessions here.
func Uninstall(ctx context.Context, env work.Env, options AssetOptions) (AssetChanges, error) {
	isAll := len(options.Hosts) == 0
	changes, err := changeAssets(env.Checkout.Root, options, func(installed []agent.Host) []agent.Host {
		return slices.DeleteFunc(slices.Clone(installed), func(host agent.Host) bool { return isAll || slices.Contains(options.Hosts, host) })
	})
	if err != nil {
		return changes, err
	}
	changes.Access, err = changeAccess(ctx, env, install.AccessRequest{Keep: changes.Hosts, DryRun: options.DryRun})
	if err != nil || options.DryRun {
		return changes, err
	}
	ReportAssets(ctx, env)
	if isAll {
		return changes, runner.Withdraw(env.Home, env.Checkout.Root)
	}
	return changes, nil
}

// ReportAssets returns how the checkout's assets stand, and tells the Hub, if it can. No command fails for want of that.
func ReportAssets(ctx context.Context, env work.Env) workspace.Assets {
	root := env.Checkout.Root
	assets := install.Inspect(root, version.Public)
	// A task's worktree comes and goes.
	if env.IsOwnCheckout && !worktree.IsTree(root) {
		machine, _ := os.Hostname() // It is only a label.
		_, _ = ops.WorkspaceCheckout.Call(ctx, env.Hub, workspace.CheckoutReport{Machine: machine, Root: root, Assets: assets})
	}
	return assets
}

// ShowWorkspace gives the status of the assets that are here, and not of those that were reported last.
func ShowWorkspace(ctx context.Context, env work.Env) (workspace.Result, error) {
	here := ReportAssets(ctx, env)
	result, err := ops.WorkspaceShow.Call(ctx, env.Hub)
	if env.IsOwnCheckout {
		result.Workspace.Assets = here.Status
	}
	return result, err
}
