package cli

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
)

const loginPoll = time.Second

type loggedIn struct {
	URL  string `json:"url"`
	User string `json:"user"`
}

func (a *app) loginCommand() *cobra.Command {
	cmd := command("login URL", `Sign this machine in to a hosted Hub

It prints a link to open in a browser, on this machine or another, and then stores a personal and an agent token for that Hub alone.`,
		"sinaris login https://hub.example.com")
	a.ignoresCheckout(cmd)
	noOpen := cmd.Flags().Bool("no-open", false, "do not open a browser")
	return runs(a, cmd, func(ctx context.Context, args []string) (result loggedIn, err error) {
		server, err := config.ParseURL("URL", args[0])
		if err != nil {
			return result, err
		}
		if a.isAgent() {
			return result, domain.Errorf(domain.Forbidden, "only a person may sign a machine in").Next("ask your user to run this in their own terminal")
		}
		tokens, err := a.awaitTokens(ctx, server, !*noOpen && terminal.Is(a.Out))
		if err != nil {
			return result, err
		}
		return loggedIn{server.String(), tokens.User}, a.home.SaveTokensFor(server.String(), config.Tokens{Personal: tokens.Personal, Agent: tokens.Agent})
	}, func(p *terminal.Printer, result loggedIn) {
		p.Line("Signed in to %s as %s.", result.URL, p.In(terminal.Strong, result.User))
		if config.IsLoopback(result.URL) { // No checkout's file may name it.
			showNext(p, "export SINARIS_SERVER="+result.URL)
			return
		}
		showNext(p, "in a repository that does not name this Hub yet, `sinaris init --server "+result.URL+"`")
	})
}

func (a *app) awaitTokens(ctx context.Context, server *url.URL, opensBrowser bool) (tokens access.DeviceTokens, err error) {
	c := client.Client{Server: server.String()}
	machine, _ := os.Hostname() // It is only a label.
	device, err := client.Call[access.Device](ctx, c, client.Post("/api/logins", access.DeviceRequest{Machine: cmp.Or(machine, "a machine")}))
	if err != nil {
		return tokens, err
	}
	link := server.String() + access.DevicePath + "?code=" + url.QueryEscape(device.Code)
	terminal.New(a.Err).Line("Open %s and confirm the code %s.", link, device.Code)
	if opensBrowser {
		openBrowser(func() (string, error) { return link, nil })
	}
	for err == nil && tokens.Personal == "" {
		if err = pause(ctx, loginPoll); err == nil {
			tokens, err = client.Call[access.DeviceTokens](ctx, c, client.Post("/api/logins/claim", access.DeviceClaim{Secret: device.Secret}))
		}
	}
	return tokens, err
}
