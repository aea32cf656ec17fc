// Package schema describes commands to programs.
package schema

import (
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/api"
)

// EntriesBelow names every command below one, each before those that it holds.
func EntriesBelow(parent *cobra.Command) (entries []Entry) {
	for _, cmd := range subcommands(parent) {
		entries = append(append(entries, entryOf(cmd)), EntriesBelow(cmd)...)
	}
	return entries
}

// Entry names a command.
type Entry struct {
	// ID is its path with dots, such as task.claim.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Path is what to type after sinaris.
	Path     string  `json:"path"`
	ParentID *string `json:"parent_id"`
	// Executable is false for a command that only holds others.
	Executable  bool   `json:"executable"`
	Description string `json:"description"`
}

// Schema describes a command and all below it. It is read off the commands themselves, so it cannot drift.
type Schema struct {
	Entry
	Arguments []app.Argument `json:"arguments"`
	Options   []Option       `json:"options"`
	// Stdin is the JSON Schema of what --stdin takes.
	Stdin    *huma.Schema `json:"stdin,omitempty"`
	Examples string       `json:"examples"`
	Commands []Schema     `json:"commands"`
}

// Option describes a flag.
type Option struct {
	Name        string `json:"name"`
	Shorthand   string `json:"shorthand,omitempty"`
	Type        string `json:"type"`
	Description string `json:"description"`
	// Required holds unless --stdin brings the value.
	Required bool `json:"required"`
	Repeated bool `json:"repeated"`
	// Global says that every command below takes it too.
	Global bool     `json:"global"`
	Enum   []string `json:"enum,omitempty"`
}

func commandID(cmd *cobra.Command) string {
	return strings.ReplaceAll(app.PathOf(cmd), " ", ".")
}

func subcommands(parent *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(parent.Commands()), func(cmd *cobra.Command) bool { return cmd.Hidden })
}

func entryOf(cmd *cobra.Command) Entry {
	entry := Entry{
		ID: commandID(cmd), Name: cmd.Name(), Path: app.PathOf(cmd),
		Executable: !app.IsGroup(cmd), Description: cmd.Short,
	}
	if cmd.HasParent() {
		entry.ParentID = domain.Optional(commandID(cmd.Parent()))
	}
	return entry
}

// Of describes a command and all below it.
func Of(a *app.App, cmd *cobra.Command) Schema {
	schema := Schema{
		Entry:     entryOf(cmd),
		Arguments: app.ArgumentsOf(cmd),
		Options:   []Option{},
		Examples:  strings.ReplaceAll(strings.TrimSpace(cmd.Example), "\n  ", "\n"),
		Commands:  domain.Map(subcommands(cmd), func(below *cobra.Command) Schema { return Of(a, below) }),
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" && flag.Name != "version" {
			schema.Options = append(schema.Options, optionOf(flag, cmd.PersistentFlags().Lookup(flag.Name) != nil))
		}
	})
	if payload := a.PayloadOf(cmd); payload != nil {
		registry := huma.NewMapRegistry("#/", api.SchemaName)
		schema.Stdin = inline(registry, registry.Schema(reflect.TypeOf(payload), false, "Payload"))
	}
	return schema
}

func optionOf(flag *pflag.Flag, isGlobal bool) Option {
	_, description := pflag.UnquoteUsage(flag)
	kind := map[string]string{"bool": "boolean", "int": "integer", "int32": "integer", "int64": "integer"}[flag.Value.Type()]
	if kind == "" {
		kind = "string"
	}
	return Option{
		Name: "--" + flag.Name, Shorthand: flag.Shorthand, Type: kind, Description: description,
		Required: app.IsRequired(flag), Global: isGlobal, Enum: app.ChoicesOf(flag),
		Repeated: flag.Value.Type() == "stringArray" || flag.Value.Type() == "stringSlice",
	}
}

// inline replaces references with what they refer to, so that each command's schema stands alone.
func inline(registry huma.Registry, schema *huma.Schema) *huma.Schema {
	if schema == nil {
		return nil
	}
	if schema.Ref != "" {
		target := *registry.SchemaFromRef(schema.Ref)
		target.Description = schema.Description
		schema = &target
	}
	schema.Items = inline(registry, schema.Items)
	for name, property := range schema.Properties {
		schema.Properties[name] = inline(registry, property)
	}
	return schema
}
