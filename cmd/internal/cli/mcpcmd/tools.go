package mcpcmd

import (
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/channelcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/plancmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/schema"
	"github.com/sinaris/sinaris/cmd/internal/cli/searchcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/statuscmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/taskcmd"
	"github.com/sinaris/sinaris/cmd/internal/mcp"
	"github.com/sinaris/sinaris/domain"
)

// tool is a command that an agent needs often enough to pay for a tool of its own.
type tool struct {
	path  string
	build func(*app.App) *cobra.Command
	// flags are those that the tool's schema shows. "stdin" stands for all that the command reads as JSON.
	flags      string
	isReadOnly bool
}

func tools() []tool {
	return []tool{
		{path: "status", build: statuscmd.Status, isReadOnly: true},
		{path: "why", build: statuscmd.Why, isReadOnly: true},
		{path: "search", build: searchcmd.Search, isReadOnly: true},
		{path: "task list", build: taskcmd.List, flags: "status ready search phase limit cursor", isReadOnly: true},
		{path: "task context", build: taskcmd.Context, isReadOnly: true},
		{path: "task create", build: taskcmd.Create, flags: "stdin"},
		{path: "task claim", build: taskcmd.Claim, flags: "worktree"},
		{path: "task checkpoint", build: taskcmd.Checkpoint, flags: "message next"},
		{path: "task verify", build: taskcmd.Verify},
		{path: "task complete", build: taskcmd.Complete, flags: "message verify"},
		{path: "task decision-request", build: taskcmd.DecisionRequest, flags: "question option recommendation"},
		{path: "phase save", build: plancmd.PhaseSave},
		{path: "channel brief", build: channelcmd.ChannelBrief, isReadOnly: true},
		{path: "entry append", build: channelcmd.EntryAppend, flags: "body parent type"},
	}
}

func toolNamed(name string) (tool, bool) {
	for _, t := range tools() {
		if t.name() == name {
			return t, true
		}
	}
	return tool{}, false
}

func (t tool) name() string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(t.path)
}

// command returns the tool's command, alone below a root.
func (t tool) command(a *app.App) *cobra.Command {
	parent := app.Root()
	if name, _, isInGroup := strings.Cut(t.path, " "); isInGroup {
		group := app.Group(name, "", "")
		parent.AddCommand(group)
		parent = group
	}
	cmd := t.build(a)
	parent.AddCommand(cmd)
	return cmd
}

// describeTools reads each tool off its command, so the two cannot drift.
func describeTools() []mcp.Tool {
	a := app.New(nil, app.Streams{})
	described := domain.Map(tools(), func(t tool) mcp.Tool { return t.describe(schema.Of(a, t.command(a))) })
	return append(described, mcp.AnyCommand())
}

func (t tool) describe(command schema.Schema) mcp.Tool {
	described := mcp.Tool{
		Name: t.name(), Description: command.Description, Command: strings.Fields(t.path), TakesStdin: t.flags == "stdin", IsReadOnly: t.isReadOnly,
	}
	input := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}}
	add := func(name string, property *huma.Schema, isRequired bool) {
		input.Properties[name] = property
		if isRequired {
			input.Required = append(input.Required, name)
		}
	}
	if described.TakesStdin {
		input = plain(command.Stdin)
	}
	for _, option := range command.Options {
		if name := strings.TrimPrefix(option.Name, "--"); !described.TakesStdin && slices.Contains(strings.Fields(t.flags), name) {
			add(name, propertyOf(option), option.Required)
		}
	}
	for _, argument := range command.Arguments {
		described.Argument = strings.ToLower(argument.Name)
		add(described.Argument, &huma.Schema{Type: huma.TypeString}, argument.Required)
	}
	add(mcp.SessionProperty, &huma.Schema{Type: huma.TypeString, Description: "subagents only"}, false)
	described.Input = input
	return described
}

func propertyOf(option schema.Option) *huma.Schema {
	property := &huma.Schema{Type: option.Type, Enum: domain.Map(option.Enum, func(value string) any { return value })}
	if option.Repeated {
		property = &huma.Schema{Type: huma.TypeArray, Items: property}
	}
	property.Description, _, _ = strings.Cut(strings.TrimSuffix(option.Description, " (required)"), "; repeat")
	return property
}

// plain keeps of a schema only what every model provider accepts.
func plain(whole *huma.Schema) *huma.Schema {
	if whole == nil {
		return nil
	}
	kept := &huma.Schema{Type: whole.Type, Description: whole.Description, Required: whole.Required, Items: plain(whole.Items)}
	kept.Properties = map[string]*huma.Schema{}
	for name, property := range whole.Properties {
		kept.Properties[name] = plain(property)
	}
	return kept
}
