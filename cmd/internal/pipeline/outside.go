package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/cmd/internal/specialist"
	"github.com/sinaris/sinaris/domain"
)

// mostUsageBytes bounds what one outside tool adds to each call of a model.
const mostUsageBytes = 2000

// Outside lends specialists the tools of the MCP servers that name them. A server starts when a step first needs it.
type Outside struct {
	Servers  mcpclient.Servers
	Checkout string
	// OnFailure is told of a server that cannot be used. The run goes on without it.
	OnFailure func(error)

	mutex   sync.Mutex
	tools   map[string][]specialist.Tool
	clients []*mcpclient.Client
}

// ToolsFor returns those that a specialist may call.
func (o *Outside) ToolsFor(ctx context.Context, name string) (tools []specialist.Tool) {
	for _, server := range o.Servers.Names() {
		if slices.ContainsFunc(o.Servers[server].Specialists, func(granted string) bool { return strings.EqualFold(granted, name) }) {
			tools = append(tools, o.toolsOf(ctx, server)...)
		}
	}
	return tools
}

func (o *Outside) toolsOf(ctx context.Context, name string) []specialist.Tool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.tools == nil {
		o.tools = map[string][]specialist.Tool{}
	}
	if _, isTried := o.tools[name]; !isTried {
		var err error
		if o.tools[name], err = o.connect(ctx, name); err != nil {
			o.OnFailure(err)
		}
	}
	return o.tools[name]
}

func (o *Outside) connect(ctx context.Context, name string) (tools []specialist.Tool, err error) {
	server := o.Servers[name]
	client, err := mcpclient.Connect(ctx, name, server, o.Checkout)
	if err != nil {
		return nil, err
	}
	o.clients = append(o.clients, client)
	offered, err := client.Tools(ctx)
	for _, tool := range offered {
		if server.Tools == nil || slices.Contains(server.Tools, tool.Name) {
			tools = append(tools, lend(client, tool))
		}
	}
	return tools, err
}

func lend(client *mcpclient.Client, tool mcpclient.Tool) specialist.Tool {
	schema, _ := json.Marshal(tool.InputSchema) //nolint:errchkjson // It came as JSON.
	usage := domain.Head("with the schema "+string(schema)+": "+domain.OneLine(tool.Description), mostUsageBytes)
	return specialist.Tool{Name: tool.Server + "." + tool.Name, Usage: usage, Call: func(ctx context.Context, input json.RawMessage) (string, error) {
		outcome, err := client.Call(ctx, tool.Name, input)
		if outcome.IsError {
			return "", errors.New(outcome.Text)
		}
		return outcome.Text, err
	}}
}

// Close ends the servers.
func (o *Outside) Close() {
	for _, client := range o.clients {
		client.Close()
	}
}
