package agentcmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/handlers/ops"
)

// shownOfSession is how many dispatches and wakes the text of a session has.
const shownOfSession = 5

func agentShow(a *app.App) *cobra.Command {
	cmd := app.Command("show SESSION", "Show a session, by id or alias, with its latest events and wakes", "sinaris agent show builder")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (activation.Detail, error) {
		return ops.AgentShow.Call(ctx, a.Hub, args[0])
	}, showAgent)
}

func showAgent(p *terminal.Printer, detail activation.Detail) {
	outlook := detail.Activation
	more := []terminal.Row{render.Field(p, "resumable", outlook.Resumable)}
	if u := outlook.Usage; u != (activation.Usage{}) {
		more = append(more, render.Field(p, "usage", fmt.Sprintf("%s tokens, $%.2f", humanize.Comma(u.Tokens()), u.Cost)))
	}
	showSessionWith(p, detail.Session, more)
	showObstacles(p, "What keeps it from being woken", outlook.Obstacles)
	latest := detail.Dispatches[:min(len(detail.Dispatches), shownOfSession)]
	render.Section(p, "Latest events", latest, func(p *terminal.Printer, d dispatch.Dispatch) terminal.Row {
		return terminal.Row{p.In(terminal.Faint, render.Time(d.Event.CreatedAt)), stateOf(p, d), gistOf(d)}
	})
	render.Section(p, "Latest wakes", detail.Wakes[:min(len(detail.Wakes), shownOfSession)], func(p *terminal.Printer, wake activation.Wake) terminal.Row {
		return terminal.Row{p.In(terminal.Faint, render.Time(wake.StartedAt)), outcomeOf(p, wake), wake.Reason}
	})
}

func outcomeOf(p *terminal.Printer, wake activation.Wake) terminal.Styled {
	switch wake.Outcome {
	case "":
		return p.In(terminal.Working, "running")
	case activation.Worked:
		return p.In(terminal.Good, wake.Outcome)
	case activation.Unchanged, activation.Stopped, activation.Interrupted:
		return p.In(terminal.Faint, wake.Outcome)
	default:
		return p.In(terminal.Bad, wake.Outcome)
	}
}

func agentEvents(a *app.App) *cobra.Command {
	var request dispatch.ReceiveRequest
	cmd := app.Command("events", `Take the AgentEvents that wait for this session

Hooks hand them over unasked. This is for a session that has none.`, "sinaris agent events\nsinaris agent events --session builder --peek")
	cmd.Flags().BoolVar(&request.Peek, "peek", false, "leave them queued")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (dispatch.Received, error) {
		received, err := ops.AgentEvents.Call(ctx, a.Hub, request)
		for i := 0; i < len(received.Items) && a.IsOwnCheckout; i++ {
			received.Items[i].WorkspaceRoot = a.Checkout.Root
		}
		return received, err
	}, func(p *terminal.Printer, received dispatch.Received) {
		if len(received.Items) == 0 {
			p.Line("Nothing waits for this session.")
			return
		}
		p.Block("", dispatch.Render(received.Items, ""))
	})
}

func agentTranscript(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("transcript SESSION", `Read the end of a session's conversation, through its runner

Only its owner may, unless they share it. Secrets are taken out before it leaves its machine, and the Hub keeps none of it.`,
		"sinaris agent transcript builder --limit 10")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[activation.Line], error) {
		return ops.AgentTranscript.Call(ctx, a.Hub, args[0], page)
	}, func(p *terminal.Printer, list domain.List[activation.Line]) {
		render.More(p, list.NextCursor)
		for _, line := range slices.Backward(list.Items) {
			p.Line("%s %s", p.In(terminal.Strong, strings.ReplaceAll(line.Role, "_", " ")), p.In(terminal.Faint, fmt.Sprint("#", line.Number)))
			p.Block("  ", line.Text)
			if line.Cut {
				p.Line("  %s", p.In(terminal.Faint, "The rest is cut."))
			}
		}
		if len(list.Items) == 0 {
			p.Line("Nothing has been said yet.")
		}
	})
}

// Usage returns `sinaris usage`.
func Usage(a *app.App) *cobra.Command {
	var request activation.UsageRequest
	cmd := app.Command("usage", "Sum the tokens and cost that hosts have reported of their wakes", "sinaris usage\nsinaris usage --by task")
	app.ChoiceFlag(cmd, cmd.Flags(), &request.By, "by", "", "what to sum by", "session", "task")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[activation.UsageItem], error) {
		return ops.UsageList.Call(ctx, a.Hub, request)
	}, render.List("No host has reported any. They do when a runner has woken them.", []string{"INPUT", "OUTPUT", "CACHED", "COST", "OF"},
		func(_ *terminal.Printer, item activation.UsageItem) terminal.Row {
			if request.By == "task" {
				item.Name = item.ID + " " + item.Name
			}
			return terminal.Row{humanize.Comma(item.Input), humanize.Comma(item.Output), humanize.Comma(item.Cached), fmt.Sprintf("$%.2f", item.Cost), item.Name}
		}))
}
