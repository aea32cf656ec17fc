package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/workspace"
)

const shownDifferences = 20

type statusResult struct {
	plan.Status
	Files  []planfiles.Difference `json:"files"`
	Assets workspace.AssetStatus  `json:"assets"`
}

func (a *app) statusCommand() *cobra.Command {
	cmd := command("status", "Say where the workspace stands, which files differ from what is published, and what to run next", "sinaris status")
	return runs(a, cmd, func(ctx context.Context, _ []string) (statusResult, error) { return a.status(ctx) }, showStatus)
}

func (a *app) status(ctx context.Context) (result statusResult, err error) {
	if result.Status, err = call[plan.Status](ctx, a, client.Get("/status", nil)); err != nil {
		return result, err
	}
	a.warnOf("a command was cut off", a.checkNoPatchIsCutOff())
	result.Assets = a.reportAssets(ctx).Status
	published, err := everyPage[plan.Published](ctx, a, "/documents")
	if err != nil {
		return result, err
	}
	result.Files, err = a.planFiles().Compare(ctx, published, document.Kinds()...)
	if i := slices.IndexFunc(result.Files, planfiles.Difference.IsAhead); i >= 0 {
		file := result.Files[i]
		result.Next = result.NextBeside(plan.Step{Command: file.Kind.Command(file.Path), Reason: file.Path + " " + stateText(file)})
	}
	return result, err
}

func stateText(file planfiles.Difference) string {
	revision := fmt.Sprintf("revision %d of %s", file.Revision, file.ID)
	return map[planfiles.State]string{
		planfiles.Unpublished: "is not published",
		planfiles.Changed:     "has changed since " + revision,
		planfiles.Behind:      "was not made from " + revision + ": pull",
		planfiles.Renamed:     "is published under another name: publishing it would make a second copy",
		planfiles.Missing:     "is not in this checkout: pull " + revision,
		planfiles.Unreadable:  "cannot be read: `" + file.Kind.Command(file.Path) + "` says why",
	}[file.State]
}

func showStatus(p *terminal.Printer, status statusResult) {
	p.Line("%s", p.In(terminal.Strong, status.Workspace))
	guide := "not published"
	if status.Guide != nil {
		guide = fmt.Sprintf("revision %d", status.Guide.Revision)
	}
	rows := []terminal.Row{
		field(p, "guide", guide),
		field(p, "proposals", countsText(plan.ProposalStatuses(), status.Proposals)),
		field(p, "tasks", countsText(task.Lanes(), status.Counts)),
	}
	if held := status.Held; held != nil {
		rows = append(rows, field(p, "yours", held.ID.String()+"  "+titleOf(*held)))
	}
	if status.Assets != workspace.Current {
		rows = append(rows, field(p, "assets", assetsText(p, status.Assets)))
	}
	p.Table(nil, rows)

	showMilestones(p, status.Milestones)
	showSection(p, "Proposals with no design", status.Drafts, func(_ *terminal.Printer, proposal plan.Proposal) terminal.Row {
		return terminal.Row{proposal.ID, proposal.Title}
	})
	showSection(p, "Waiting for a person", status.Decisions, decisionRow)
	showRelatives(p, "Design changed", status.Flagged)
	showSection(p, "Files", status.Files[:min(len(status.Files), shownDifferences)], func(p *terminal.Printer, file planfiles.Difference) terminal.Row {
		return terminal.Row{file.Path, p.In(terminal.Working, stateText(file))}
	})
	if more := len(status.Files) - shownDifferences; more > 0 {
		p.Line("  %s", p.In(terminal.Faint, fmt.Sprintf("and %d more; --format json lists them all", more)))
	}
	p.Line("")
	showNext(p, status.Next.Command)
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
