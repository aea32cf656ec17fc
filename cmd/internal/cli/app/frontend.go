package app

import (
	"bufio"
	"context"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// frontend is the terminal, as workflows reach it. All that it says goes to standard error.
type frontend struct {
	app *App
}

func (f frontend) Warn(warning string) {
	f.app.Tell(func(p *terminal.Printer) { render.Warnings(p, warning) })
}

func (f frontend) ShowCheck(command string) {
	if show := f.app.Origin.ShowStep; show != nil {
		show("$ " + command)
	}
	if terminal.Is(f.app.Err) {
		f.app.Tell(func(p *terminal.Printer) { p.Line("%s", p.In(terminal.Faint, "$ "+command)) })
	}
}

func (f frontend) NewProgress() work.Progress {
	return terminal.NewProgress(f.app.Err)
}

func (f frontend) Confirm(question string, lines ...string) bool {
	if !f.app.CanAsk() {
		return false
	}
	f.app.Tell(func(p *terminal.Printer) {
		for _, line := range lines {
			p.Line("  %s", line)
		}
		p.Line("%s [y/N]", p.In(terminal.Strong, question))
	})
	typed, _ := bufio.NewReader(f.app.In).ReadString('\n') // The end of input is a no.
	typed = strings.ToLower(strings.TrimSpace(typed))
	return typed == "y" || typed == "yes"
}

func (frontend) Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return process.Interruptible(ctx)
}

// Tell prints progress to standard error. Goroutines that call it take turns.
func (a *App) Tell(show func(*terminal.Printer)) {
	a.telling.Lock()
	defer a.telling.Unlock()
	show(terminal.New(a.Err))
}

// CanAsk reports whether a person is at the terminal.
func (a *App) CanAsk() bool {
	return !a.WantsJSON() && !a.Hub.IsAgent && terminal.Is(a.In) && terminal.Is(a.Err)
}

// AwaitAnswer is [work.AwaitAnswer], and says what it waits for.
func (a *App) AwaitAnswer(ctx context.Context, hub ops.Caller, asked decision.Decision, timeout time.Duration) (lifecycle.DecisionResult, error) {
	a.Tell(func(p *terminal.Printer) {
		p.Line("%s", p.In(terminal.Faint, "Waiting for an answer to "+asked.ID.String()))
	})
	return work.AwaitAnswer(ctx, hub, asked, timeout)
}
