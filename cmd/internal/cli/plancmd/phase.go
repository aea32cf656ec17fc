package plancmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/doccmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Phase returns `sinaris phase`.
func Phase(a *app.App) *cobra.Command {
	return app.Group("phase", "Design phases, and turn each design into tasks",
		`sinaris phase new "Count words" --milestone first-release
sinaris phase save .sinaris/phases/count-words.md`,
		phaseNew(a), phaseCheck(a), PhaseSave(a), phaseList(a), phaseShow(a))
}

func phaseNew(a *app.App) *cobra.Command {
	var request plan.PhaseDraftRequest
	cmd := app.Command("new [TITLE]", "Write a design's template, at a path that no other clone is given",
		"sinaris phase new \"Count words\" --milestone first-release\nsinaris phase new --proposal P-1")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "its `MILESTONE` (default: the proposal's, or the only one with work left)")
	cmd.Flags().StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` that it designs")
	return doccmd.WritesDraft(a, cmd, document.PhaseKind, ops.PhaseNew, &request, &request.Title)
}

func phaseCheck(a *app.App) *cobra.Command {
	cmd := app.Command("check [FILE]", "Run a design's gate, and store nothing", "sinaris phase check .sinaris/phases/count-words.md")
	return doccmd.SendsFile(a, cmd, document.PhaseKind, ops.PhaseCheck, documents.Check, render.Verdict)
}

// PhaseSave returns `sinaris phase save`.
func PhaseSave(a *app.App) *cobra.Command {
	cmd := app.Command("save [FILE]", `Save a design, and bring its phase's tasks into line with it

Tasks are matched by key: progress stays, new ones are created, and dropped ones that no one has begun are cancelled.
A task that changes after it was claimed is flagged, until its owner acknowledges the difference.`,
		"sinaris phase save .sinaris/phases/count-words.md")
	return doccmd.SendsFile(a, cmd, document.PhaseKind, ops.PhaseSave, documents.Publish, func(p *terminal.Printer, result plan.PhaseResult) {
		render.Published(p, "Saved", result.Changed, result.Phase.ID, result.Phase.Revision, result.Phase.Title)
		render.TaskIDs(p, "Created", result.Created)
		render.TaskIDs(p, "Updated", result.Updated)
		render.TaskIDs(p, "Cancelled", result.Cancelled)
		render.TaskIDs(p, "Flagged", result.Flagged)
		if result.Phase.WaitsFor != nil {
			p.Line("It starts when %s has ended.", result.Phase.WaitsFor)
		} else if result.Phase.Progress.Ready > 0 {
			render.Next(p, "sinaris task claim")
		}
	})
}

func phaseList(a *app.App) *cobra.Command {
	var request plan.PhaseListRequest
	cmd := app.Command("list", "List phases by milestone, in the order that they run", "sinaris phase list\nsinaris phase list --milestone scripting")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "only those of this `MILESTONE`")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[plan.Phase], error) {
		return ops.PhaseList.Call(ctx, a.Hub, request)
	}, render.List("There are no such phases. Start a design with `sinaris phase new`.",
		[]string{"ID", "MILESTONE", "STATUS", "TITLE", "PROGRESS"}, phaseRow))
}

func phaseRow(p *terminal.Printer, phase plan.Phase) terminal.Row {
	return terminal.Row{phase.ID, phase.Milestone, render.Stage(p, phase.Status), phase.Title, p.In(terminal.Faint, render.Progress(phase.Progress))}
}

func showPhases(p *terminal.Printer, phases []plan.Phase) {
	render.Section(p, "Phases", phases, phaseRow)
}

func phaseShow(a *app.App) *cobra.Command {
	cmd := app.Command("show PHASE", "Show a phase, its tasks and its design", "sinaris phase show PH-1\nsinaris phase show count-words --diff")
	return doccmd.Shows(a, cmd, ops.PhaseShow, showPhase)
}

func showPhase(p *terminal.Printer, detail plan.PhaseDetail) {
	phase := detail.Phase
	p.Line("%s  %s", p.In(terminal.Strong, phase.ID), p.In(terminal.Strong, phase.Title))
	rows := []terminal.Row{
		render.Field(p, "status", render.Stage(p, phase.Status)), render.Field(p, "progress", render.Progress(phase.Progress)),
		render.Field(p, "milestone", phase.Milestone), render.Field(p, "proposal", render.OrDash(phase.Proposal)),
	}
	if phase.WaitsFor != nil {
		rows = append(rows, render.Field(p, "waits for", phase.WaitsFor))
	}
	if len(detail.CriticalPath) > 0 {
		rows = append(rows, render.Field(p, "critical path", domain.JoinIDs(detail.CriticalPath, " → ")))
	}
	p.Table(nil, rows)
	render.Section(p, "Tasks", detail.Tasks, func(p *terminal.Printer, t task.Summary) terminal.Row {
		return terminal.Row{t.ID, render.Lane(p, t), t.Key, render.Title(t)}
	})
	render.Document(p, detail.Document)
}
