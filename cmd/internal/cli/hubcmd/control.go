package hubcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/handlers/ops"
	"github.com/sinaris/sinaris/handlers/wire"
)

type hubState struct {
	Running bool   `json:"running"`
	URL     string `json:"url,omitempty"`
	// PID and Version are known only of the local Hub.
	PID     int    `json:"pid,omitempty"`
	Version string `json:"version,omitempty"`
}

func hubStatus(a *app.App) *cobra.Command {
	cmd := app.Command("status", "Say whether the Hub is running and ready\n\nIt exits with 5 if it is not.", "sinaris hub status")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (hubState, error) {
		server, isLocal, err := a.Dialer.ReadyServer(ctx)
		if err != nil || !isLocal {
			return hubState{Running: true, URL: server}, err
		}
		local, err := hub.Find(ctx, a.Home)
		return hubState{Running: true, URL: server, PID: local.PID, Version: local.Version}, err
	}, func(p *terminal.Printer, state hubState) {
		p.Line("The Hub is running at %s", p.In(terminal.Strong, state.URL))
	})
}

type hubStopped struct {
	WasRunning bool `json:"was_running"`
}

func hubStop(a *app.App) *cobra.Command {
	cmd := app.Command("stop", "Stop the local Hub and its Postgres", "sinaris hub stop")
	a.IgnoreCheckout(cmd)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (hubStopped, error) {
		wasRunning, err := hub.Stop(ctx, a.Home)
		return hubStopped{wasRunning}, err
	}, func(p *terminal.Printer, stopped hubStopped) {
		if stopped.WasRunning {
			p.Line("The Hub has stopped.")
		} else {
			p.Line("No Hub was running.")
		}
	})
}

func hubLogin(a *app.App) *cobra.Command {
	cmd := app.Command("login", "Print a link that signs a browser in\n\nIt works once, within an hour. An agent cannot ask for one.", "sinaris hub login")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (wire.LoginLink, error) {
		return ops.HubLogin.Call(ctx, a.Hub)
	}, func(p *terminal.Printer, link wire.LoginLink) {
		p.Line("%s", link.LoginURL)
	})
}
