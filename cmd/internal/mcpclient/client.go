// Package mcpclient calls the tools of outside MCP servers, which the user or a plugin has set up.
package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain"
)

const (
	// timeout bounds a server's start, and each call.
	timeout            = 2 * time.Minute
	mostTools          = 500
	mostComplaintBytes = 2000
)

// Client is a connection to an outside server.
type Client struct {
	name      string
	session   *sdk.ClientSession
	server    *process.Server
	complaint errorTail
}

// Tool is one that a server offers.
type Tool struct {
	Server      string `json:"server"`
	Name        string `json:"name"`
	Description string `json:"description"`
	InputSchema any    `json:"input_schema"`
}

// Outcome is a tool's answer.
type Outcome struct {
	// Text has a note in place of each part that is no text.
	Text       string        `json:"text"`
	Content    []sdk.Content `json:"content"`
	Structured any           `json:"structured,omitempty"`
	IsError    bool          `json:"is_error"`
}

// Connect starts or reaches a server.
func Connect(ctx context.Context, name string, server Server, checkout string) (*Client, error) {
	c := &Client{name: name}
	var transport sdk.Transport = &sdk.StreamableClientTransport{Endpoint: server.URL, DisableStandaloneSSE: true, HTTPClient: &http.Client{
		Transport: withHeaders(server.Headers),
		// A redirect would take the headers elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if server.Command != "" {
		command := process.Command{
			Program: server.Command, Args: server.Args, Dir: cmp.Or(server.Folder, checkout), Env: server.environment(checkout), Stderr: &c.complaint,
		}
		var err error
		if c.server, err = process.StartServer(ctx, command, time.Second); err != nil {
			return nil, c.failure(err)
		}
		transport = &sdk.IOTransport{Reader: io.NopCloser(c.server), Writer: c.server}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var err error
	if c.session, err = sdk.NewClient(&sdk.Implementation{Name: "sinaris", Version: version.Public}, nil).Connect(ctx, transport, nil); err != nil {
		c.Close()
		return nil, c.failure(err)
	}
	return c, nil
}

// Close ends the connection, and whatever the server has started.
func (c *Client) Close() {
	if c.session != nil {
		_ = c.session.Close() // How it ends changes nothing.
	}
	if c.server != nil {
		_ = c.server.Close()
	}
}

// Tools returns all that the server offers.
func (c *Client) Tools(ctx context.Context) (tools []Tool, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for tool, err := range c.session.Tools(ctx, nil) {
		if err == nil && len(tools) == mostTools {
			err = fmt.Errorf("it offers more than %d tools", mostTools)
		}
		if err != nil {
			return nil, c.failure(err)
		}
		tools = append(tools, Tool{c.name, tool.Name, tool.Description, tool.InputSchema})
	}
	return tools, nil
}

// Call runs a tool. input is a JSON object.
func (c *Client) Call(ctx context.Context, tool string, input json.RawMessage) (Outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	result, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: input})
	if err != nil {
		return Outcome{}, c.failure(err)
	}
	parts := domain.Map(result.Content, partText)
	if structured, err := json.Marshal(result.StructuredContent); len(parts) == 0 && err == nil && result.StructuredContent != nil {
		parts = []string{string(structured)}
	}
	return Outcome{Text: strings.Join(parts, "\n"), Content: result.Content, Structured: result.StructuredContent, IsError: result.IsError}, nil
}

func partText(content sdk.Content) string {
	switch content := content.(type) {
	case *sdk.TextContent:
		return content.Text
	case *sdk.ResourceLink:
		return content.URI
	case *sdk.EmbeddedResource:
		if content.Resource != nil && content.Resource.Text != "" {
			return content.Resource.Text
		}
	}
	return "[a part that is no text]"
}

func (c *Client) failure(err error) error {
	code := domain.NotReady
	if errors.Is(err, context.DeadlineExceeded) {
		code = domain.Timeout
	}
	cause, _ := secrets.Redact(strings.TrimSpace(err.Error()+"\n"+c.complaint.String()), os.Environ()) // If it fails, nothing is shown.
	return domain.Errorf(code, "the MCP server %s failed: %s", c.name, cause).Next("check it in mcp.toml or its plugin; `sinaris mcp tools %s` tries it", c.name)
}

type withHeaders map[string]string

func (h withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range h {
		request.Header.Set(name, expand(value))
	}
	return http.DefaultTransport.RoundTrip(request)
}

// errorTail keeps the end of a server's standard error.
type errorTail struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (w *errorTail) Write(more []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.text.Write(more)
	w.text.Next(max(w.text.Len()-mostComplaintBytes, 0))
	return len(more), nil
}

func (w *errorTail) String() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return domain.Storable(w.text.String())
}
