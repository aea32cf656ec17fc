// Package democmd is `sinaris demo`.
package democmd

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/demo"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/ops"
)

const demoPace = 900 * time.Millisecond

type demoOptions struct {
	pace                   time.Duration
	remove, noWait, noOpen bool
}

// Demo returns `sinaris demo`.
func Demo(a *app.App, tree app.Tree) *cobra.Command {
	var options demoOptions
	cmd := app.Command("demo", `Watch scripted sessions build a small tool, in a workspace of its own

They claim tasks, run real checks, talk, and ask you a question; at the end the delivery gate opens. It needs no coding host and no key,
and starts the local Hub if that is not running. Run again, it carries on where it stood.`, "sinaris demo\nsinaris demo --remove")
	cmd.Flags().DurationVar(&options.pace, "pace", demoPace, "how long to pause after each move; JSON output has no pauses unless this is given")
	cmd.Flags().BoolVar(&options.remove, "remove", false, "delete the demo's workspace and its folder")
	cmd.Flags().BoolVar(&options.noWait, "no-wait", false, "do not wait for your answer, as it does at a terminal")
	cmd.Flags().BoolVar(&options.noOpen, "no-open", false, "do not open a browser")
	a.IgnoreCheckout(cmd)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (demo.Result, error) {
		if a.WantsJSON() && !cmd.Flags().Changed("pace") {
			options.pace = 0
		}
		site, err := demo.Open(ctx, a.SetupEnv(), demo.OpenOptions{ToRemove: options.remove, OnStartingHub: func() {
			terminal.New(a.Err).Line("Starting the Hub; `sinaris hub stop` stops it.")
		}})
		if err != nil {
			return demo.Result{}, err
		}
		defer site.Close()
		if options.remove {
			return site.Remove(ctx)
		}
		ctx, stop := a.Interruptible(ctx)
		defer stop()
		result, err := playDemo(ctx, a, tree, site, options)
		return result, explainDemo(ctx, err)
	}, showDemo)
}

// explainDemo replaces the hints of the demo's own commands, which would be run in the wrong workspace.
func explainDemo(ctx context.Context, err error) error {
	switch code := domain.CodeOf(err); {
	case err != nil && ctx.Err() != nil:
		return domain.Errorf(domain.Timeout, "the demo was stopped").Next("`sinaris demo` carries on from here")
	case code == domain.ProofRequired, code == domain.GateFailed, code == domain.ApprovalRequired:
		return domain.Errorf(code, "the demo cannot reach its end, as happens when its tasks or settings are changed: %s", err).
			Next("undo that in the Hub and run `sinaris demo` again, or start afresh after `sinaris demo --remove`")
	}
	return err
}

func playDemo(ctx context.Context, a *app.App, tree app.Tree, site *demo.Site, options demoOptions) (result demo.Result, err error) {
	if result, err = site.Prepare(ctx); err != nil {
		return result, err
	}
	progress := terminal.New(a.Err)
	progress.Line("Watch it on the Board: %s", progress.In(terminal.Ready, result.Board))
	if site.IsLocal && !a.Hub.IsAgent {
		offerSignIn(ctx, site.Hub, progress, result, a.CanAsk() && !options.noOpen)
	}
	progress.Line("")

	play := &demo.Play{Root: result.Root, Command: commandIn(a, tree, result), Tell: func(ctx context.Context, session, move string) error {
		progress.Line("%s  %s", progress.In(terminal.Faint, fmt.Sprintf("%-9s", session)), move)
		return work.Pause(ctx, options.pace)
	}}
	if err := play.Plan(ctx); err != nil {
		return result, err
	}
	for {
		result.Decision, err = play.Deliver(ctx)
		if err != nil || result.Decision == nil || options.noWait || !a.CanAsk() {
			return result, err
		}
		progress.Line("\nAnswer the question under Needs you, and its session carries on. Ctrl-C leaves it for later.")
		if _, err := a.AwaitAnswer(ctx, site.Hub, *result.Decision, 0); err != nil {
			return result, err
		}
	}
}

// offerSignIn is a convenience: without it, the Board's own page says how to sign in.
func offerSignIn(ctx context.Context, hub ops.Caller, progress *terminal.Printer, result demo.Result, opensBrowser bool) {
	newLink := func() (string, error) {
		link, err := ops.HubLogin.Call(ctx, hub)
		return link.LoginURL + "?next=" + setup.BoardPath(result.Workspace.ID), err
	}
	if link, err := newLink(); err == nil {
		progress.Line("If you are not signed in:  %s", progress.In(terminal.Ready, link))
	}
	if opensBrowser {
		app.OpenBrowser(newLink)
	}
}

// commandIn runs each of the demo's commands in this process, as a command line of its own.
func commandIn(a *app.App, tree app.Tree, where demo.Result) func(context.Context, string, ...string) []byte {
	return func(ctx context.Context, session string, args ...string) []byte {
		var out bytes.Buffer
		flags := []string{"--format=json", "--server=" + a.Settings.Server, "--workspace=" + where.Workspace.ID.String(), "--session=" + session}
		inner := app.New(slices.Concat(flags, args), app.Streams{In: bytes.NewReader(nil), Out: &out, Err: io.Discard})
		inner.Origin.Dir = where.Root
		inner.Execute(ctx, tree(inner))
		return out.Bytes()
	}
}

func showDemo(p *terminal.Printer, result demo.Result) {
	switch {
	case result.Removed:
		p.Line("The demo is removed.")
		return
	case result.Workspace == nil:
		p.Line("There is no demo on this machine. One that was made elsewhere is deleted in its workspace's Settings.")
		return
	}
	p.Line("\n%s", p.In(terminal.Good, "The first milestone is done and proved, and its gate is open."))
	rows := []terminal.Row{{"  Board", p.In(terminal.Ready, result.Board)}, {"  Files", result.Root}}
	if result.Decision != nil {
		rows = append(rows, terminal.Row{"  Waiting", "answer " + result.Decision.ID.String() + " under Needs you, then run `sinaris demo` again"})
	}
	p.Table(nil, append(rows, terminal.Row{"  Remove", "sinaris demo --remove"}, terminal.Row{"  Next", "run `sinaris init` in a repository of your own"}))
}
