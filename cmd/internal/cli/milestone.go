package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
)

func (a *app) milestoneCommand() *cobra.Command {
	return group("milestone", "Create milestones and see their progress",
		`sinaris milestone create --key scripting --title "Use from scripts"
sinaris milestone list`,
		a.milestoneCreate(), a.milestoneUpdate(), a.milestoneList(), a.milestoneShow())
}

func (a *app) milestoneCreate() *cobra.Command {
	var request plan.MilestoneRequest
	cmd := command("create", "Create a milestone", `sinaris milestone create --key scripting --title "Use from scripts" --proposal P-1`)
	flags := cmd.Flags()
	flags.StringVar(&request.Key, "key", "", "the short name by which documents refer to it")
	flags.StringVar(&request.Title, "title", "", "what users can do once it is reached")
	flags.StringVar(&request.Description, "description", "", "more about it, as Markdown")
	flags.StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` whose create_milestone this carries out")
	requires(cmd, "key", "title")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (plan.MilestoneResult, error) {
		return call[plan.MilestoneResult](ctx, a, client.Post("/milestones", request))
	}, showMilestoneChanged("Created"))
}

func (a *app) milestoneUpdate() *cobra.Command {
	var request plan.MilestoneUpdateRequest
	cmd := command("update MILESTONE", "Change a milestone's title or description",
		`sinaris milestone update scripting --description "JSON and CSV" --proposal P-3`)
	optionalText(cmd, &request.Title, "title", "its new title")
	optionalText(cmd, &request.Description, "description", "its new description, as Markdown")
	optionalNumber(cmd, &request.Revision, "revision", "act only if it is still at this revision")
	cmd.Flags().StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` whose update_milestone this carries out")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (plan.MilestoneResult, error) {
		return call[plan.MilestoneResult](ctx, a, client.Request{Method: http.MethodPatch, Path: under("/milestones")(args), Body: request})
	}, showMilestoneChanged("Updated"))
}

func showMilestoneChanged(verb string) func(*terminal.Printer, plan.MilestoneResult) {
	return func(p *terminal.Printer, result plan.MilestoneResult) {
		p.Line("%s %s (%s): %s", verb, p.In(terminal.Strong, result.Milestone.ID), result.Milestone.Key, result.Milestone.Title)
	}
}

func (a *app) milestoneList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List milestones, with their progress", "sinaris milestone list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[plan.Milestone], error) {
		return call[domain.List[plan.Milestone]](ctx, a, client.Get("/milestones", page))
	}, showList("There are no milestones. List some in the guide, or run `sinaris milestone create`.",
		[]string{"ID", "STATUS", "KEY", "TITLE", "PROGRESS"}, milestoneRow))
}

func milestoneRow(p *terminal.Printer, m plan.Milestone) terminal.Row {
	return terminal.Row{m.ID, stageOf(p, m.Status), m.Key, m.Title, p.In(terminal.Faint, progressText(m.Progress))}
}

func showMilestones(p *terminal.Printer, milestones []plan.Milestone) {
	showSection(p, "Milestones", milestones, milestoneRow)
}

func (a *app) milestoneShow() *cobra.Command {
	cmd := command("show MILESTONE", "Show a milestone and its phases", "sinaris milestone show M-1\nsinaris milestone show scripting")
	return runs(a, cmd, func(ctx context.Context, args []string) (plan.MilestoneResult, error) {
		return call[plan.MilestoneResult](ctx, a, client.Get(under("/milestones")(args), nil))
	}, func(p *terminal.Printer, result plan.MilestoneResult) {
		m := result.Milestone
		p.Line("%s  %s", p.In(terminal.Strong, m.ID), p.In(terminal.Strong, m.Title))
		p.Table(nil, []terminal.Row{
			field(p, "key", m.Key), field(p, "status", stageOf(p, m.Status)), field(p, "progress", progressText(m.Progress)),
			field(p, "proposal", orDash(m.Proposal)), field(p, "revision", m.Revision),
		})
		if m.Description != "" {
			p.Line("")
			p.Block("", m.Description)
		}
		showPhases(p, m.Phases)
	})
}
