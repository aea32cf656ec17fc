package cli

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/demo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/workspace"
)

const demoPace = 900 * time.Millisecond

type demoResult struct {
	Workspace *workspace.Workspace `json:"workspace,omitempty"`
	Board     string               `json:"board_url,omitempty"`
	Root      string               `json:"root,omitempty"`
	// Decision is the question that still waits for the viewer.
	Decision *decision.Decision `json:"decision,omitempty"`
	Removed  bool               `json:"removed"`
}

type demoOptions struct {
	pace                   time.Duration
	remove, noWait, noOpen bool
}

func (a *app) demoCommand() *cobra.Command {
	var options demoOptions
	cmd := command("demo", `Watch scripted sessions build a small tool, in a workspace of its own

They claim tasks, run real checks, talk, and ask you a question; at the end the delivery gate opens. It needs no coding host and no key,
and starts the local Hub if that is not running. Run again, it carries on where it stood.`, "sinaris demo\nsinaris demo --remove")
	cmd.Flags().DurationVar(&options.pace, "pace", demoPace, "how long to pause after each move; JSON output has no pauses unless this is given")
	cmd.Flags().BoolVar(&options.remove, "remove", false, "delete the demo's workspace and its folder")
	cmd.Flags().BoolVar(&options.noWait, "no-wait", false, "do not wait for your answer, as it does at a terminal")
	cmd.Flags().BoolVar(&options.noOpen, "no-open", false, "do not open a browser")
	a.ignoresCheckout(cmd)
	return runs(a, cmd, func(ctx context.Context, _ []string) (demoResult, error) {
		if a.wantsJSON() && !cmd.Flags().Changed("pace") {
			options.pace = 0
		}
		stage, err := a.openStage(ctx, options.remove)
		if err != nil {
			return demoResult{}, err
		}
		defer stage.lock.Close()
		if options.remove {
			return stage.remove(ctx)
		}
		ctx, stop := interruptible(ctx)
		defer stop()
		result, err := a.playDemo(ctx, stage, options)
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

func (a *app) playDemo(ctx context.Context, stage *demoStage, options demoOptions) (result demoResult, err error) {
	if result, err = stage.set(ctx); err != nil {
		return result, err
	}
	progress := terminal.New(a.Err)
	progress.Line("Watch it on the Board: %s", progress.In(terminal.Ready, result.Board))
	if stage.isLocal && !a.isAgent() {
		a.offerSignIn(ctx, progress, result, a.canAsk() && !options.noOpen)
	}
	progress.Line("")
	play := &demo.Play{Root: result.Root, Command: a.commandIn(result), Tell: func(ctx context.Context, session, move string) error {
		progress.Line("%s  %s", progress.In(terminal.Faint, fmt.Sprintf("%-9s", session)), move)
		return pause(ctx, options.pace)
	}}
	if err := play.Plan(ctx); err != nil {
		return result, err
	}
	for {
		if err := play.Build(ctx); err != nil {
			return result, err
		}
		if err := play.Evaluate(ctx); err != nil {
			return result, err
		}
		if result.Decision, err = play.Question(ctx); err != nil || result.Decision == nil || options.noWait || !a.canAsk() {
			return result, err
		}
		progress.Line("\nAnswer the question under Needs you, and its session carries on. Ctrl-C leaves it for later.")
		if _, err := a.awaitAnswer(ctx, *result.Decision, 0); err != nil {
			return result, err
		}
	}
}

// offerSignIn is a convenience: without it, the Board's own page says how to sign in.
func (a *app) offerSignIn(ctx context.Context, progress *terminal.Printer, result demoResult, opensBrowser bool) {
	newLink := func() (string, error) { return a.loginLinkTo(ctx, boardPath(result.Workspace.ID)) }
	if link, err := newLink(); err == nil {
		progress.Line("If you are not signed in:  %s", progress.In(terminal.Ready, link))
	}
	if opensBrowser {
		openBrowser(newLink)
	}
}

// commandIn runs each of the demo's commands in this process, as a command line of its own.
func (a *app) commandIn(where demoResult) func(context.Context, string, ...string) []byte {
	return func(ctx context.Context, session string, args ...string) []byte {
		var out, progress bytes.Buffer
		flags := []string{"--format=json", "--server=" + a.settings.Server, "--workspace=" + where.Workspace.ID.String(), "--session=" + session}
		inner := newApp(slices.Concat(flags, args), Streams{In: bytes.NewReader(nil), Out: &out, Err: &progress})
		inner.dir = where.Root
		inner.execute(ctx, inner.root())
		return out.Bytes()
	}
}

func showDemo(p *terminal.Printer, result demoResult) {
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
