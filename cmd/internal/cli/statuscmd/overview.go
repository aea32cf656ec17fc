package statuscmd

import (
	"context"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/status"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
)

// firstStep is where someone stands who is in no workspace yet, or has no Hub to ask.
type firstStep struct {
	Next plan.Step `json:"next"`
}

// Overview gives the root its work: it says where the user stands, and what to do next.
func Overview(ctx context.Context, a *app.App) error {
	if step, isNeeded := stepBeforeStatus(ctx, a); isNeeded {
		return app.Answer(a, firstStep{step}, showFirstStep)
	}
	result, err := status.Get(ctx, a.Env)
	if err != nil {
		return err
	}
	return app.Answer(a, result, func(p *terminal.Printer, result status.Result) {
		showStatus(p, result)
		p.Line("\n%s", p.In(terminal.Faint, "`sinaris --help` lists the commands."))
	})
}

func stepBeforeStatus(ctx context.Context, a *app.App) (step plan.Step, isNeeded bool) {
	server, _, err := a.Dialer.Server(ctx)
	switch {
	case domain.CodeOf(err) == domain.HubUnreachable:
		return plan.Step{Command: "sinaris hub --detach", Reason: "No Hub is running."}, true
	case err == nil && a.Settings.Workspace == "":
		return plan.Step{Command: "sinaris init", Reason: "The Hub is " + server + ", and " + a.Checkout.Root + " is in no workspace."}, true
	}
	return plan.Step{}, false
}

func showFirstStep(p *terminal.Printer, first firstStep) {
	p.Line("Sinaris tracks, resumes and proves the work of coding agents.")
	p.Line("%s\n", first.Next.Reason)
	p.Table(nil, []terminal.Row{
		{"  Next", p.In(terminal.Strong, first.Next.Command)},
		{"  Or", "`sinaris demo`, to watch scripted sessions at work"},
		{"  Help", "sinaris --help"},
	})
}
