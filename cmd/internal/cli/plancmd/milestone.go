package plancmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Milestone returns `sinaris milestone`.
func Milestone(a *app.App) *cobra.Command {
	return app.Group("milestone", "Create milestones and see their progress",
		`sinaris milestone create --key scripting --title "Use from scripts"
sinaris milestone list`,
		milestoneCreate(a), milestoneUpdate(a), milestoneList(a), milestoneShow(a))
}

func milestoneCreate(a *app.App) *cobra.Command {
	var request plan.MilestoneRequest
	cmd := app.Command("create", "Create a milestone", `sinaris milestone create --key scripting --title "Use from scripts" --proposal P-1`)
	flags := cmd.Flags()
	flags.StringVar(&request.Key, "key", "", "the short name by which documents refer to it")
	flags.StringVar(&request.Title, "title", "", "what users can do once it is reached")
	flags.StringVar(&request.Description, "description", "", "more about it, as Markdown")
	flags.StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` whose create_milestone this carries out")
	app.Requires(cmd, "key", "title")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (plan.MilestoneResult, error) {
		return ops.MilestoneCreate.Call(ctx, a.Hub, request)
	}, showMilestoneChanged("Created"))
}

func milestoneUpdate(a *app.App) *cobra.Command {
	var request plan.MilestoneUpdateRequest
	cmd := app.Command("update MILESTONE", "Change a milestone's title or description",
		`sinaris milestone update scripting --description "JSON and CSV" --proposal P-3`)
	app.OptionalText(cmd, &request.Title, "title", "its new title")
	app.OptionalText(cmd, &request.Description, "description", "its new description, as Markdown")
	app.OptionalNumber(cmd, &request.Revision, "revision", "act only if it is still at this revision")
	cmd.Flags().StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` whose update_milestone this carries out")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (plan.MilestoneResult, error) {
		return ops.MilestoneUpdate.Call(ctx, a.Hub, args[0], request)
	}, showMilestoneChanged("Updated"))
}

func showMilestoneChanged(verb string) func(*terminal.Printer, plan.MilestoneResult) {
	return func(p *terminal.Printer, result plan.MilestoneResult) {
		p.Line("%s %s (%s): %s", verb, p.In(terminal.Strong, result.Milestone.ID), result.Milestone.Key, result.Milestone.Title)
	}
}

func milestoneList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List milestones, with their progress", "sinaris milestone list")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[plan.Milestone], error) {
		return ops.MilestoneList.Call(ctx, a.Hub, page)
	}, render.List("There are no milestones. List some in the guide, or run `sinaris milestone create`.",
		[]string{"ID", "STATUS", "KEY", "TITLE", "PROGRESS"}, render.MilestoneRow))
}

func milestoneShow(a *app.App) *cobra.Command {
	cmd := app.Command("show MILESTONE", "Show a milestone and its phases", "sinaris milestone show M-1\nsinaris milestone show scripting")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (plan.MilestoneResult, error) {
		return ops.MilestoneShow.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, result plan.MilestoneResult) {
		m := result.Milestone
		p.Line("%s  %s", p.In(terminal.Strong, m.ID), p.In(terminal.Strong, m.Title))
		p.Table(nil, []terminal.Row{
			render.Field(p, "key", m.Key), render.Field(p, "status", render.Stage(p, m.Status)), render.Field(p, "progress", render.Progress(m.Progress)),
			render.Field(p, "proposal", render.OrDash(m.Proposal)), render.Field(p, "revision", m.Revision),
		})
		if m.Description != "" {
			p.Line("")
			p.Block("", m.Description)
		}
		showPhases(p, m.Phases)
	})
}
