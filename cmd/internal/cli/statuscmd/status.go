// Package statuscmd is the commands that show where a workspace stands, and what happens in it.
package statuscmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/cmd/internal/status"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/workspace"
)

const shownDifferences = 20

// Status returns `sinaris status`.
func Status(a *app.App) *cobra.Command {
	cmd := app.Command("status", "Say where the workspace stands, which files differ from what is published, and what to run next", "sinaris status")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (status.Result, error) {
		return status.Get(ctx, a.Env)
	}, showStatus)
}

func showStatus(p *terminal.Printer, status status.Result) {
	p.Line("%s", p.In(terminal.Strong, status.Workspace))
	guide := "not published"
	if status.Guide != nil {
		guide = fmt.Sprintf("revision %d", status.Guide.Revision)
	}
	rows := []terminal.Row{
		render.Field(p, "guide", guide),
		render.Field(p, "proposals", countsText(plan.ProposalStatuses(), status.Proposals)),
		render.Field(p, "tasks", countsText(task.Lanes(), status.Counts)),
	}
	if held := status.Held; held != nil {
		rows = append(rows, render.Field(p, "yours", held.ID.String()+"  "+render.Title(*held)))
	}
	if status.Assets != workspace.Current {
		rows = append(rows, render.Field(p, "assets", render.AssetStatus(p, status.Assets)))
	}
	p.Table(nil, rows)

	render.Milestones(p, status.Milestones)
	render.Section(p, "Proposals with no design", status.Drafts, func(_ *terminal.Printer, proposal plan.Proposal) terminal.Row {
		return terminal.Row{proposal.ID, proposal.Title}
	})
	render.Section(p, "Waiting for a person", status.Decisions, render.DecisionRow)
	render.Heading(p, "In review, and only a person can approve", len(status.Doubted))
	for _, t := range status.Doubted {
		p.Line("  %s  %s", t.ID, t.Title)
		render.Doubts(p, "    ", t.Doubts.Holding())
	}
	render.Relatives(p, "Broken since it was done; `sinaris recheck --open-tasks` opens a task to mend each", status.Broken)
	render.Relatives(p, "Design changed", status.Flagged)
	render.Section(p, "Files", status.Files[:min(len(status.Files), shownDifferences)], func(p *terminal.Printer, file planfiles.Difference) terminal.Row {
		return terminal.Row{file.Path, p.In(terminal.Working, documents.Describe(file))}
	})
	if more := len(status.Files) - shownDifferences; more > 0 {
		p.Line("  %s", p.In(terminal.Faint, fmt.Sprintf("and %d more; --format json lists them all", more)))
	}
	p.Line("")
	render.Next(p, status.Next.Command)
	p.Line("      %s", p.In(terminal.Faint, status.Next.Reason))
}

func countsText[Name ~string, Counts ~map[Name]int64](order []Name, counts Counts) string {
	var parts []string
	for _, name := range order {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[name], strings.ReplaceAll(string(name), "_", " ")))
		}
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, ", ")
}
