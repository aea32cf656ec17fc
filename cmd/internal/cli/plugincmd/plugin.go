// Package plugincmd is the commands that install, list and remove plugins.
package plugincmd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

type pluginResult struct {
	Plugin plugin.Plugin `json:"plugin"`
}

// Plugin returns `sinaris plugin`.
func Plugin(a *app.App) *cobra.Command {
	return app.Group("plugin", "Add specialists, pipelines and MCP tools on this machine", "sinaris plugin install ./my-plugin\nsinaris plugin list",
		pluginInstall(a), pluginList(a), pluginRemove(a), pluginSchema(a))
}

func pluginInstall(a *app.App) *cobra.Command {
	cmd := app.Command("install SOURCE", `Copy a plugin from a folder or a git URL, in place of any earlier version

Its servers run as you. One from a repository, cloned or not, needs your consent. Only a person may install.`,
		"sinaris plugin install docs/plugins/docker\nsinaris plugin install https://example.com/tools.git --path lint --yes")
	path := cmd.Flags().String("path", "", "the plugin's `FOLDER` inside SOURCE")
	consents := cmd.Flags().Bool("yes", false, "consent to what it runs")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (pluginResult, error) {
		if a.Hub.IsAgent {
			return pluginResult{}, domain.Errorf(domain.Forbidden, "only a person may install a plugin").Next("ask your user to run this in their own terminal")
		}
		source := plugin.Source{Address: args[0], Path: *path}
		installed, err := plugin.FolderIn(a.Home.Data).Install(ctx, source, func(m plugin.Manifest) error {
			if *consents || !source.IsFromRepository() || a.Confirm("Install "+m.Name+"? Its servers run as you, with no sandbox.", additionsOf(m)...) {
				return nil
			}
			additions := strings.Join(additionsOf(m), "\n")
			return domain.Errorf(domain.ApprovalRequired, "nothing was installed: %s comes from a repository, and would add\n%s", m.Name, additions).
				Next("if you trust it, run this again with --yes")
		})
		return pluginResult{installed}, err
	}, func(p *terminal.Printer, result pluginResult) {
		p.Line("Installed %s %s", p.In(terminal.Strong, result.Plugin.Name), result.Plugin.Version)
		p.Block("  ", strings.Join(additionsOf(result.Plugin.Manifest), "\n"))
	})
}

func additionsOf(m plugin.Manifest) []string {
	lines := m.Files()
	for _, name := range m.Servers.Names() {
		users := cmp.Or(strings.Join(m.Servers[name].Specialists, ", "), "no specialist")
		lines = append(lines, domain.OneLine(fmt.Sprintf("the MCP server %s, for %s: %s", name, users, m.Servers[name])))
	}
	return lines
}

func pluginList(a *app.App) *cobra.Command {
	cmd := app.Command("list", "List the plugins that are installed", "sinaris plugin list")
	return app.Runs(a, cmd, func(context.Context, []string) (domain.List[plugin.Plugin], error) {
		return domain.List[plugin.Plugin]{Items: plugin.FolderIn(a.Home.Data).List()}, nil
	}, render.List("There are none. Add one with `sinaris plugin install SOURCE`.", []string{"PLUGIN", "VERSION", "WHAT FOR"},
		func(p *terminal.Printer, each plugin.Plugin) terminal.Row {
			return terminal.Row{p.In(terminal.Strong, each.Name), each.Version, render.OrProblem(p, each.Description, each.Problem)}
		}))
}

func pluginRemove(a *app.App) *cobra.Command {
	cmd := app.Command("remove NAME", "Remove a plugin. What it was copied from stays", "sinaris plugin remove docker")
	return app.Runs(a, cmd, func(_ context.Context, args []string) (pluginResult, error) {
		removed, err := plugin.FolderIn(a.Home.Data).Remove(args[0])
		return pluginResult{removed}, err
	}, func(p *terminal.Printer, result pluginResult) {
		p.Line("Removed %s", p.In(terminal.Strong, result.Plugin.Name))
	})
}

func pluginSchema(a *app.App) *cobra.Command {
	cmd := app.Command("schema", "Print the JSON Schema that a plugin's manifest is checked against", "sinaris plugin schema")
	return app.Runs(a, cmd, func(context.Context, []string) (*jsonschema.Schema, error) { return plugin.Schema() },
		func(p *terminal.Printer, schema *jsonschema.Schema) {
			if text, err := json.MarshalIndent(schema, "", "  "); err == nil {
				p.Block("", string(text))
			}
		})
}
