package cli

import (
	"context"
	"log/slog"
	"os"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/activation"
)

// runnerName is also the host that a runner names, so that it counts as an agent whatever its token.
const runnerName = "runner"

func (a *app) runnerCommand() *cobra.Command {
	cmd := command(runnerName, `Resume this machine's sessions when the Hub has something for them

It works only in checkouts where you have run init, and gives a host no permission but what your runner.toml does.
A local Hub runs one already. Stopping it ends the hosts that it has started, and their events are delivered again later.`,
		"sinaris runner\nsinaris runner --once\nsinaris runner --server https://hub.example.com")
	once := cmd.Flags().Bool("once", false, "deliver what is due, wait for it, and exit")
	a.ignoresCheckout(cmd)
	return runs(a, cmd, func(ctx context.Context, _ []string) (list domain.List[activation.Wake], err error) {
		ctx, stop := interruptible(ctx)
		defer stop()
		r, err := a.newRunner(ctx, *once)
		if err != nil {
			return list, err
		}
		if list.Items = []activation.Wake{}; *once {
			list.Items, err = r.Once(ctx)
			return list, err
		}
		r.Log.InfoContext(ctx, "waiting for orders", "checkouts", len(runner.Enrolled(r.Home, r.Server)), "settings", runner.SettingsPath(r.Home))
		r.Run(ctx)
		return list, nil
	}, func(p *terminal.Printer, list domain.List[activation.Wake]) {
		if *once {
			showList("Nothing was due. `sinaris why SESSION` says why one is not woken.", []string{"SESSION", "EVENTS", "OUTCOME", "REASON"},
				func(p *terminal.Printer, wake activation.Wake) terminal.Row {
					return terminal.Row{wake.Alias, len(wake.Dispatches), outcomeOf(p, wake), wake.Reason}
				})(p, list)
		}
	})
}

// newRunner refuses at once what would otherwise only show in its log. One that stays can wait for a Hub that is away.
func (a *app) newRunner(ctx context.Context, needsHub bool) (*runner.Runner, error) {
	a.shell, a.withoutSession = hosts.Shell{Host: runnerName}, true
	if _, err := runner.LoadSettings(a.home); err != nil {
		return nil, err
	}
	if _, err := callHub[struct{}](ctx, a, client.Get("/api/version", nil)); err != nil && (needsHub || domain.CodeOf(err) != domain.HubUnreachable) {
		return nil, err
	}
	if strings.HasPrefix(os.Getenv("SINARIS_TOKEN"), access.PersonalPrefix) {
		showWarnings(terminal.New(a.Err), "woken agents get SINARIS_TOKEN, which is a personal one; use one from `sinaris token create --agent`")
	}
	return &runner.Runner{Home: a.home, Server: a.recordedServer(ctx), Connect: a.connect, Log: slog.New(slog.NewTextHandler(a.Err, nil))}, nil
}

// recordedServer returns the Hub's address as a runner's checkouts hold it.
func (a *app) recordedServer(ctx context.Context) string {
	if address, isLocal, _ := a.server(ctx); !isLocal {
		return address
	}
	return ""
}

// runBesideHub is the runner of a local Hub. It must not look for that Hub as other commands do, which would drop its lock.
func (a *app) runBesideHub(log *slog.Logger) func(context.Context, hub.Presence) {
	return func(ctx context.Context, presence hub.Presence) {
		connect := func(context.Context) (client.Client, error) {
			tokens, err := a.home.LocalTokens()
			return client.Client{Server: presence.URL, Token: tokens.Agent, Host: runnerName}, err
		}
		(&runner.Runner{Home: a.home, Connect: connect, Log: log}).Run(ctx)
	}
}

// allowRunner lets runners work in this checkout. It returns the path of their settings if it has had to write them.
func (a *app) allowRunner(ctx context.Context, workspace uuid.UUID) (wrote string, err error) {
	isWritten, err := runner.WriteFirstSettings(a.home)
	if isWritten {
		wrote = runner.SettingsPath(a.home)
	}
	if err != nil {
		return "", err
	}
	return wrote, runner.Enrol(a.home, runner.Checkout{Root: a.checkout.Root, Workspace: workspace, Server: a.recordedServer(ctx)})
}
