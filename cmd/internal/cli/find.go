package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
)

func (a *app) findCommand() *cobra.Command {
	var request knowledge.FindRequest
	cmd := command("find [WORDS...]", "Find anything in the workspace by its id or text, as Ctrl-K does in the Hub",
		"sinaris find login\nsinaris find --kind decision cache")
	choiceFlag(cmd, cmd.Flags(), &request.Kind, "kind", "", "only this kind", knowledge.Nouns()...)
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "the most to list, up to 500 (default 50)")
	return runs(a, cmd, func(ctx context.Context, args []string) (domain.List[knowledge.Found], error) {
		request.Text = strings.Join(args, " ")
		return call[domain.List[knowledge.Found]](ctx, a, client.Get("/find", request))
	}, showList("Nothing here matches. `sinaris search` looks in the code.", []string{"ID", "KIND", "STATUS", "TITLE"},
		func(_ *terminal.Printer, found knowledge.Found) terminal.Row {
			return terminal.Row{found.ID, found.Kind, found.Status, found.Title}
		}))
}
