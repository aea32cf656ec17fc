package teamcmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Token returns `sinaris token`.
func Token(a *app.App) *cobra.Command {
	return app.Group("token", "Make and revoke tokens for the API", "sinaris token create --name ci --agent\nsinaris token list",
		tokenCreate(a), tokenList(a), tokenRevoke(a))
}

func tokenCreate(a *app.App) *cobra.Command {
	var request access.TokenRequest
	cmd := app.Command("create", `Make a token

Its secret is shown only this once. With --scoped, or with --workspace, it can see that one workspace alone.`,
		"sinaris token create --name laptop\nsinaris token create --name ci --agent --scoped")
	cmd.Flags().StringVar(&request.Name, "name", "", "what it is for")
	cmd.Flags().BoolVar(&request.Agent, "agent", false, "make an agent token, which can never act as a person")
	cmd.Flags().IntVar(&request.Days, "days", 0, "expire after this many (default: never)")
	cmd.Flags().StringVar(&request.User, "user", "", "make it for the user with this `EMAIL`, or this service account; only a Hub admin may")
	scoped := cmd.Flags().Bool("scoped", false, "let it see only this workspace")
	app.Requires(cmd, "name")
	a.TakesStdin(cmd, &request)

	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (access.IssuedToken, error) {
		if *scoped || cmd.Flags().Changed("workspace") {
			id, err := a.Hub.WorkspaceID(ctx)
			if err != nil {
				return access.IssuedToken{}, err
			}
			request.Workspace = &id
		}
		return ops.TokenCreate.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, token access.IssuedToken) {
		p.Line("Created the %s token %s. Copy it now; it is not shown again.", token.Kind, p.In(terminal.Strong, token.Name))
		p.Table(nil, []terminal.Row{render.Field(p, "token", token.Secret), render.Field(p, "id", token.ID), render.Field(p, "workspace", scopeOf(token.Token))})
	})
}

func tokenList(a *app.App) *cobra.Command {
	var request access.TokensRequest
	cmd := app.Command("list", "List your tokens", "sinaris token list")
	cmd.Flags().StringVar(&request.User, "user", "", "those of the user with this `EMAIL`; only a Hub admin may")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[access.Token], error) {
		return ops.TokenList.Call(ctx, a.Hub, request)
	}, render.List("You have no tokens.", []string{"ID", "KIND", "WORKSPACE", "LAST USED", "EXPIRES", "NAME"},
		func(_ *terminal.Printer, token access.Token) terminal.Row {
			return terminal.Row{token.ID, token.Kind, scopeOf(token), timeOrNever(token.LastUsedAt), timeOrNever(token.ExpiresAt), token.Name}
		}))
}

func tokenRevoke(a *app.App) *cobra.Command {
	cmd := app.Command(
		"revoke ID", "Stop a token from working, and free the claims that were held with it", "sinaris token revoke 019b56a1-7c1e-7d52-9a0b-3f6c1d2e4a5b",
	)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (access.Token, error) {
		return ops.TokenRevoke.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, token access.Token) {
		p.Line("Revoked the token %s.", p.In(terminal.Strong, token.Name))
	})
}

func scopeOf(token access.Token) string {
	if token.Workspace == nil {
		return "all"
	}
	return token.Workspace.String()
}

func timeOrNever(moment *time.Time) string {
	if moment == nil {
		return "never"
	}
	return render.Time(*moment)
}
