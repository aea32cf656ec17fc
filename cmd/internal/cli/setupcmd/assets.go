package setupcmd

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/agent"
)

// assetFlags adds the flags that init and uninstall share.
func assetFlags(cmd *cobra.Command, options *setup.AssetOptions, aboutHost, aboutForce string) {
	names := app.Texts(agent.Hosts())
	cmd.Flags().Var(&app.Flag{Kind: "stringArray", Parse: func(text string) error {
		for name := range strings.SplitSeq(strings.ToLower(text), ",") {
			if err := app.CheckChoice(name, names); err != nil {
				return err
			}
			options.Hosts = append(options.Hosts, agent.Host(name))
		}
		return nil
	}}, "host", aboutHost+"; repeatable: "+strings.Join(names, ", "))
	app.OfferChoices(cmd, cmd.Flags().Lookup("host"), names)
	cmd.Flags().BoolVar(&options.Force, "force", false, aboutForce)
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would change, and change nothing")
}

// Uninstall returns `sinaris uninstall`.
func Uninstall(a *app.App) *cobra.Command {
	var options setup.AssetOptions
	cmd := app.Command("uninstall", `Remove the skills, hooks and MCP entries that init put in this checkout

It takes back the hosts' access to its worktrees too.
Your own text around them stays, and so do the workspace and its files in .sinaris.
With no --host, your runner stops waking sessions here.`,
		"sinaris uninstall --dry-run\nsinaris uninstall --host cursor")
	assetFlags(cmd, &options, "remove only what this `HOST` alone needs", "also remove those that have been edited")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (setup.AssetChanges, error) {
		return setup.Uninstall(ctx, a.Env, options)
	}, func(p *terminal.Printer, changes setup.AssetChanges) {
		showChanges(p, changes, "uninstall")
		if len(changes.Files)+len(changes.Access.Files) == 0 {
			p.Line("There is nothing to remove.")
		}
	})
}

// showChanges gives a folder of skills one line, and any other file a line of its own.
func showChanges(p *terminal.Printer, changes setup.AssetChanges, commandName string) {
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
	render.Section(p, title, shown, func(p *terminal.Printer, file install.Outcome) terminal.Row {
		switch file.Action {
		case install.Kept:
			return terminal.Row{p.In(terminal.Working, file.Action), fmt.Sprintf("%s: %s; `sinaris %s --force` discards that", file.Path, file.Reason, commandName)}
		case install.Skipped:
			return terminal.Row{p.In(terminal.Bad, file.Action), fmt.Sprintf("%s: %s; mend it, and run this again", file.Path, file.Reason)}
		default:
			return terminal.Row{p.In(terminal.Faint, file.Action), strings.TrimSuffix(file.Path+": "+file.Reason, ": ")}
		}
	})
	showAccess(p, changes.Access)
}

func showAccess(p *terminal.Printer, access setup.Access) {
	var rows []terminal.Row
	for _, file := range access.Files {
		row := terminal.Row{hosts.ProfileOf(file.Host).Name, string(file.Action) + " " + file.Path}
		if file.Action == install.Skipped {
			row[1] = fmt.Sprintf("%s %s: %s; mend it, and run this again", p.In(terminal.Bad, file.Action), file.Path, file.Reason)
		}
		rows = append(rows, row)
	}
	for _, step := range access.Steps {
		rows = append(rows, terminal.Row{hosts.ProfileOf(step.Host).Name, step.Step})
	}
	title := "Access to the worktrees in " + access.Folder + " (not to be committed)"
	render.Section(p, title, rows, func(_ *terminal.Printer, row terminal.Row) terminal.Row { return row })
}
