package cli

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
)

func (a *app) channelGuide() *cobra.Command {
	cmd := command("guide CHANNEL", `Print the call that fetches each outside subject of a channel

Sinaris holds no credentials and calls no store. Run the call yourself, and pipe it to channel compose.`, "sinaris channel guide gh:owner/repo#12")
	return inChannel(a, cmd, func() client.Request { return client.Get("/guide", nil) }, func(p *terminal.Printer, calls domain.List[channel.Call]) {
		if len(calls.Items) == 0 {
			p.Line("It has no subject in GitHub, Linear, Asana or beads. Give it one with `sinaris channel update --link`.")
		}
		for _, fetch := range calls.Items {
			p.Line("%s", fetch.Command)
		}
	})
}

func (a *app) channelCompose() *cobra.Command {
	cmd := command("compose CHANNEL", "Join a store's JSON, from standard input, with the channel\n\nNone of the JSON is kept.",
		"gh api repos/owner/repo/issues/12 | sinaris channel compose gh:owner/repo#12")
	return runs(a, cmd, func(ctx context.Context, args []string) (composed channel.Composition, err error) {
		fetched, err := io.ReadAll(transform.NewReader(io.LimitReader(a.In, domain.MaxRequestBytes), unicode.BOMOverride(transform.Nop)))
		if err != nil || !json.Valid(fetched) {
			return composed, domain.Errorf(domain.Invalid, "standard input is not JSON of at most %d bytes", domain.MaxRequestBytes).
				Next("pipe in what a call from `sinaris channel guide` prints")
		}
		return call[channel.Composition](ctx, a, client.Post(channelPath(args[0])+"/compose", channel.ComposeRequest{Fetched: fetched}))
	}, showComposition)
}

func showComposition(p *terminal.Printer, c channel.Composition) {
	p.Line("%s  %s  %s", p.In(terminal.Strong, c.Facts.Title), c.Facts.State, c.Facts.URL)
	p.Block("  ", c.Facts.Body)
	if id := c.Facts.NativeID; id != "" && !slices.ContainsFunc(c.Keys, func(key channel.Reference) bool { return key.Ref[max(0, len(key.Ref)-len(id)):] == id }) {
		p.Line("%s", p.In(terminal.Faint, "The store's own id for it is "+id+"; `channel update --add-key` makes that a key."))
	}
	showSection(p, "Open", c.States, func(_ *terminal.Printer, state channel.State) terminal.Row { return terminal.Row{state.Words()} })
	heading(p, "Conversation", len(c.Entries))
	showEntries(p, "  ", c.Entries)
}

func (a *app) channelDistil() *cobra.Command {
	var request channel.DistilRequest
	cmd := command("distil CHANNEL", `Record a channel's summary, and write that into the repository as a decision record

Nothing else that was said goes there. The channel becomes reconciled.`, `sinaris channel distil login-bug --summary "We keep sessions in Postgres, because…"`)
	cmd.Aliases = []string{"distill"}
	cmd.Flags().StringVar(&request.Summary, "summary", "", "what was decided and why, as Markdown (default: its latest summary)")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (channel.DistilResult, error) {
		result, err := call[channel.DistilResult](ctx, a, client.Post(channelPath(args[0])+"/distil", request))
		if err != nil {
			return result, err
		}
		return result, a.writeRecord(result.Record)
	}, func(p *terminal.Printer, result channel.DistilResult) {
		p.Line("Wrote %s. Commit it.", result.Record.Path)
	})
}

// writeRecord stays in the folder of records, whatever path the Hub has given, and keeps a record that has been edited.
func (a *app) writeRecord(record channel.Record) error {
	root, err := os.OpenRoot(a.checkout.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	path := filepath.Join(channel.RecordFolder, filepath.Base(record.Path))
	if present, err := root.ReadFile(path); err == nil && string(present) != record.Content {
		return domain.Errorf(domain.RevisionConflict, "%s exists, and says something else", path).Next("delete it to have it written again")
	}
	if err := root.MkdirAll(channel.RecordFolder, 0o755); err != nil {
		return err
	}
	return root.WriteFile(path, []byte(record.Content), 0o644)
}
