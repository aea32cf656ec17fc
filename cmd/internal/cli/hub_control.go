package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/handlers/wire"
)

type hubState struct {
	Running bool   `json:"running"`
	URL     string `json:"url,omitempty"`
	// PID and Version are known only of the local Hub.
	PID     int    `json:"pid,omitempty"`
	Version string `json:"version,omitempty"`
}

func (a *app) hubStatus() *cobra.Command {
	cmd := command("status", "Say whether the Hub is running and ready\n\nIt exits with 5 if it is not.", "sinaris hub status")
	return runs(a, cmd, func(ctx context.Context, _ []string) (hubState, error) {
		server, isLocal, err := a.server(ctx)
		if err != nil {
			return hubState{}, err
		}
		if _, err := client.Call[struct{}](ctx, client.Client{Server: server}, client.Get("/readyz", nil)); err != nil || !isLocal {
			return hubState{Running: true, URL: server}, err
		}
		local, err := hub.Find(ctx, a.home)
		return hubState{Running: true, URL: server, PID: local.PID, Version: local.Version}, err
	}, func(p *terminal.Printer, state hubState) {
		p.Line("The Hub is running at %s", p.In(terminal.Strong, state.URL))
	})
}

type hubStopped struct {
	WasRunning bool `json:"was_running"`
}

func (a *app) hubStop() *cobra.Command {
	cmd := command("stop", "Stop the local Hub and its Postgres", "sinaris hub stop")
	a.ignoresCheckout(cmd)
	return runs(a, cmd, func(ctx context.Context, _ []string) (hubStopped, error) {
		wasRunning, err := hub.Stop(ctx, a.home)
		return hubStopped{wasRunning}, err
	}, func(p *terminal.Printer, stopped hubStopped) {
		if stopped.WasRunning {
			p.Line("The Hub has stopped.")
		} else {
			p.Line("No Hub was running.")
		}
	})
}

func (a *app) hubLogin() *cobra.Command {
	cmd := command("login", "Print a link that signs a browser in\n\nIt works once, within an hour. An agent cannot ask for one.", "sinaris hub login")
	return runs(a, cmd, func(ctx context.Context, _ []string) (wire.LoginLink, error) {
		return callHub[wire.LoginLink](ctx, a, newLoginLink())
	}, func(p *terminal.Printer, link wire.LoginLink) {
		p.Line("%s", link.LoginURL)
	})
}
