package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

type pluginResult struct {
	Plugin plugin.Plugin `json:"plugin"`
}

func (a *app) pluginCommand() *cobra.Command {
	return group("plugin", "Add specialists, pipelines and MCP tools on this machine", "sinaris plugin install ./my-plugin\nsinaris plugin list",
		a.pluginInstall(), a.pluginList(), a.pluginRemove(), a.pluginSchema())
}

func (a *app) pluginInstall() *cobra.Command {
	cmd := command("install SOURCE", `Copy a plugin from a folder or a git URL, in place of any earlier version

Its servers run as you. One from a repository, cloned or not, needs your consent. Only a person may install.`,
		"sinaris plugin install docs/plugins/docker\nsinaris plugin install https://example.com/tools.git --path lint --yes")
	path := cmd.Flags().String("path", "", "the plugin's `FOLDER` inside SOURCE")
	consents := cmd.Flags().Bool("yes", false, "consent to what it runs")
	return runs(a, cmd, func(ctx context.Context, args []string) (pluginResult, error) {
		if a.isAgent() {
			return pluginResult{}, domain.Errorf(domain.Forbidden, "only a person may install a plugin").Next("ask your user to run this in their own terminal")
		}
		source := plugin.Source{Address: args[0], Path: *path}
		installed, err := plugin.ShelfIn(a.home.Data).Install(ctx, source, func(m plugin.Manifest) error {
			if *consents || !source.IsFromRepository() || a.confirm("Install "+m.Name+"? Its servers run as you, with no sandbox.", additionsOf(m)...) {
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

func (a *app) pluginList() *cobra.Command {
	cmd := command("list", "List the plugins that are installed", "sinaris plugin list")
	return runs(a, cmd, func(context.Context, []string) (domain.List[plugin.Plugin], error) {
		return domain.List[plugin.Plugin]{Items: plugin.ShelfIn(a.home.Data).List()}, nil
	}, showList("There are none. Add one with `sinaris plugin install SOURCE`.", []string{"PLUGIN", "VERSION", "WHAT FOR"},
		func(p *terminal.Printer, each plugin.Plugin) terminal.Row {
			return terminal.Row{p.In(terminal.Strong, each.Name), each.Version, orProblem(p, each.Description, each.Problem)}
		}))
}

func (a *app) pluginRemove() *cobra.Command {
	cmd := command("remove NAME", "Remove a plugin. What it was copied from stays", "sinaris plugin remove docker")
	return runs(a, cmd, func(_ context.Context, args []string) (pluginResult, error) {
		removed, err := plugin.ShelfIn(a.home.Data).Remove(args[0])
		return pluginResult{removed}, err
	}, func(p *terminal.Printer, result pluginResult) {
		p.Line("Removed %s", p.In(terminal.Strong, result.Plugin.Name))
	})
}

func (a *app) pluginSchema() *cobra.Command {
	cmd := command("schema", "Print the JSON Schema that a plugin's manifest is checked against", "sinaris plugin schema")
	return runs(a, cmd, func(context.Context, []string) (*jsonschema.Schema, error) { return plugin.Schema() },
		func(p *terminal.Printer, schema *jsonschema.Schema) {
			if text, err := json.MarshalIndent(schema, "", "  "); err == nil {
				p.Block("", string(text))
			}
		})
}
