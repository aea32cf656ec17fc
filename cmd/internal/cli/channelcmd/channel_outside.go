package channelcmd

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
)

func channelGuide(a *app.App) *cobra.Command {
	cmd := app.Command("guide CHANNEL", `Print the call that fetches each outside subject of a channel

Sinaris holds no credentials and calls no store. Run the call yourself, and pipe it to channel compose.`, "sinaris channel guide gh:owner/repo#12")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[channel.Call], error) {
		return ops.ChannelGuide.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, calls domain.List[channel.Call]) {
		if len(calls.Items) == 0 {
			p.Line("It has no subject in GitHub, Linear, Asana or beads. Give it one with `sinaris channel update --link`.")
		}
		for _, fetch := range calls.Items {
			p.Line("%s", fetch.Command)
		}
	})
}

func channelCompose(a *app.App) *cobra.Command {
	cmd := app.Command("compose CHANNEL", "Join a store's JSON, from standard input, with the channel\n\nNone of the JSON is kept.",
		"gh api repos/owner/repo/issues/12 | sinaris channel compose gh:owner/repo#12")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (composed channel.Composition, err error) {
		fetched, err := io.ReadAll(transform.NewReader(io.LimitReader(a.In, domain.MaxRequestBytes), unicode.BOMOverride(transform.Nop)))
		if err != nil || !json.Valid(fetched) {
			return composed, domain.Errorf(domain.Invalid, "standard input is not JSON of at most %d bytes", domain.MaxRequestBytes).
				Next("pipe in what a call from `sinaris channel guide` prints")
		}
		return ops.ChannelCompose.Call(ctx, a.Hub, args[0], channel.ComposeRequest{Fetched: fetched})
	}, showComposition)
}

func showComposition(p *terminal.Printer, c channel.Composition) {
	p.Line("%s  %s  %s", p.In(terminal.Strong, c.Facts.Title), c.Facts.State, c.Facts.URL)
	p.Block("  ", c.Facts.Body)
	id := c.Facts.NativeID
	isKey := slices.ContainsFunc(c.Keys, func(key channel.Reference) bool { return strings.HasSuffix(key.Ref, id) })
	if id != "" && !isKey {
		p.Line("%s", p.In(terminal.Faint, "The store's own id for it is "+id+"; `channel update --add-key` makes that a key."))
	}
	render.Section(p, "Open", c.States, func(_ *terminal.Printer, state channel.State) terminal.Row { return terminal.Row{state.Words()} })
	render.Heading(p, "Conversation", len(c.Entries))
	showEntries(p, "  ", c.Entries)
}

func channelDistil(a *app.App) *cobra.Command {
	var request channel.DistilRequest
	cmd := app.Command("distil CHANNEL", `Record a channel's summary, and write that into the repository as a decision record

Nothing else that was said goes there. The channel becomes reconciled.`, `sinaris channel distil login-bug --summary "We keep sessions in Postgres, because…"`)
	cmd.Aliases = []string{"distill"}
	cmd.Flags().StringVar(&request.Summary, "summary", "", "what was decided and why, as Markdown (default: its latest summary)")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.DistilResult, error) {
		return documents.Distil(ctx, a.Env, args[0], request)
	}, func(p *terminal.Printer, result channel.DistilResult) {
		p.Line("Wrote %s. Commit it.", result.Record.Path)
	})
}
