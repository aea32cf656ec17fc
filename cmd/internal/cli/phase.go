package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
)

func (a *app) phaseCommand() *cobra.Command {
	return group("phase", "Design phases, and turn each design into tasks",
		`sinaris phase new "Count words" --milestone first-release
sinaris phase save .sinaris/phases/count-words.md`,
		a.phaseNew(), a.phaseCheck(), a.phaseSave(), a.phaseList(), a.phaseShow())
}

func (a *app) phaseNew() *cobra.Command {
	var request plan.PhaseDraftRequest
	cmd := command("new [TITLE]", "Write a design's template, at a path that no other clone is given",
		"sinaris phase new \"Count words\" --milestone first-release\nsinaris phase new --proposal P-1")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "its `MILESTONE` (default: the proposal's, or the only one with work left)")
	cmd.Flags().StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` that it designs")
	return a.drafting(cmd, document.PhaseKind, &request.Title, func() (client.Request, error) {
		return client.Post("/phases/new", request), nil
	})
}

func (a *app) phaseCheck() *cobra.Command {
	cmd := command("check [FILE]", "Run a design's gate, and store nothing", "sinaris phase check .sinaris/phases/count-words.md")
	return onFile(a, cmd, document.PhaseKind, "/phases/check", submit[plan.Verdict], showVerdict)
}

func (a *app) phaseSave() *cobra.Command {
	cmd := command("save [FILE]", `Save a design, and bring its phase's tasks into line with it

Tasks are matched by key: progress stays, new ones are created, and dropped ones that no one has begun are cancelled.
A task that changes after it was claimed is flagged, until its owner acknowledges the difference.`,
		"sinaris phase save .sinaris/phases/count-words.md")
	return onFile(a, cmd, document.PhaseKind, "/phases", publish[plan.PhaseResult], func(p *terminal.Printer, result plan.PhaseResult) {
		showPublished(p, "Saved", result.Changed, result.Phase.ID, result.Phase.Revision, result.Phase.Title)
		showTaskIDs(p, "Created", result.Created)
		showTaskIDs(p, "Updated", result.Updated)
		showTaskIDs(p, "Cancelled", result.Cancelled)
		showTaskIDs(p, "Flagged", result.Flagged)
		if result.Phase.WaitsFor != nil {
			p.Line("It starts when %s has ended.", result.Phase.WaitsFor)
		} else if result.Phase.Progress.Ready > 0 {
			showNext(p, "sinaris task claim")
		}
	})
}

func (a *app) phaseList() *cobra.Command {
	var request plan.PhaseListRequest
	cmd := command("list", "List phases by milestone, in the order that they run", "sinaris phase list\nsinaris phase list --milestone scripting")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "only those of this `MILESTONE`")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[plan.Phase], error) {
		return call[domain.List[plan.Phase]](ctx, a, client.Get("/phases", request))
	}, showList("There are no such phases. Start a design with `sinaris phase new`.",
		[]string{"ID", "MILESTONE", "STATUS", "TITLE", "PROGRESS"}, phaseRow))
}

func phaseRow(p *terminal.Printer, phase plan.Phase) terminal.Row {
	return terminal.Row{phase.ID, phase.Milestone, stageOf(p, phase.Status), phase.Title, p.In(terminal.Faint, progressText(phase.Progress))}
}

func showPhases(p *terminal.Printer, phases []plan.Phase) {
	showSection(p, "Phases", phases, phaseRow)
}

func (a *app) phaseShow() *cobra.Command {
	cmd := command("show PHASE", "Show a phase, its tasks and its design", "sinaris phase show PH-1\nsinaris phase show count-words --diff")
	return showing(a, cmd, under("/phases"), showPhase)
}

func showPhase(p *terminal.Printer, detail plan.PhaseDetail) {
	phase := detail.Phase
	p.Line("%s  %s", p.In(terminal.Strong, phase.ID), p.In(terminal.Strong, phase.Title))
	rows := []terminal.Row{
		field(p, "status", stageOf(p, phase.Status)), field(p, "progress", progressText(phase.Progress)),
		field(p, "milestone", phase.Milestone), field(p, "proposal", orDash(phase.Proposal)),
	}
	if phase.WaitsFor != nil {
		rows = append(rows, field(p, "waits for", phase.WaitsFor))
	}
	if len(detail.CriticalPath) > 0 {
		rows = append(rows, field(p, "critical path", domain.JoinIDs(detail.CriticalPath, " → ")))
	}
	p.Table(nil, rows)
	showSection(p, "Tasks", detail.Tasks, func(p *terminal.Printer, t task.Summary) terminal.Row {
		return terminal.Row{t.ID, laneOf(p, t), t.Key, titleOf(t)}
	})
	showDocument(p, detail.Document)
}
