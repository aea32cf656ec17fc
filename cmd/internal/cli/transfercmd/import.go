// Package transfercmd is `sinaris import` and `sinaris export`.
package transfercmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/importer"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/handlers/ops"
)

const shownWarnings = 10

// Import returns `sinaris import`.
func Import(a *app.App) *cobra.Command {
	formats := importer.Formats()
	names := domain.Map(formats, func(format importer.Format) string { return format.Name })
	cmd := app.Command("import FORMAT PATH", `Import another tool's backlog, or an export of a workspace

FORMAT is `+strings.Join(names, ", ")+`, or sinaris for an export, which goes only into an empty workspace.
PATH is the backlog's file, its folder, or the project's root. All of it is stored, or none.
Importing again creates nothing twice, and never changes a task that has been worked on here.`,
		"sinaris import beads . --dry-run\nsinaris import speckit specs/001-login\nsinaris import sinaris laptop.jsonl")
	app.FirstArgumentIs(cmd, append(names, ownFormat)...)
	dryRun := cmd.Flags().Bool("dry-run", false, "say what would happen, and store nothing")

	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		progress := terminal.NewProgress(a.Err)
		defer progress.Clear()
		if args[0] == ownFormat {
			result, err := importExport(ctx, a, args[1], *dryRun, progress)
			progress.Clear()
			if err != nil {
				return err
			}
			return app.Answer(a, result, showTransfer)
		}
		result, err := importBacklog(ctx, a, formats[slices.Index(names, args[0])], args[1], *dryRun, progress)
		progress.Clear()
		if err != nil {
			return err
		}
		return app.Answer(a, result, showImport)
	})
}

func importBacklog(
	ctx context.Context, a *app.App, format importer.Format, path string, dryRun bool, progress *terminal.Progress,
) (importing.ImportResult, error) {
	backlog, err := format.Read(path, progress.Counting("Reading"))
	if err != nil {
		return importing.ImportResult{}, err
	}
	request := importing.ImportRequest{Format: format.Name, DryRun: dryRun, Records: backlog.Records}
	if err := request.Check(); err != nil {
		return importing.ImportResult{}, err
	}
	var result importing.ImportResult
	err = a.Hub.Use(ctx, func(c client.Client) (err error) {
		c.Watch = progress.Reading("Sending", fmt.Sprintf("Storing %d tasks", len(backlog.Records)))
		result, err = ops.TaskImport.Call(ctx, c, request)
		return err
	})
	result.Warnings = slices.Insert(result.Warnings, 0, backlog.Warnings...)
	return result, err
}

func showImport(p *terminal.Printer, result importing.ImportResult) {
	render.Warnings(p, result.Warnings[:min(len(result.Warnings), shownWarnings)]...)
	if more := len(result.Warnings) - shownWarnings; more > 0 {
		p.Line("%s", p.In(terminal.Faint, fmt.Sprintf("and %d more warnings; --format json lists them all", more)))
	}
	outcome := "Imported"
	if result.DryRun {
		outcome = "Dry run, nothing stored"
	}
	p.Line("%s: %s created, %s updated, %s skipped.", outcome, p.In(terminal.Strong, result.Created), result.Updated, result.Skipped)
	if result.Notes > 0 {
		p.Line("Comments added as notes: %s.", result.Notes)
	}
}
