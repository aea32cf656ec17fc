package evaluatorcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/doccmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/handlers/ops"
)

func journeyCommand(a *app.App) *cobra.Command {
	return app.Group("journey", "Write and save the users' paths that must keep working",
		`sinaris evaluator journey new "Count a file"
sinaris evaluator journey save .sinaris/journeys/count-a-file.md`,
		journeyNew(a), journeyCheck(a), journeySave(a), journeyList(a), journeyShow(a),
		journeySwitch(a, ops.JourneyDisable, "disable",
			"Take a journey out of the gate and of runs\n\nFor a required one, an agent needs a person's consent.", "Disabled"),
		journeySwitch(a, ops.JourneyEnable, "enable", "Put a disabled journey back", "Enabled"))
}

func journeyNew(a *app.App) *cobra.Command {
	var request plan.DraftRequest
	cmd := app.Command("new [TITLE]", "Write a journey's template, at a path that no other clone is given", `sinaris evaluator journey new "Count a file"`)
	return doccmd.WritesDraft(a, cmd, document.JourneyKind, ops.JourneyNew, &request, &request.Title)
}

func journeyCheck(a *app.App) *cobra.Command {
	cmd := app.Command("check [FILE]", "Run a journey's gate, and store nothing", "sinaris evaluator journey check .sinaris/journeys/count-a-file.md")
	return doccmd.SendsFile(a, cmd, document.JourneyKind, ops.JourneyCheck, documents.Check, render.Verdict)
}

func journeySave(a *app.App) *cobra.Command {
	cmd := app.Command("save [FILE]", `Save a journey

A new revision needs a new run. To weaken a required journey, an agent needs a person's consent.`,
		"sinaris evaluator journey save .sinaris/journeys/count-a-file.md")
	return doccmd.SendsFile(a, cmd, document.JourneyKind, ops.JourneySave, documents.Publish, func(p *terminal.Printer, result evaluator.JourneyResult) {
		j := result.Journey
		render.Published(p, "Saved", result.Changed, j.ID, j.Revision, j.Title)
		if j.Disabled {
			render.Next(p, "it is disabled: `sinaris evaluator journey enable "+j.ID.String()+"`")
		} else if result.Changed {
			render.Next(p, "sinaris evaluator run "+j.ID.String())
		}
	})
}

func journeyList(a *app.App) *cobra.Command {
	var request evaluator.JourneysRequest
	cmd := app.Command("list", "List journeys, each with its last run", "sinaris evaluator journey list\nsinaris evaluator journey list --milestone M-1")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "only those that count for this `MILESTONE`")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[evaluator.Journey], error) {
		return ops.JourneyList.Call(ctx, a.Hub, request)
	}, render.List("There are no journeys. Start one with `sinaris evaluator journey new`.", []string{"ID", "KIND", "MILESTONE", "LAST RUN", "TITLE"},
		func(p *terminal.Printer, j evaluator.Journey) terminal.Row {
			var last any = "-"
			if len(j.Runs) > 0 {
				last = runStatusOf(p, j.Runs[0])
			}
			return terminal.Row{j.ID, j.Role(), render.OrDash(j.Milestone), last, j.Title}
		}))
}

func journeyShow(a *app.App) *cobra.Command {
	cmd := app.Command("show JOURNEY", "Show a journey, its recent runs and its text",
		"sinaris evaluator journey show J-1\nsinaris evaluator journey show J-1 --diff")
	return doccmd.Shows(a, cmd, ops.JourneyShow, func(p *terminal.Printer, detail evaluator.JourneyDetail) {
		j := detail.Journey
		p.Line("%s  %s", p.In(terminal.Strong, j.ID), p.In(terminal.Strong, j.Title))
		p.Table(nil, []terminal.Row{render.Field(p, "kind", j.Role()), render.Field(p, "milestone", render.OrDash(j.Milestone))})
		render.Section(p, "Recent runs", j.Runs, runRow)
		render.Document(p, detail.Document)
	})
}

func journeySwitch(a *app.App, op ops.ByID[evaluator.JourneyResult], verb, about, done string) *cobra.Command {
	cmd := app.Command(verb+" JOURNEY", about, "sinaris evaluator journey "+verb+" J-2")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.JourneyResult, error) {
		return op.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, result evaluator.JourneyResult) {
		render.Published(p, done, result.Changed, result.Journey.ID, result.Journey.Revision, result.Journey.Title)
	})
}
