package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain"
)

func (a *app) metaCommand() *cobra.Command {
	return group("meta", "Describe this CLI to programs", "sinaris meta list\nsinaris meta schema task create --format json",
		a.metaInfo(), a.metaList(), a.metaSchema())
}

func (a *app) metaInfo() *cobra.Command {
	cmd := command("info", "Show the tool's name and version", "sinaris meta info --format json")
	return runs(a, cmd, func(context.Context, []string) (version.Info, error) {
		return version.Current(), nil
	}, showVersion)
}

func showVersion(p *terminal.Printer, info version.Info) {
	p.Line("%s %s %s %s", info.Name, info.Version, info.Platform, p.In(terminal.Faint, info.Commit))
}

func (a *app) metaList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List every command\n\nUnlike other lists, it is whole unless you give a limit.", "sinaris meta list --format json")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(context.Context, []string) (domain.List[Entry], error) {
		var last string
		page.Limit = cmp.Or(page.Limit, domain.MaxPageSize)
		if _, err := page.Open(&last); err != nil {
			return domain.List[Entry]{}, err
		}
		entries := entriesBelow(cmd.Root())
		first := 1 + slices.IndexFunc(entries, func(entry Entry) bool { return entry.ID == last })
		return domain.Cut(page, entries[first:], func(entry Entry) string { return entry.ID })
	}, showList("", []string{"COMMAND", "DESCRIPTION"}, func(_ *terminal.Printer, entry Entry) terminal.Row {
		return terminal.Row{entry.Path, entry.Description}
	}))
}

func entriesBelow(parent *cobra.Command) (entries []Entry) {
	for _, cmd := range subcommands(parent) {
		entries = append(append(entries, entryOf(cmd)), entriesBelow(cmd)...)
	}
	return entries
}

func (a *app) metaSchema() *cobra.Command {
	cmd := command("schema [COMMAND...]", "Give the tree of commands, with options, arguments and stdin shapes",
		"sinaris meta schema --format json\nsinaris meta schema task complete")
	return runs(a, cmd, func(_ context.Context, args []string) (Schema, error) {
		found, err := findCommand(cmd, args)
		if err != nil {
			return Schema{}, err
		}
		return a.schemaOf(found), nil
	}, func(p *terminal.Printer, schema Schema) {
		indented, _ := json.MarshalIndent(schema, "", "  ") // It is the same value that JSON output encodes.
		p.Block("", string(indented))
	})
}

// findCommand returns the command that words name, each as a word or as part of an id such as task.create.
func findCommand(from *cobra.Command, words []string) (*cobra.Command, error) {
	path := strings.Fields(strings.ReplaceAll(strings.Join(words, " "), ".", " "))
	found, rest, err := from.Root().Find(path)
	if err != nil || len(rest) > 0 {
		return nil, domain.Errorf(domain.Usage, "there is no command %q", strings.Join(path, " ")).Next("sinaris meta list")
	}
	return found, nil
}

// help answers --help with the command's schema when the output is JSON.
func (a *app) help(asText func(*cobra.Command, []string)) func(*cobra.Command, []string) {
	return func(cmd *cobra.Command, args []string) {
		if !a.wantsJSON() || answer(a, a.schemaOf(cmd), nil) != nil {
			asText(cmd, args)
		}
	}
}

func helpCommand() *cobra.Command {
	cmd := command("help [COMMAND...]", "Explain a command", "sinaris help task claim")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		found, err := findCommand(cmd, args)
		if err != nil {
			return err
		}
		found.InitDefaultHelpFlag()
		return found.Help()
	}
	return cmd
}
