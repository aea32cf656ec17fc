package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
)

// browserPatience is how long to wait for a launcher, some of which return only when the browser closes.
const browserPatience = 2 * time.Second

func (a *app) hubCommand() *cobra.Command {
	cmd := command("hub", `Start the Hub, or report the one that is running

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
	a.ignoresCheckout(cmd)
	cmd.AddCommand(a.hubStatus(), a.hubStop(), a.hubLogin())

	return a.acts(cmd, func(ctx context.Context, _ []string) error {
		for _, key := range a.settings.Unknown {
			showWarnings(terminal.New(a.Err), "your config.toml has "+key+", which is no setting")
		}
		opensBrowser := !*noOpen && !a.wantsJSON() && !a.isAgent() && terminal.Is(a.Out)
		if *detach {
			return a.detachHub(ctx, opensBrowser, !*noRunner)
		}
		return a.runHub(ctx, opensBrowser, !*noRunner)
	})
}

// ignoresCheckout is for a command that serves every checkout, and must work in one whose file is broken.
func (a *app) ignoresCheckout(cmd *cobra.Command) {
	cmd.PreRun = func(*cobra.Command, []string) { a.withoutCheckout = true }
}

func (a *app) runHub(ctx context.Context, opensBrowser, withRunner bool) error {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // As it is under nohup.
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, endings...)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	log, err := hub.NewLog(a.Err, a.settings.Operator)
	if err != nil {
		return err
	}
	options := hub.Options{Home: a.home, Settings: a.settings, Log: log}
	if withRunner {
		options.Beside = a.runBesideHub(options.Log)
	}
	options.Ready = func(presence hub.Presence, newLink func() (string, error)) error {
		// What a hosted Hub prints is collected as its log.
		if a.settings.PublicURL != "" && !a.wantsJSON() && !terminal.Is(a.Out) {
			return answer(a, hub.Report{Presence: presence}, showHub("Ctrl-C"))
		}
		link, err := newLink()
		if err != nil {
			return err
		}
		if opensBrowser {
			openBrowser(newLink)
		}
		return answer(a, hub.Report{Presence: presence, LoginURL: link}, showHub("Ctrl-C"))
	}
	for {
		err := hub.Run(ctx, options)
		if !errors.Is(err, hub.ErrRunning) {
			return err
		}
		// The other may be stopping, or may fail to start. Then this one takes its place.
		if presence, err := hub.Find(ctx, a.home); err == nil {
			return a.reportRunning(ctx, presence)
		} else if domain.CodeOf(err) != domain.HubUnreachable || ctx.Err() != nil {
			return err
		}
	}
}

func (a *app) reportRunning(ctx context.Context, presence hub.Presence) error {
	report := hub.Report{Presence: presence, AlreadyRunning: true}
	if !a.isAgent() {
		var err error
		if report.LoginURL, err = a.localLoginLink(ctx, presence); err != nil {
			return err
		}
	}
	return answer(a, report, showHub("sinaris hub stop"))
}

func (a *app) detachHub(ctx context.Context, opensBrowser, withRunner bool) error {
	if terminal.Is(a.Err) {
		terminal.New(a.Err).Line("Starting the Hub; its log is %s", hub.LogPath(a.home))
	}
	report, err := hub.Detach(a.home, a.settings, withRunner)
	if err != nil {
		return err
	}
	if report.AlreadyRunning && a.isAgent() {
		report.LoginURL = ""
	}
	if opensBrowser && !report.AlreadyRunning {
		openBrowser(func() (string, error) { return a.localLoginLink(ctx, report.Presence) })
	}
	return answer(a, report, showHub("sinaris hub stop"))
}

func (a *app) localLoginLink(ctx context.Context, local hub.Presence) (string, error) {
	tokens, err := a.home.LocalTokens()
	if err != nil {
		return "", err
	}
	link, err := client.Call[wire.LoginLink](ctx, client.Client{Server: local.URL, Token: tokens.Personal}, newLoginLink())
	return link.LoginURL, err
}

// loginLinkTo returns a link that signs a browser in, and leads on to a page.
func (a *app) loginLinkTo(ctx context.Context, path string) (string, error) {
	link, err := callHub[wire.LoginLink](ctx, a, newLoginLink())
	return link.LoginURL + "?next=" + path, err
}

func newLoginLink() client.Request {
	return client.Post("/api/login-links", nil)
}

// openBrowser uses a link of its own, so the printed one still works. It is a convenience, and may fail in silence.
func openBrowser(newLink func() (string, error)) {
	link, err := newLink()
	if err != nil {
		return
	}
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	opened := make(chan struct{})
	go func() {
		defer close(opened)
		_ = browser.OpenURL(link)
	}()
	select {
	case <-opened:
	case <-time.After(browserPatience):
	}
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
