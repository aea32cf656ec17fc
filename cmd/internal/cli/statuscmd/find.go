package statuscmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Find returns `sinaris find`.
func Find(a *app.App) *cobra.Command {
	var request knowledge.FindRequest
	cmd := app.Command("find [WORDS...]", "Find anything in the workspace by its id or text, as Ctrl-K does in the Hub",
		"sinaris find login\nsinaris find --kind decision cache")
	app.ChoiceFlag(cmd, cmd.Flags(), &request.Kind, "kind", "", "only this kind", knowledge.Nouns()...)
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "the most to list, up to 500 (default 50)")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[knowledge.Found], error) {
		request.Text = strings.Join(args, " ")
		return ops.KnowledgeFind.Call(ctx, a.Hub, request)
	}, render.List("Nothing here matches. `sinaris search` looks in the code.", []string{"ID", "KIND", "STATUS", "TITLE"},
		func(_ *terminal.Printer, found knowledge.Found) terminal.Row {
			return terminal.Row{found.ID, found.Kind, found.Status, found.Title}
		}))
}
