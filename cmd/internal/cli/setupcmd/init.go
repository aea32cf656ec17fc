// Package setupcmd is the commands that set a checkout up, check it and take it apart.
package setupcmd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
)

// Init returns `sinaris init`.
func Init(a *app.App) *cobra.Command {
	var request setup.InitRequest
	cmd := app.Command("init", `Create or join this repository's workspace, and set its coding hosts up

It writes .sinaris/config.toml, and gives each host its skills, hooks and MCP entry. Commit them, and every clone has the same.
It proposes a setup_command and a test_command if the file has none, and trusts the file's on this machine.
It also lets your runner wake sessions here. Run it again after an upgrade: it renews what you have not edited.`,
		`sinaris init
sinaris init --name "Billing service" --host claude --host codex
sinaris init --workspace billing
sinaris init --setup-command "npm ci" --test-command "npm test"
sinaris init --dry-run`)
	cmd.Flags().StringVar(&request.Name, "name", "", "the new workspace's `NAME` (default: the repository's folder)")
	cmd.Flags().BoolVar(&request.New, "new", false, "create a workspace even if the repository names one")
	cmd.Flags().BoolVar(&request.Yes, "yes", false, "replace the repository's workspace without asking, from a subfolder too")
	app.OptionalText(cmd, &request.Commands.Setup, "setup-command", "the `COMMAND` that prepares a new worktree, or \"\" for none")
	app.OptionalText(cmd, &request.Commands.Test, "test-command", "the `COMMAND` that tests the project, or \"\" for none")
	assetFlags(cmd, &request.AssetOptions,
		"a `HOST` to set up (default: those set up before, or else those in use)", "overwrite skills and hooks that have been edited")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (setup.InitResult, error) {
		if request.DryRun {
			return setup.Init(ctx, a.SetupEnv(), request)
		}
		unlock, err := setup.Lock(a.Home)
		if err != nil {
			return setup.InitResult{}, err
		}
		defer unlock() //nolint:errcheck // The end of the process would let go too.
		if err := a.Prepare(cmd.Flags()); err != nil {
			return setup.InitResult{}, err
		}
		return setup.Init(ctx, a.SetupEnv(), request)
	}, showInit)
}

func showInit(p *terminal.Printer, result setup.InitResult) {
	switch {
	case result.DryRun:
		p.Line("A dry run in %s", result.Root)
	case result.Created:
		p.Line("Created the workspace %s", p.In(terminal.Strong, result.Workspace.Name))
	default:
		p.Line("Joined the workspace %s", p.In(terminal.Strong, result.Workspace.Name))
	}
	if result.Replaced != "" {
		render.Warnings(p, result.Root+" is no longer linked to the workspace "+result.Replaced+"; `sinaris init --workspace "+result.Replaced+"` goes back")
	}
	showChanges(p, result.AssetChanges, "init")
	render.Section(p, "Once, in each host", result.Steps, func(_ *terminal.Printer, step setup.HostStep) terminal.Row {
		return terminal.Row{hosts.ProfileOf(step.Host).Name, step.Step}
	})
	p.Line("")

	rows := []terminal.Row{{"  Hosts", cmp.Or(render.HostNames(result.Hosts), "none found: name yours with `sinaris init --host claude`")}}
	for _, each := range result.Commands {
		label, text := map[string]string{config.SetupKey: "  Set-up", config.TestKey: "  Tests"}[each.Key], each.Command
		if each.Proposed {
			text += "   (proposed; change it with --" + strings.ReplaceAll(each.Key, "_", "-") + ")"
		}
		rows = append(rows, terminal.Row{label, text})
	}
	for _, command := range result.Imports {
		rows = append(rows, terminal.Row{"  Import", "another tool has a backlog here: " + command})
	}
	if result.DryRun {
		p.Table(nil, rows)
		return
	}
	rows = append(rows, terminal.Row{"  Board", p.In(terminal.Ready, result.Board)})
	if slices.ContainsFunc(result.Files, install.Outcome.IsChange) {
		rows = append(rows, terminal.Row{"  Commit", ".sinaris, and the files above"})
	} else if result.Wrote != "" {
		rows = append(rows, terminal.Row{"  Commit", result.Wrote})
	}
	if result.RunnerSettings != "" {
		rows = append(rows, terminal.Row{"  Wakes", "a woken agent may edit files and run sinaris; change that in " + result.RunnerSettings})
	}
	next := "`sinaris guide new` to plan, or `sinaris task create --title ...` for a quick fix"
	if len(result.Hosts) > 0 {
		next = "in your host, /sx-guide to plan or /sx-apply to work; in Codex, $sx-guide or $sx-apply"
	}
	p.Table(nil, append(rows, terminal.Row{"  Next", next}))
}
