package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/mcp"
	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

// servers returns the user's MCP servers, and those of their plugins.
func (a *app) servers() (mcp.Servers, error) {
	servers, err := mcp.LoadServers(a.home)
	if err == nil {
		plugin.AddServers(servers, plugin.ShelfIn(a.home.Data).List())
	}
	return servers, err
}

// withServer has one server running for as long as some work takes.
func withServer[T any](ctx context.Context, a *app, name string, work func(context.Context, *mcp.Client) (T, error)) (result T, err error) {
	servers, err := a.servers()
	if err != nil {
		return result, err
	}
	server, exists := servers[name]
	if !exists {
		return result, domain.Errorf(domain.NotFound, "there is no MCP server %.100q; you have: %s", name, cmp.Or(strings.Join(servers.Names(), ", "), "none")).
			Next("add [servers.NAME] to %s, with a command or a url", mcp.ServersPath(a.home))
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	client, err := mcp.Connect(ctx, name, server, a.checkout.Root)
	if err != nil {
		return result, err
	}
	defer client.Close()
	return work(ctx, client)
}

func (a *app) mcpTools() *cobra.Command {
	cmd := command("tools [SERVER]", "List the tools of the MCP servers that you or your plugins have set up", "sinaris mcp tools\nsinaris mcp tools docker")
	return runs(a, cmd, func(ctx context.Context, names []string) (domain.List[mcp.OutsideTool], error) {
		list := domain.List[mcp.OutsideTool]{Items: []mcp.OutsideTool{}}
		servers, err := a.servers()
		if len(names) == 0 {
			names = servers.Names()
		}
		for _, name := range names {
			tools, failure := withServer(ctx, a, name, func(ctx context.Context, c *mcp.Client) ([]mcp.OutsideTool, error) { return c.Tools(ctx) })
			if list.Items = append(list.Items, tools...); len(names) == 1 {
				return list, failure
			}
			a.warnOf("its tools are left out", failure)
		}
		return list, err
	}, func(p *terminal.Printer, list domain.List[mcp.OutsideTool]) {
		showList("There are none. Name a server in "+mcp.ServersPath(a.home)+", or install a plugin.", []string{"SERVER", "TOOL", "WHAT IT DOES"},
			func(p *terminal.Printer, tool mcp.OutsideTool) terminal.Row {
				return terminal.Row{tool.Server, p.In(terminal.Strong, tool.Name), domain.OneLine(tool.Description)}
			})(p, list)
	})
}

func (a *app) mcpCall() *cobra.Command {
	cmd := command("call SERVER TOOL [INPUT]", "Call a tool of such a server, with a JSON object as its input",
		`sinaris mcp call docker containers
sinaris mcp call docker logs '{"container": "web"}'`)
	return runs(a, cmd, func(ctx context.Context, args []string) (mcp.Outcome, error) {
		input := json.RawMessage(append(args, "{}")[2])
		if object := map[string]json.RawMessage(nil); json.Unmarshal(input, &object) != nil || object == nil {
			return mcp.Outcome{}, usage(cmd, `INPUT must be a JSON object, such as '{"name": "value"}'`)
		}
		outcome, err := withServer(ctx, a, args[0], func(ctx context.Context, c *mcp.Client) (mcp.Outcome, error) { return c.Call(ctx, args[1], input) })
		if outcome.IsError {
			refusal := domain.Errorf(domain.Invalid, "%s refused: %.2000s", args[1], outcome.Text)
			return outcome, partial{refusal.Next("`sinaris mcp tools %s --format json` gives each tool's input", args[0]), outcome, nil}
		}
		return outcome, err
	}, func(p *terminal.Printer, outcome mcp.Outcome) { p.Block("", strings.TrimRight(outcome.Text, "\n")) })
}
