package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
)

func (a *app) guideCommand() *cobra.Command {
	return group("guide", "Write and publish the project's context",
		"sinaris guide new\nsinaris guide check\nsinaris guide publish",
		a.guideNew(), a.guideCheck(), a.guidePublish(), a.guideShow())
}

func (a *app) guideNew() *cobra.Command {
	var request plan.DraftRequest
	cmd := command("new [TITLE]", "Write the guide's template to .sinaris/context", "sinaris guide new")
	return a.drafting(cmd, document.GuideKind, &request.Title, func() (client.Request, error) {
		present, err := a.planFiles().List(document.GuideKind)
		if len(present) > 0 {
			err = domain.Errorf(domain.IDConflict, "this checkout has a guide already: %s", present[0]).Next("edit it, then run `sinaris guide publish`")
		}
		return client.Post("/guide/new", request), err
	})
}

func (a *app) guideCheck() *cobra.Command {
	cmd := command("check", "Run the guide's gate on .sinaris/context/*.md, and store nothing", "sinaris guide check")
	return onGuide(a, cmd, "/guide/check", submit[plan.Verdict], showVerdict)
}

func (a *app) guidePublish() *cobra.Command {
	cmd := command("publish", `Publish .sinaris/context/*.md, and create the milestones that it lists

It needs goals, users, value and scope, and no open question that starts with "Blocking:".`,
		"sinaris guide publish\nsinaris guide publish --proposal P-2")
	return onGuide(a, cmd, "/guide", publish[plan.GuideResult], func(p *terminal.Printer, result plan.GuideResult) {
		showPublished(p, "Published", result.Changed, "the guide", result.Guide.Revision, result.Guide.Title)
		showMilestones(p, result.Milestones)
		for _, key := range result.Removed {
			p.Line("Removed the milestone %s, which nothing was built on.", key)
		}
	})
}

// onGuide is [runs] for a command that sends the guide's files to path.
func onGuide[T any](a *app, cmd *cobra.Command, path string,
	send func(context.Context, *app, submission) (T, error), show func(*terminal.Printer, T),
) *cobra.Command {
	revision := new(int32)
	revisionFlag(cmd, revision)
	proposal := cmd.Flags().String("proposal", "", "the `PROPOSAL` whose update_project this carries out")
	return runs(a, cmd, func(ctx context.Context, _ []string) (data T, err error) {
		files, err := a.planFiles().ReadGuide()
		if err != nil {
			return data, err
		}
		return send(ctx, a, submission{kind: document.GuideKind, files: files, revision: *revision, request: func(revision int32) client.Request {
			return client.Post(path, plan.GuideRequest{Files: files, Revision: revision, Proposal: *proposal})
		}})
	}, show)
}

func (a *app) guideShow() *cobra.Command {
	cmd := command("show", "Show the published guide and its history", "sinaris guide show\nsinaris guide show --revision 2 --diff")
	return showing(a, cmd, func([]string) string { return "/guide" }, func(p *terminal.Printer, detail plan.GuideDetail) {
		p.Line("%s", p.In(terminal.Strong, detail.Guide.Title))
		showDocument(p, detail.Document)
	})
}
