package transfercmd

import (
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/transfer"
	"github.com/sinaris/sinaris/handlers/ops"
)

// ownFormat is what import calls an export.
const ownFormat = "sinaris"

type exportResult struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

// Export returns `sinaris export`.
func Export(a *app.App) *cobra.Command {
	cmd := app.Command("export", `Write the whole workspace to standard output, as JSON Lines

It has the plans with their revisions, the tasks, proofs, decisions, channels, journeys, memory and history, and no secret.
sinaris import sinaris FILE puts it into an empty workspace, on any Hub.`,
		"sinaris export > laptop.jsonl\nsinaris export --csv --output tasks.csv")
	isCSV := cmd.Flags().Bool("csv", false, "write only the tasks, as CSV for a spreadsheet")
	output := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, which is replaced only once all has come")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, _ []string) error {
		export := ops.WorkspaceExport
		if *isCSV {
			export = ops.TaskExport
		}
		if *output != "" && *output != "-" {
			return exportTo(ctx, a, export, *output)
		}
		if a.Origin.IsTool {
			return app.Usage(cmd, "an export is too long to be a tool's answer; give --output")
		}
		size, err := download(ctx, a, export, a.Out)
		if size > 0 {
			a.MarkAnswered()
		}
		return err
	})
}

func download(ctx context.Context, a *app.App, export ops.Download, out io.Writer) (size int64, err error) {
	progress := terminal.NewProgress(a.Err)
	if terminal.Is(out) {
		progress = terminal.NewProgress(io.Discard)
	}
	defer progress.Clear()
	err = a.Hub.Use(ctx, func(c client.Client) (err error) {
		size, err = c.Download(ctx, export, out, progress.Reading("Exporting", "Saving"))
		return err
	})
	return size, err
}

func exportTo(ctx context.Context, a *app.App, export ops.Download, name string) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return domain.Errorf(domain.Invalid, "%s is no plain file", name).Next("name a file, or leave --output out")
	}
	file, err := renameio.NewPendingFile(name, renameio.WithPermissions(0o600))
	if err != nil {
		return domain.Errorf(domain.Invalid, "%s cannot be written: %s", name, err).Next("name a file in a folder that you can write to")
	}
	defer file.Cleanup() //nolint:errcheck // It does nothing once the file is in place.
	size, err := download(ctx, a, export, file)
	if err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	return app.Answer(a, exportResult{name, size}, func(p *terminal.Printer, result exportResult) {
		p.Line("Wrote %s to %s.", humanize.IBytes(uint64(max(result.Bytes, 0))), p.In(terminal.Strong, result.Path))
	})
}

// importExport reads standard input for the path "-".
func importExport(ctx context.Context, a *app.App, path string, dryRun bool, progress *terminal.Progress) (result transfer.ImportResult, err error) {
	input, size := a.In, int64(-1)
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return result, domain.Errorf(domain.NotFound, "%s", err).Next("give the file that `sinaris export` wrote")
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
		input = file
	}
	if size > domain.MaxExportBytes {
		return result, transfer.TooLarge()
	}
	var start bytes.Buffer
	if err := transfer.NewReader(io.TeeReader(input, &start)).ReadHeader(); err != nil {
		return result, err
	}
	input = io.MultiReader(&start, input)
	if size > 0 {
		input = progress.Reading("Sending", "Storing")(input, size)
	}
	err = a.Hub.Use(ctx, func(c client.Client) (err error) {
		result, err = client.Upload(ctx, c, ops.WorkspaceImport, ops.ImportQuery{DryRun: dryRun}, input, size)
		return err
	})
	return result, err
}

func showTransfer(p *terminal.Printer, result transfer.ImportResult) {
	p.Table([]string{"RECORD", "COUNT"}, domain.Map(slices.Sorted(maps.Keys(result.Records)), func(kind string) terminal.Row {
		return terminal.Row{kind, result.Records[kind]}
	}))
	showImport(p, result.ImportResult)
}
