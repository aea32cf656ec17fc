package agentcmd

import (
	"context"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Runner returns `sinaris runner`.
func Runner(a *app.App) *cobra.Command {
	cmd := app.Command("runner", `Resume this machine's sessions when the Hub has something for them

It works only in checkouts where you have run init, and gives a host no permission but what your runner.toml does.
A local Hub runs one already. Stopping it ends the hosts that it has started, and their events are delivered again later.`,
		"sinaris runner\nsinaris runner --once\nsinaris runner --server https://hub.example.com")
	once := cmd.Flags().Bool("once", false, "deliver what is due, wait for it, and exit")
	a.IgnoreCheckout(cmd)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (list domain.List[activation.Wake], err error) {
		ctx, stop := a.Interruptible(ctx)
		defer stop()
		r, err := newRunner(ctx, a, *once)
		if err != nil {
			return list, err
		}
		list.Items = []activation.Wake{}
		if *once {
			list.Items, err = r.Once(ctx)
			return list, err
		}
		r.Log.InfoContext(ctx, "waiting for orders", "checkouts", len(runner.Enrolled(r.Home, r.Server)), "settings", runner.SettingsPath(r.Home))
		r.Run(ctx)
		return list, nil
	}, func(p *terminal.Printer, list domain.List[activation.Wake]) {
		if *once {
			render.List("Nothing was due. `sinaris why SESSION` says why one is not woken.", []string{"SESSION", "EVENTS", "OUTCOME", "REASON"},
				func(p *terminal.Printer, wake activation.Wake) terminal.Row {
					return terminal.Row{wake.Alias, len(wake.Dispatches), outcomeOf(p, wake), wake.Reason}
				})(p, list)
		}
	})
}

// newRunner refuses at once what would otherwise only show in its log. One that stays can wait for a Hub that is away.
func newRunner(ctx context.Context, a *app.App, needsHub bool) (*runner.Runner, error) {
	if _, err := runner.LoadSettings(a.Home); err != nil {
		return nil, err
	}
	r := &runner.Runner{Home: a.Home, Dial: a.Dialer.Dial, Log: slog.New(slog.NewTextHandler(a.Err, nil))}
	if _, err := ops.HubVersion.Call(ctx, r.Hub()); err != nil && (needsHub || domain.CodeOf(err) != domain.HubUnreachable) {
		return nil, err
	}
	if strings.HasPrefix(os.Getenv("SINARIS_TOKEN"), access.PersonalPrefix) {
		a.Warn("woken agents get SINARIS_TOKEN, which is a personal one; use one from `sinaris token create --agent`")
	}
	r.Server = a.Dialer.RemoteServer(ctx)
	return r, nil
}
