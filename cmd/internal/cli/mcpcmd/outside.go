package mcpcmd

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
)

// withServer has one server running for as long as some work takes.
func withServer[T any](ctx context.Context, a *app.App, name string, use func(context.Context, *mcpclient.Client) (T, error)) (result T, err error) {
	servers, err := plugin.ServersFor(a.Home)
	if err != nil {
		return result, err
	}
	server, exists := servers[name]
	if !exists {
		return result, domain.Errorf(domain.NotFound, "there is no MCP server %.100q; you have: %s", name, cmp.Or(strings.Join(servers.Names(), ", "), "none")).
			Next("add [servers.NAME] to %s, with a command or a url", mcpclient.ServersPath(a.Home))
	}
	ctx, stop := a.Interruptible(ctx)
	defer stop()
	connected, err := mcpclient.Connect(ctx, name, server, a.Checkout.Root)
	if err != nil {
		return result, err
	}
	defer connected.Close()
	return use(ctx, connected)
}

func mcpTools(a *app.App) *cobra.Command {
	cmd := app.Command("tools [SERVER]", "List the tools of the MCP servers that you or your plugins have set up", "sinaris mcp tools\nsinaris mcp tools docker")
	return app.Runs(a, cmd, func(ctx context.Context, names []string) (domain.List[mcpclient.Tool], error) {
		list := domain.List[mcpclient.Tool]{Items: []mcpclient.Tool{}}
		servers, err := plugin.ServersFor(a.Home)
		if err != nil {
			return list, err
		}
		if len(names) == 0 {
			names = servers.Names()
		}
		for _, name := range names {
			tools, failure := withServer(ctx, a, name, func(ctx context.Context, c *mcpclient.Client) ([]mcpclient.Tool, error) {
				return c.Tools(ctx)
			})
			list.Items = append(list.Items, tools...)
			if len(names) == 1 {
				return list, failure
			}
			a.WarnOf("its tools are left out", failure)
		}
		return list, nil
	}, func(p *terminal.Printer, list domain.List[mcpclient.Tool]) {
		render.List("There are none. Name a server in "+mcpclient.ServersPath(a.Home)+", or install a plugin.", []string{"SERVER", "TOOL", "WHAT IT DOES"},
			func(p *terminal.Printer, tool mcpclient.Tool) terminal.Row {
				return terminal.Row{tool.Server, p.In(terminal.Strong, tool.Name), domain.OneLine(tool.Description)}
			})(p, list)
	})
}

func mcpCall(a *app.App) *cobra.Command {
	cmd := app.Command("call SERVER TOOL [INPUT]", "Call a tool of such a server, with a JSON object as its input",
		`sinaris mcp call docker containers
sinaris mcp call docker logs '{"container": "web"}'`)
	// The refusal has the text of an outcome that is an error, so that is not shown again.
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		input := json.RawMessage("{}")
		if len(args) > 2 {
			input = json.RawMessage(args[2])
		}
		var object map[string]json.RawMessage
		if json.Unmarshal(input, &object) != nil || object == nil {
			return app.Usage(cmd, `INPUT must be a JSON object, such as '{"name": "value"}'`)
		}
		outcome, err := withServer(ctx, a, args[0], func(ctx context.Context, c *mcpclient.Client) (mcpclient.Outcome, error) {
			return c.Call(ctx, args[1], input)
		})
		if err != nil {
			return err
		}
		if outcome.IsError {
			refusal := domain.Errorf(domain.Invalid, "%s refused: %.2000s", args[1], outcome.Text)
			return work.Fail(refusal.Next("`sinaris mcp tools %s --format json` gives each tool's input", args[0]), outcome)
		}
		return app.Answer(a, outcome, func(p *terminal.Printer, outcome mcpclient.Outcome) {
			p.Block("", strings.TrimRight(outcome.Text, "\n"))
		})
	})
}
