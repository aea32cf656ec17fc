// Package hubcmd is the commands that start, stop, back up and sign in to a Hub.
package hubcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Hub returns `sinaris hub`.
func Hub(a *app.App) *cobra.Command {
	cmd := app.Command("hub", `Start the Hub, or report the one that is running

With no database URL it runs a private Postgres in your data folder.
It prints a link that signs a browser in, once.`,
		`sinaris hub
sinaris hub --detach
sinaris hub --listen 0.0.0.0:7411 --public-url https://hub.example.com --database-url postgres://db/sinaris`)
	flags := cmd.Flags()
	flags.String("listen", "", "the `HOST:PORT` to listen on (default "+hub.DefaultAddress+", or any free port if that is taken)")
	flags.String("public-url", "", "the `URL` at which people reach it, behind a proxy or from other machines")
	flags.String("database-url", "", "the `URL` of an outside Postgres, 15 or newer")
	detach := flags.Bool("detach", false, "run it in the background, and return once it is ready")
	noOpen := flags.Bool("no-open", false, "do not open a browser")
	noRunner := flags.Bool("no-runner", false, "start no runner beside a local Hub")
	cmd.SuggestFor = []string{"start", "serve", "server"}
	a.IgnoreCheckout(cmd)
	cmd.AddCommand(hubStatus(a), hubStop(a), hubLogin(a))

	return a.RunsAndAnswers(cmd, func(ctx context.Context, _ []string) error {
		for _, key := range a.Settings.Unknown {
			a.Warn("your config.toml has " + key + ", which is no setting")
		}
		opensBrowser := !*noOpen && !a.WantsJSON() && !a.Hub.IsAgent && terminal.Is(a.Out)
		if *detach {
			return detachHub(ctx, a, opensBrowser, !*noRunner)
		}
		return runHub(ctx, a, opensBrowser, !*noRunner)
	})
}

func runHub(ctx context.Context, a *app.App, opensBrowser, withRunner bool) error {
	ctx, stop := a.Interruptible(ctx)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	log, err := hub.NewLog(a.Err, a.Settings.Operator)
	if err != nil {
		return err
	}
	options := hub.Options{Home: a.Home, Settings: a.Settings, Log: log}
	if withRunner {
		options.Beside = func(ctx context.Context, presence hub.Presence) {
			// This must not look for its Hub as other commands do, which would drop that Hub's lock.
			runner.ForLocalHub(a.Home, presence.URL, log).Run(ctx)
		}
	}
	options.Ready = func(presence hub.Presence, newLink func() (string, error)) error {
		// What a hosted Hub prints is collected as its log.
		if a.Settings.PublicURL != "" && !a.WantsJSON() && !terminal.Is(a.Out) {
			return app.Answer(a, hub.Report{Presence: presence}, showHub("Ctrl-C"))
		}
		link, err := newLink()
		if err != nil {
			return err
		}
		if opensBrowser {
			app.OpenBrowser(newLink)
		}
		return app.Answer(a, hub.Report{Presence: presence, LoginURL: link}, showHub("Ctrl-C"))
	}
	for {
		err := hub.Run(ctx, options)
		if !errors.Is(err, hub.ErrRunning) {
			return err
		}
		// The other may be stopping, or may fail to start. Then this one takes its place.
		if presence, err := hub.Find(ctx, a.Home); err == nil {
			return reportRunning(ctx, a, presence)
		} else if domain.CodeOf(err) != domain.HubUnreachable || ctx.Err() != nil {
			return err
		}
	}
}

func reportRunning(ctx context.Context, a *app.App, presence hub.Presence) error {
	report := hub.Report{Presence: presence, AlreadyRunning: true}
	if !a.Hub.IsAgent {
		var err error
		if report.LoginURL, err = localLoginLink(ctx, a, presence); err != nil {
			return err
		}
	}
	return app.Answer(a, report, showHub("sinaris hub stop"))
}

func detachHub(ctx context.Context, a *app.App, opensBrowser, withRunner bool) error {
	if terminal.Is(a.Err) {
		terminal.New(a.Err).Line("Starting the Hub; its log is %s", hub.LogPath(a.Home))
	}
	report, err := hub.Detach(a.Home, a.Settings, withRunner)
	if err != nil {
		return err
	}
	if report.AlreadyRunning && a.Hub.IsAgent {
		report.LoginURL = ""
	}
	if opensBrowser && !report.AlreadyRunning {
		app.OpenBrowser(func() (string, error) { return localLoginLink(ctx, a, report.Presence) })
	}
	return app.Answer(a, report, showHub("sinaris hub stop"))
}

func localLoginLink(ctx context.Context, a *app.App, local hub.Presence) (string, error) {
	tokens, err := a.Home.LocalTokens()
	if err != nil {
		return "", err
	}
	link, err := ops.HubLogin.Call(ctx, client.Client{Server: local.URL, Token: tokens.Personal})
	return link.LoginURL, err
}

func showHub(howToStop string) func(*terminal.Printer, hub.Report) {
	return func(p *terminal.Printer, report hub.Report) {
		state := "running"
		if report.AlreadyRunning {
			state = "already running, with the settings that it started with,"
		}
		p.Line("The Hub is %s at %s", state, p.In(terminal.Strong, report.URL))
		p.Line("")
		signIn := p.In(terminal.Ready, report.LoginURL)
		if report.LoginURL == "" {
			signIn = p.In(terminal.Plain, "a person runs `sinaris hub login` in their own terminal")
		}
		p.Table(nil, []terminal.Row{
			{"  Sign in", signIn},
			{"  Next", "`sinaris demo` to watch it work, or `sinaris init` in a repository"},
			{"  Stop", howToStop},
		})
	}
}
