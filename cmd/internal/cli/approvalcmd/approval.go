// Package approvalcmd is the commands on approvals and their chains.
package approvalcmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Approval returns `sinaris approval`.
func Approval(a *app.App) *cobra.Command {
	chains := app.Group("chain", "See and set who must approve designs, reviews, releases and patches",
		"sinaris approval chain set release maintainer:2 admin\nsinaris approval chain list", chainList(a), chainSet(a), chainClear(a))
	return app.Group("approval", "Approve designs and releases, where a chain guards them", "sinaris approval list\nsinaris approval approve A-1",
		approvalList(a), approvalShow(a), approvalApprove(a), approvalReject(a), chains)
}

func approvalList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List requests for approval, newest first", "sinaris approval list")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[approval.Request], error) {
		return ops.ApprovalList.Call(ctx, a.Hub, page)
	}, render.List("No one has asked for an approval.", []string{"ID", "STATUS", "BY", "WHAT"}, func(_ *terminal.Printer, r approval.Request) terminal.Row {
		return terminal.Row{r.ID, r.Status, r.AskedBy, r.Title}
	}))
}

func approvalShow(a *app.App) *cobra.Command {
	cmd := app.Command("show APPROVAL", "Show a request: what would change, and who has approved it", "sinaris approval show A-1")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (approval.Result, error) {
		return ops.ApprovalShow.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, result approval.Result) {
		r := result.Approval
		p.Line("%s  %s", p.In(terminal.Strong, r.ID), p.In(terminal.Strong, r.Title))
		p.Table(nil, []terminal.Row{render.Field(p, "asked by", r.AskedBy), render.Field(p, "revision", r.Revision), render.Field(p, "chain", r.Chain)})
		render.Diff(p, "  ", r.Diff)
		render.Standing(p, r.Standing)
		if r.Status == approval.Open {
			render.Next(p, "sinaris approval approve "+r.ID.String())
		}
	})
}

func approvalApprove(a *app.App) *cobra.Command {
	cmd := app.Command("approve APPROVAL", "Add your approval to a request\n\nOnly a person may, and each counts once.", "sinaris approval approve A-1")
	return voting(a, cmd, ops.ApprovalApprove)
}

func approvalReject(a *app.App) *cobra.Command {
	cmd := app.Command("reject APPROVAL", "Stop the revision that a request is about", `sinaris approval reject A-1 -m "It drops the migration"`)
	voting(a, cmd, ops.ApprovalReject)
	app.Requires(cmd, "message")
	return cmd
}

func voting(a *app.App, cmd *cobra.Command, vote ops.ByIDBody[approval.VoteRequest, approval.Result]) *cobra.Command {
	var request approval.VoteRequest
	app.MessageFlag(cmd, &request.Message, "your comments")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (approval.Result, error) {
		return vote.Call(ctx, a.Hub, args[0], request)
	}, func(p *terminal.Printer, result approval.Result) {
		p.Line("Your vote is in. %s %s.", p.In(terminal.Strong, result.Approval.ID), result.Approval.Words())
	})
}

func chainList(a *app.App) *cobra.Command {
	cmd := app.Command("list", "List who must approve what", "sinaris approval chain list")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[approval.ChainResult], error) {
		return ops.ApprovalChains.Call(ctx, a.Hub)
	}, func(p *terminal.Printer, chains domain.List[approval.ChainResult]) {
		for _, chain := range chains.Items {
			showChain(p, chain)
		}
	})
}

func chainSet(a *app.App) *cobra.Command {
	cmd := app.Command("set KIND STAGE...", `Say who must approve, in order

KIND is design, review, release or patch. A stage is ROLE:PEOPLE, or a role alone for one person.
A higher role will do, and no one counts twice. Only an admin may set a chain.`,
		"sinaris approval chain set design maintainer\nsinaris approval chain set release maintainer:2 admin")
	authorsCount := cmd.Flags().Bool("authors-count", false, "let an author, or the user of an authoring agent, approve")
	return settingChain(a, cmd, func(stages []string) (chain approval.Chain, err error) {
		chain.AuthorsCount = *authorsCount
		if chain.Stages, err = approval.ParseStages(strings.Join(stages, " ")); err == nil && !chain.IsSet() {
			err = app.Usage(cmd, "STAGE is empty")
		}
		return chain, err
	})
}

func chainClear(a *app.App) *cobra.Command {
	cmd := app.Command("clear KIND", "Remove the chain for design, review, release or patch", "sinaris approval chain clear design")
	return settingChain(a, cmd, func([]string) (approval.Chain, error) { return approval.Chain{Stages: []approval.Stage{}}, nil })
}

func settingChain(a *app.App, cmd *cobra.Command, read func(stages []string) (approval.Chain, error)) *cobra.Command {
	app.FirstArgumentIs(cmd, domain.Map(approval.Kinds(), func(kind approval.Kind) string { return string(kind) })...)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (approval.ChainResult, error) {
		chain, err := read(args[1:])
		if err != nil {
			return approval.ChainResult{}, err
		}
		chain.Kind = approval.Kind(args[0])
		return ops.ApprovalSetChain.Call(ctx, a.Hub, chain)
	}, showChain)
}

func showChain(p *terminal.Printer, result approval.ChainResult) {
	p.Line("%s chain: %s", p.In(terminal.Strong, result.Chain.Kind), result.Chain)
	if result.Warning != "" {
		render.Warnings(p, result.Warning)
	}
}
