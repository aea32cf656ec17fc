package hubcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/connect"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

type loggedIn struct {
	URL  string `json:"url"`
	User string `json:"user"`
}

// Login returns `sinaris login`.
func Login(a *app.App) *cobra.Command {
	cmd := app.Command("login URL", `Sign this machine in to a hosted Hub

It prints a link to open in a browser, on this machine or another, and then stores a personal and an agent token for that Hub alone.`,
		"sinaris login https://hub.example.com")
	a.IgnoreCheckout(cmd)
	noOpen := cmd.Flags().Bool("no-open", false, "do not open a browser")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (result loggedIn, err error) {
		server, err := config.ParseURL("URL", args[0])
		if err != nil {
			return result, err
		}
		if a.Hub.IsAgent {
			return result, domain.Errorf(domain.Forbidden, "only a person may sign a machine in").Next("ask your user to run this in their own terminal")
		}
		user, err := connect.LogIn(ctx, a.Home, server, func(link, code string) {
			terminal.New(a.Err).Line("Open %s and confirm the code %s.", link, code)
			if !*noOpen && terminal.Is(a.Out) {
				app.OpenBrowser(func() (string, error) { return link, nil })
			}
		})
		return loggedIn{URL: server.String(), User: user}, err
	}, func(p *terminal.Printer, result loggedIn) {
		p.Line("Signed in to %s as %s.", result.URL, p.In(terminal.Strong, result.User))
		if config.IsLoopback(result.URL) { // No checkout's file may name it.
			render.Next(p, "export SINARIS_SERVER="+result.URL)
			return
		}
		render.Next(p, "in a repository that does not name this Hub yet, `sinaris init --server "+result.URL+"`")
	})
}
