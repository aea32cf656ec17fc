package agentcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Dispatch returns `sinaris dispatch`.
func Dispatch(a *app.App) *cobra.Command {
	var request activation.DispatchesRequest
	list := app.Command("list", "List dispatches, newest first", "sinaris dispatch list --state queued\nsinaris dispatch list --to builder --format json")
	list.Flags().StringVar(&request.To, "to", "", "only those for this `SESSION`")
	list.Flags().StringVar(&request.Task, "task", "", "only those about this `TASK`")
	app.ChoiceFlag(list, list.Flags(), &request.State, "state", "", "only this state", dispatch.States()...)
	app.PageFlags(list, &request.Page)
	app.Runs(a, list, func(ctx context.Context, _ []string) (domain.List[dispatch.Dispatch], error) {
		return ops.DispatchList.Call(ctx, a.Hub, request)
	}, render.List("There are no such dispatches.", []string{"ID", "STATE", "TO", "EVENT"}, func(p *terminal.Printer, d dispatch.Dispatch) terminal.Row {
		return terminal.Row{p.In(terminal.Faint, d.ID), stateOf(p, d), d.Event.Session.Alias, gistOf(d)}
	}))

	drop := app.Command(
		"drop DISPATCH", "Give up one that is queued or has failed\n\nOnly a person may.", "sinaris dispatch drop 019b5a3c-7e10-7c52-9d1e-4f6a8b2c0d11",
	)
	app.Runs(a, drop, func(ctx context.Context, args []string) (dispatch.Result, error) {
		return ops.DispatchDrop.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, result dispatch.Result) {
		p.Line("Dropped %s to %s", result.Dispatch.Event.Type.Words(), p.In(terminal.Strong, result.Dispatch.Event.Session.Alias))
	})
	return app.Group("dispatch", "See how events stand on their way to sessions", "sinaris dispatch list", list, drop)
}

func stateOf(p *terminal.Printer, d dispatch.Dispatch) terminal.Styled {
	tones := map[dispatch.State]terminal.Tone{dispatch.Queued: terminal.Ready, dispatch.Delivering: terminal.Working, dispatch.Failed: terminal.Bad}
	return p.In(cmp.Or(tones[d.State], terminal.Faint), d.State)
}

// gistOf says what a dispatch carries, and why it stands as it does, on one line.
func gistOf(d dispatch.Dispatch) string {
	gist := d.Event.Type.Words() + " from " + d.Event.Source.Name
	if d.Event.Task != nil {
		gist += " about " + d.Event.Task.ID.String()
	}
	if d.Reason != "" {
		gist += " (" + d.Reason + ")"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %.100s", gist, domain.OneLine(d.Event.UserPayload)), ": ")
}

// Recovery returns `sinaris recovery`.
func Recovery(a *app.App) *cobra.Command {
	var page domain.Page
	list := app.Command("list", "List lapsed claims, dead sessions, stuck dispatches and spent budgets, each with the command that mends it",
		"sinaris recovery list")
	app.PageFlags(list, &page)
	app.Runs(a, list, func(ctx context.Context, _ []string) (domain.List[activation.Trouble], error) {
		return ops.RecoveryList.Call(ctx, a.Hub, page)
	}, func(p *terminal.Printer, troubles domain.List[activation.Trouble]) {
		if len(troubles.Items) == 0 {
			p.Line("Nothing needs mending.")
		}
		for _, trouble := range troubles.Items {
			p.Line("%s %s", p.In(terminal.Working, strings.ReplaceAll(trouble.Kind, "_", " ")+":"), trouble.Message)
			p.Line("  %s %s", p.In(terminal.Faint, "next:"), trouble.Command)
		}
		render.More(p, troubles.NextCursor)
	})
	return app.Group("recovery", "Find what will not mend itself", "sinaris recovery list", list)
}
