package cli

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/transfer"
)

// ownFormat is what import calls an export.
const ownFormat = "sinaris"

type exportResult struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func (a *app) exportCommand() *cobra.Command {
	cmd := command("export", `Write the whole workspace to standard output, as JSON Lines

It has the plans with their revisions, the tasks, proofs, decisions, channels, journeys, memory and history, and no secret.
sinaris import sinaris FILE puts it into an empty workspace, on any Hub.`,
		"sinaris export > laptop.jsonl\nsinaris export --csv --output tasks.csv")
	isCSV := cmd.Flags().Bool("csv", false, "write only the tasks, as CSV for a spreadsheet")
	output := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, which is replaced only once all has come")
	return a.acts(cmd, func(ctx context.Context, _ []string) error {
		path := "/export"
		if *isCSV {
			path += "/tasks.csv"
		}
		if *output != "" && *output != "-" {
			return a.exportTo(ctx, path, *output)
		}
		if a.isTool {
			return usage(cmd, "an export is too long to be a tool's answer; give --output")
		}
		size, err := a.download(ctx, path, a.Out)
		a.answered = size > 0
		return err
	})
}

func (a *app) download(ctx context.Context, path string, out io.Writer) (int64, error) {
	progress := terminal.NewProgress(a.Err)
	if terminal.Is(out) {
		progress = terminal.NewProgress(io.Discard)
	}
	defer progress.Clear()
	return inWorkspace(ctx, a, func(c client.Client) (int64, error) {
		return client.Download(ctx, c, path, out, progress.Reading("Exporting", "Saving"))
	})
}

func (a *app) exportTo(ctx context.Context, path, name string) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return domain.Errorf(domain.Invalid, "%s is no plain file", name).Next("name a file, or leave --output out")
	}
	file, err := renameio.NewPendingFile(name, renameio.WithPermissions(0o600))
	if err != nil {
		return domain.Errorf(domain.Invalid, "%s cannot be written: %s", name, err).Next("name a file in a folder that you can write to")
	}
	defer file.Cleanup() //nolint:errcheck // It does nothing once the file is in place.
	size, err := a.download(ctx, path, file)
	if err == nil {
		err = file.CloseAtomicallyReplace()
	}
	if err != nil {
		return err
	}
	return answer(a, exportResult{name, size}, func(p *terminal.Printer, result exportResult) {
		p.Line("Wrote %s to %s.", humanize.IBytes(uint64(max(result.Bytes, 0))), p.In(terminal.Strong, result.Path))
	})
}

// importExport reads standard input for the path "-".
func (a *app) importExport(ctx context.Context, path string, dryRun bool, progress *terminal.Progress) (result transfer.ImportResult, err error) {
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
	if input = io.MultiReader(&start, input); size > 0 {
		input = progress.Reading("Sending", "Storing")(input, size)
	}
	request := client.Request{Method: http.MethodPost, Path: "/imports/sinaris", Query: struct {
		DryRun bool `query:"dry_run"`
	}{dryRun}}
	return inWorkspace(ctx, a, func(c client.Client) (transfer.ImportResult, error) {
		return client.Upload[transfer.ImportResult](ctx, c, request, input, size)
	})
}

func showTransfer(p *terminal.Printer, result transfer.ImportResult) {
	p.Table([]string{"RECORD", "COUNT"}, domain.Map(slices.Sorted(maps.Keys(result.Records)), func(kind string) terminal.Row {
		return terminal.Row{kind, result.Records[kind]}
	}))
	showImport(p, result.ImportResult)
}
