// Package plancmd is the commands on the plan: the guide, proposals, milestones, phases and decisions.
package plancmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/doccmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Guide returns `sinaris guide`.
func Guide(a *app.App) *cobra.Command {
	return app.Group("guide", "Write and publish the project's context",
		"sinaris guide new\nsinaris guide check\nsinaris guide publish",
		guideNew(a), guideCheck(a), guidePublish(a), guideShow(a))
}

func guideNew(a *app.App) *cobra.Command {
	var request plan.DraftRequest
	cmd := app.Command("new [TITLE]", "Write the guide's template to .sinaris/context", "sinaris guide new")
	return doccmd.WritesDraft(a, cmd, document.GuideKind, ops.GuideNew, &request, &request.Title)
}

func guideCheck(a *app.App) *cobra.Command {
	cmd := app.Command("check", "Run the guide's gate on .sinaris/context/*.md, and store nothing", "sinaris guide check")
	return sendsGuide(a, cmd, ops.GuideCheck, documents.Check, render.Verdict)
}

func guidePublish(a *app.App) *cobra.Command {
	cmd := app.Command("publish", `Publish .sinaris/context/*.md, and create the milestones that it lists

It needs goals, users, value and scope, and no open question that starts with "Blocking:".`,
		"sinaris guide publish\nsinaris guide publish --proposal P-2")
	return sendsGuide(a, cmd, ops.GuidePublish, documents.Publish, func(p *terminal.Printer, result plan.GuideResult) {
		render.Published(p, "Published", result.Changed, "the guide", result.Guide.Revision, result.Guide.Title)
		render.Milestones(p, result.Milestones)
		for _, key := range result.Removed {
			p.Line("Removed the milestone %s, which nothing was built on.", key)
		}
	})
}

// sendsGuide is [app.Runs] for a command that sends the guide's files to an operation.
func sendsGuide[T any](a *app.App, cmd *cobra.Command, op ops.Body[plan.GuideRequest, T], send doccmd.Send[T], show func(*terminal.Printer, T)) *cobra.Command {
	var revision int32
	doccmd.RevisionFlag(cmd, &revision)
	proposal := cmd.Flags().String("proposal", "", "the `PROPOSAL` whose update_project this carries out")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (data T, err error) {
		files, err := a.PlanFiles().ReadGuide()
		if err != nil {
			return data, err
		}
		return send(ctx, a.Env, documents.Submission[T]{Kind: document.GuideKind, Files: files, Revision: revision, Send: func(revision int32) (T, error) {
			return op.Call(ctx, a.Hub, plan.GuideRequest{Files: files, Revision: revision, Proposal: *proposal})
		}})
	}, show)
}

func guideShow(a *app.App) *cobra.Command {
	cmd := app.Command("show", "Show the published guide and its history", "sinaris guide show\nsinaris guide show --revision 2 --diff")
	request := doccmd.ShowFlags(cmd)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (plan.GuideDetail, error) {
		return ops.GuideShow.Call(ctx, a.Hub, *request)
	}, func(p *terminal.Printer, detail plan.GuideDetail) {
		p.Line("%s", p.In(terminal.Strong, detail.Guide.Title))
		render.Document(p, detail.Document)
	})
}
