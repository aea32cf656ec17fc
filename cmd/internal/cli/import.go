package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/importer"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

const (
	importTimeout = 15 * time.Minute
	shownWarnings = 10
)

func (a *app) importCommand() *cobra.Command {
	formats := importer.Formats()
	names := domain.Map(formats, func(format importer.Format) string { return format.Name })
	cmd := command("import FORMAT PATH", `Import another tool's backlog

PATH is the backlog's file, its folder, or the project's root. All of it is stored, or none.
Importing again creates nothing twice, and never changes a task that has been worked on here.`,
		"sinaris import beads . --dry-run\nsinaris import beads ../old/.beads/issues.jsonl")
	firstArgumentIs(cmd, names...)
	dryRun := cmd.Flags().Bool("dry-run", false, "say what would happen, and store nothing")

	return runs(a, cmd, func(ctx context.Context, args []string) (task.ImportResult, error) {
		progress := terminal.NewProgress(a.Err)
		defer progress.Clear()
		format := formats[slices.Index(names, args[0])]
		backlog, err := format.Read(args[1], progress.Reading("Reading", "Preparing"))
		if err != nil {
			return task.ImportResult{}, err
		}
		request := client.Post("/imports", task.ImportRequest{Format: format.Name, DryRun: *dryRun, Records: backlog.Records})
		request.Timeout = importTimeout
		request.Watch = progress.Reading("Sending", fmt.Sprintf("Storing %d tasks", len(backlog.Records)))
		result, err := call[task.ImportResult](ctx, a, request)
		result.Warnings = slices.Insert(result.Warnings, 0, backlog.Warnings...)
		return result, err
	}, showImport)
}

func showImport(p *terminal.Printer, result task.ImportResult) {
	showWarnings(p, result.Warnings[:min(len(result.Warnings), shownWarnings)]...)
	if more := len(result.Warnings) - shownWarnings; more > 0 {
		p.Line("%s", p.In(terminal.Faint, fmt.Sprintf("and %d more warnings; --format json lists them all", more)))
	}
	outcome := "Imported"
	if result.DryRun {
		outcome = "Dry run, nothing stored"
	}
	p.Line("%s: %s created, %s updated, %s skipped.", outcome, p.In(terminal.Strong, result.Created), result.Updated, result.Skipped)
}
