package cli

import (
	"context"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
)

func (a *app) tokenCommand() *cobra.Command {
	return group("token", "Make and revoke tokens for the API", "sinaris token create --name ci --agent\nsinaris token list",
		a.tokenCreate(), a.tokenList(), a.tokenRevoke())
}

func (a *app) tokenCreate() *cobra.Command {
	var request access.TokenRequest
	cmd := command("create", `Make a token

Its secret is shown only this once. With --scoped, or with --workspace, it can see that one workspace alone.`,
		"sinaris token create --name laptop\nsinaris token create --name ci --agent --scoped")
	cmd.Flags().StringVar(&request.Name, "name", "", "what it is for")
	cmd.Flags().BoolVar(&request.Agent, "agent", false, "make an agent token, which can never act as a person")
	cmd.Flags().IntVar(&request.Days, "days", 0, "expire after this many (default: never)")
	cmd.Flags().StringVar(&request.User, "user", "", "make it for the user with this `EMAIL`, or this service account; only a Hub admin may")
	scoped := cmd.Flags().Bool("scoped", false, "let it see only this workspace")
	requires(cmd, "name")
	a.takesStdin(cmd, &request)

	return runs(a, cmd, func(ctx context.Context, _ []string) (access.IssuedToken, error) {
		c, err := a.connect(ctx)
		if err != nil {
			return access.IssuedToken{}, err
		}
		if *scoped || cmd.Flags().Changed("workspace") {
			id, err := a.workspaceID(ctx, c)
			if err != nil {
				return access.IssuedToken{}, err
			}
			request.Workspace = &id
		}
		return client.Call[access.IssuedToken](ctx, c, client.Post("/api/tokens", request))
	}, func(p *terminal.Printer, token access.IssuedToken) {
		p.Line("Created the %s token %s. Copy it now; it is not shown again.", token.Kind, p.In(terminal.Strong, token.Name))
		p.Table(nil, []terminal.Row{field(p, "token", token.Secret), field(p, "id", token.ID), field(p, "workspace", scopeOf(token.Token))})
	})
}

func (a *app) tokenList() *cobra.Command {
	var request access.TokensRequest
	cmd := command("list", "List your tokens", "sinaris token list")
	cmd.Flags().StringVar(&request.User, "user", "", "those of the user with this `EMAIL`; only a Hub admin may")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[access.Token], error) {
		return callHub[domain.List[access.Token]](ctx, a, client.Get("/api/tokens", request))
	}, showList("You have no tokens.", []string{"ID", "KIND", "WORKSPACE", "LAST USED", "EXPIRES", "NAME"},
		func(_ *terminal.Printer, token access.Token) terminal.Row {
			return terminal.Row{token.ID, token.Kind, scopeOf(token), timeOrNever(token.LastUsedAt), timeOrNever(token.ExpiresAt), token.Name}
		}))
}

func (a *app) tokenRevoke() *cobra.Command {
	cmd := command(
		"revoke ID", "Stop a token from working, and free the claims that were held with it", "sinaris token revoke 019b56a1-7c1e-7d52-9a0b-3f6c1d2e4a5b",
	)
	return runs(a, cmd, func(ctx context.Context, args []string) (access.Token, error) {
		return callHub[access.Token](ctx, a, client.Request{Method: http.MethodDelete, Path: "/api/tokens" + client.Segment(args[0])})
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
	return localTime(*moment)
}
