package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
)

func (a *app) journeyCommand() *cobra.Command {
	return group("journey", "Write and save the users' paths that must keep working",
		`sinaris evaluator journey new "Count a file"
sinaris evaluator journey save .sinaris/journeys/count-a-file.md`,
		a.journeyNew(), a.journeyCheck(), a.journeySave(), a.journeyList(), a.journeyShow(),
		a.journeySwitch("disable", "Take a journey out of the gate and of runs\n\nFor a required one, an agent needs a person's consent.", "Disabled"),
		a.journeySwitch("enable", "Put a disabled journey back", "Enabled"))
}

func (a *app) journeyNew() *cobra.Command {
	var request plan.DraftRequest
	cmd := command("new [TITLE]", "Write a journey's template, at a path that no other clone is given", `sinaris evaluator journey new "Count a file"`)
	return a.drafting(cmd, document.JourneyKind, &request.Title, func() (client.Request, error) {
		return client.Post("/journeys/new", request), nil
	})
}

func (a *app) journeyCheck() *cobra.Command {
	cmd := command("check [FILE]", "Run a journey's gate, and store nothing", "sinaris evaluator journey check .sinaris/journeys/count-a-file.md")
	return onFile(a, cmd, document.JourneyKind, "/journeys/check", submit[plan.Verdict], showVerdict)
}

func (a *app) journeySave() *cobra.Command {
	cmd := command("save [FILE]", `Save a journey

A new revision needs a new run. To weaken a required journey, an agent needs a person's consent.`,
		"sinaris evaluator journey save .sinaris/journeys/count-a-file.md")
	return onFile(a, cmd, document.JourneyKind, "/journeys", publish[evaluator.JourneyResult], func(p *terminal.Printer, result evaluator.JourneyResult) {
		j := result.Journey
		showPublished(p, "Saved", result.Changed, j.ID, j.Revision, j.Title)
		if j.Disabled {
			showNext(p, "it is disabled: `sinaris evaluator journey enable "+j.ID.String()+"`")
		} else if result.Changed {
			showNext(p, "sinaris evaluator run "+j.ID.String())
		}
	})
}

func (a *app) journeyList() *cobra.Command {
	var request evaluator.JourneysRequest
	cmd := command("list", "List journeys, each with its last run", "sinaris evaluator journey list\nsinaris evaluator journey list --milestone M-1")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "only those that count for this `MILESTONE`")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[evaluator.Journey], error) {
		return call[domain.List[evaluator.Journey]](ctx, a, client.Get("/journeys", request))
	}, showList("There are no journeys. Start one with `sinaris evaluator journey new`.", []string{"ID", "KIND", "MILESTONE", "LAST RUN", "TITLE"},
		func(p *terminal.Printer, j evaluator.Journey) terminal.Row {
			var last any = "-"
			if len(j.Runs) > 0 {
				last = runStatusOf(p, j.Runs[0])
			}
			return terminal.Row{j.ID, j.Role(), orDash(j.Milestone), last, j.Title}
		}))
}

func (a *app) journeyShow() *cobra.Command {
	cmd := command("show JOURNEY", "Show a journey, its recent runs and its text", "sinaris evaluator journey show J-1\nsinaris evaluator journey show J-1 --diff")
	return showing(a, cmd, under("/journeys"), func(p *terminal.Printer, detail evaluator.JourneyDetail) {
		j := detail.Journey
		p.Line("%s  %s", p.In(terminal.Strong, j.ID), p.In(terminal.Strong, j.Title))
		p.Table(nil, []terminal.Row{field(p, "kind", j.Role()), field(p, "milestone", orDash(j.Milestone))})
		showSection(p, "Recent runs", j.Runs, runRow)
		showDocument(p, detail.Document)
	})
}

func (a *app) journeySwitch(verb, about, done string) *cobra.Command {
	cmd := command(verb+" JOURNEY", about, "sinaris evaluator journey "+verb+" J-2")
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.JourneyResult, error) {
		return call[evaluator.JourneyResult](ctx, a, client.Post(under("/journeys")(args)+"/"+verb, nil))
	}, func(p *terminal.Printer, result evaluator.JourneyResult) {
		showPublished(p, done, result.Changed, result.Journey.ID, result.Journey.Revision, result.Journey.Title)
	})
}
