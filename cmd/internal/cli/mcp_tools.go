package cli

import (
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/mcp"
	"github.com/sinaris/sinaris/domain"
)

// offeredCommand is a command that an agent needs often enough to pay for a tool, and the flags that it needs of it.
type offeredCommand struct {
	path, flags string
	isReadOnly  bool
}

func offeredCommands() []offeredCommand {
	return []offeredCommand{
		{"status", "", true},
		{"why", "", true},
		{"search", "", true},
		{"task list", "status ready search phase limit cursor", true},
		{"task context", "", true},
		{"task create", "stdin", false},
		{"task claim", "worktree", false},
		{"task checkpoint", "message next", false},
		{"task verify", "", false},
		{"task complete", "message verify", false},
		{"task decision-request", "question option recommendation", false},
		{"phase save", "", false},
		{"channel brief", "", true},
		{"entry append", "body parent type", false},
	}
}

// tools reads each tool off its command, so the two cannot drift.
func (a *app) tools(from *cobra.Command) (tools []mcp.Tool, err error) {
	for _, offered := range offeredCommands() {
		cmd, err := findCommand(from, []string{offered.path})
		if err != nil {
			return nil, err
		}
		tools = append(tools, offered.tool(a.schemaOf(cmd)))
	}
	return append(tools, mcp.AnyCommand()), nil
}

func (o offeredCommand) tool(schema Schema) mcp.Tool {
	tool := mcp.Tool{
		Name: strings.NewReplacer(" ", "_", "-", "_").Replace(o.path), Description: schema.Description, Command: strings.Fields(o.path),
		Input: &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}}, TakesStdin: o.flags == "stdin", IsReadOnly: o.isReadOnly,
	}
	if tool.TakesStdin {
		tool.Input = plain(schema.Stdin)
	}
	for _, option := range schema.Options {
		name := strings.TrimPrefix(option.Name, "--")
		if tool.TakesStdin || !slices.Contains(strings.Fields(o.flags), name) {
			continue
		}
		tool.Input.Properties[name] = propertyOf(option)
		if option.Required {
			tool.Input.Required = append(tool.Input.Required, name)
		}
	}
	for _, argument := range schema.Arguments {
		tool.Argument = strings.ToLower(argument.Name)
		tool.Input.Properties[tool.Argument] = &huma.Schema{Type: huma.TypeString}
		if argument.Required {
			tool.Input.Required = append(tool.Input.Required, tool.Argument)
		}
	}
	tool.Input.Properties[mcp.SessionProperty] = &huma.Schema{Type: huma.TypeString, Description: "subagents only"}
	return tool
}

func propertyOf(option Option) *huma.Schema {
	property := &huma.Schema{Type: option.Type, Enum: domain.Map(option.Enum, func(value string) any { return value })}
	if option.Repeated {
		property = &huma.Schema{Type: huma.TypeArray, Items: property}
	}
	property.Description, _, _ = strings.Cut(strings.TrimSuffix(option.Description, " (required)"), "; repeat")
	return property
}

// plain keeps of a schema only what every model provider accepts.
func plain(schema *huma.Schema) *huma.Schema {
	if schema == nil {
		return nil
	}
	kept := &huma.Schema{Type: schema.Type, Description: schema.Description, Required: schema.Required, Items: plain(schema.Items)}
	kept.Properties = map[string]*huma.Schema{}
	for name, property := range schema.Properties {
		kept.Properties[name] = plain(property)
	}
	return kept
}
