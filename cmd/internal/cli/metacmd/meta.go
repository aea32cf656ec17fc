// Package metacmd is the commands that describe the CLI itself: its schema, its help and its completions.
package metacmd

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/cli/schema"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain"
)

// Meta returns `sinaris meta`.
func Meta(a *app.App) *cobra.Command {
	return app.Group("meta", "Describe this CLI to programs", "sinaris meta list\nsinaris meta schema task create --format json",
		metaInfo(a), metaList(a), metaSchema(a))
}

func metaInfo(a *app.App) *cobra.Command {
	cmd := app.Command("info", "Show the tool's name and version", "sinaris meta info --format json")
	return app.Runs(a, cmd, func(context.Context, []string) (version.Info, error) {
		return version.Current(), nil
	}, showVersion)
}

// AnswerVersion is the answer to --version. It reads no settings but the format.
func AnswerVersion(a *app.App) error {
	return app.Answer(a, version.Current(), showVersion)
}

func showVersion(p *terminal.Printer, info version.Info) {
	p.Line("%s %s %s %s", info.Name, info.Version, info.Platform, p.In(terminal.Faint, info.Commit))
}

func metaList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List every command\n\nUnlike other lists, it is whole unless you give a limit.", "sinaris meta list --format json")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(context.Context, []string) (domain.List[schema.Entry], error) {
		var last string
		page.Limit = cmp.Or(page.Limit, domain.MaxPageSize)
		if _, err := page.Open(&last); err != nil {
			return domain.List[schema.Entry]{}, err
		}
		entries := schema.EntriesBelow(cmd.Root())
		first := 1 + slices.IndexFunc(entries, func(entry schema.Entry) bool { return entry.ID == last })
		return domain.Cut(page, entries[first:], func(entry schema.Entry) string { return entry.ID })
	}, render.List("", []string{"COMMAND", "DESCRIPTION"}, func(_ *terminal.Printer, entry schema.Entry) terminal.Row {
		return terminal.Row{entry.Path, entry.Description}
	}))
}

func metaSchema(a *app.App) *cobra.Command {
	cmd := app.Command("schema [COMMAND...]", "Give the tree of commands, with options, arguments and stdin shapes",
		"sinaris meta schema --format json\nsinaris meta schema task complete")
	return app.Runs(a, cmd, func(_ context.Context, args []string) (schema.Schema, error) {
		found, err := findCommand(cmd, args)
		if err != nil {
			return schema.Schema{}, err
		}
		return schema.Of(a, found), nil
	}, func(p *terminal.Printer, schema schema.Schema) {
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

// AnswerHelp has --help, on root and below it, give the command's schema when the output is JSON.
func AnswerHelp(a *app.App, root *cobra.Command) {
	asText := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if !a.WantsJSON() || app.Answer(a, schema.Of(a, cmd), nil) != nil {
			asText(cmd, args)
		}
	})
}

// Help returns `sinaris help`.
func Help() *cobra.Command {
	cmd := app.Command("help [COMMAND...]", "Explain a command", "sinaris help task claim")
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
