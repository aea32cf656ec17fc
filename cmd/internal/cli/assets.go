package cli

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
)

// assetOptions are the flags that init and uninstall share.
type assetOptions struct {
	hosts         []agent.Host
	force, dryRun bool
}

func (o *assetOptions) addTo(cmd *cobra.Command, aboutHost, aboutForce string) {
	names := texts(agent.Hosts())
	cmd.Flags().Var(&flagValue{kind: "stringArray", set: func(text string) error {
		for name := range strings.SplitSeq(strings.ToLower(text), ",") {
			if err := checkChoice(name, names); err != nil {
				return err
			}
			o.hosts = append(o.hosts, agent.Host(name))
		}
		return nil
	}}, "host", aboutHost+"; repeatable: "+strings.Join(names, ", "))
	offer(cmd, cmd.Flags().Lookup("host"), names)
	cmd.Flags().BoolVar(&o.force, "force", false, aboutForce)
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "say what would change, and change nothing")
}

// assetChanges is what init or uninstall has done to a checkout.
type assetChanges struct {
	// Hosts are those that have assets afterwards.
	Hosts  []agent.Host      `json:"hosts"`
	Files  []install.Outcome `json:"files"`
	DryRun bool              `json:"dry_run,omitempty"`
}

func (a *app) changeAssets(options assetOptions, choose func(installed []agent.Host) []agent.Host) (assetChanges, error) {
	plan, err := install.Prepare(install.Request{Root: a.checkout.Root, Version: version.Public, Hosts: choose, Force: options.force})
	if err == nil && !options.dryRun {
		err = plan.Apply()
	}
	return assetChanges{Hosts: plan.Hosts, Files: plan.Outcomes, DryRun: options.dryRun}, err
}

func (a *app) uninstallCommand() *cobra.Command {
	var options assetOptions
	cmd := command("uninstall", `Remove the skills, hooks and MCP entries that init put in this checkout

Your own text around them stays, and so do the workspace and its files in .sinaris.
With no --host, your runner stops waking sessions here.`,
		"sinaris uninstall --dry-run\nsinaris uninstall --host cursor")
	options.addTo(cmd, "remove only what this `HOST` alone needs", "also remove those that have been edited")
	return runs(a, cmd, func(ctx context.Context, _ []string) (assetChanges, error) {
		changes, err := a.changeAssets(options, func(installed []agent.Host) []agent.Host {
			return slices.DeleteFunc(slices.Clone(installed), func(host agent.Host) bool {
				return len(options.hosts) == 0 || slices.Contains(options.hosts, host)
			})
		})
		if err == nil && !options.dryRun {
			a.reportAssets(ctx)
			if len(options.hosts) == 0 {
				err = runner.Withdraw(a.home, a.checkout.Root)
			}
		}
		return changes, err
	}, func(p *terminal.Printer, changes assetChanges) {
		if showChanges(p, changes, "uninstall"); len(changes.Files) == 0 {
			p.Line("There is nothing to remove.")
		}
	})
}

// isInOwnCheckout is false where the workspace was named from outside it.
func (a *app) isInOwnCheckout() bool {
	return a.settings.CheckoutsWorkspace != "" && a.settings.CheckoutsWorkspace == a.settings.Workspace
}

// reportAssets returns how the checkout's assets stand, and tells the Hub, if it can. No command fails for want of that.
func (a *app) reportAssets(ctx context.Context) workspace.Assets {
	assets := install.Inspect(a.checkout.Root, version.Public)
	// A task's worktree comes and goes.
	if a.isInOwnCheckout() && !strings.Contains(a.checkout.Root, checkout.LocalOf("/").Path("worktrees")) {
		machine, _ := os.Hostname()
		report := workspace.CheckoutReport{Machine: machine, Root: a.checkout.Root, Assets: assets}
		_, _ = call[workspace.Result](ctx, a, client.Post("/checkouts", report))
	}
	return assets
}

func assetsText(p *terminal.Printer, status workspace.AssetStatus) terminal.Styled {
	if status == workspace.Current {
		return p.In(terminal.Faint, status)
	}
	return p.In(terminal.Working, fmt.Sprintf("%s: %s", status, status.Advice()))
}

func hostNames(chosen []agent.Host) string {
	return strings.Join(domain.Map(chosen, func(host agent.Host) string { return hosts.ProfileOf(host).Name }), ", ")
}

// showChanges gives a folder of skills one line, and any other file a line of its own.
func showChanges(p *terminal.Printer, changes assetChanges, commandName string) {
	var shown []install.Outcome
	for _, file := range changes.Files {
		if folder, _, isSkill := strings.Cut(file.Path, "/skills/"); isSkill && file.Reason == "" {
			file.Path = path.Join(folder, "skills") + "/{sinaris,sx}-*"
		}
		if !slices.Contains(shown, file) {
			shown = append(shown, file)
		}
	}
	title := "Files"
	if changes.DryRun {
		title = "Files, if this were not a dry run"
	}
	showSection(p, title, shown, func(p *terminal.Printer, file install.Outcome) terminal.Row {
		switch file.Action {
		case install.Kept:
			return terminal.Row{p.In(terminal.Working, file.Action), fmt.Sprintf("%s: %s; `sinaris %s --force` discards that", file.Path, file.Reason, commandName)}
		case install.Skipped:
			return terminal.Row{p.In(terminal.Bad, file.Action), fmt.Sprintf("%s: %s; mend it, and run this again", file.Path, file.Reason)}
		default:
			return terminal.Row{p.In(terminal.Faint, file.Action), strings.TrimSuffix(file.Path+": "+file.Reason, ": ")}
		}
	})
}
