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
	"github.com/sinaris/sinaris/handlers/ops"
)

// Proposal returns `sinaris proposal`.
func Proposal(a *app.App) *cobra.Command {
	return app.Group("proposal", "Write, publish and reject proposals",
		`sinaris proposal new "JSON output"
sinaris proposal publish .sinaris/proposals/json-output.md`,
		proposalNew(a), proposalCheck(a), proposalPublish(a), proposalList(a), proposalShow(a), proposalReject(a))
}

func proposalNew(a *app.App) *cobra.Command {
	var request plan.DraftRequest
	cmd := app.Command("new [TITLE]", "Write a proposal's template, at a path that no other clone is given", `sinaris proposal new "JSON output"`)
	return doccmd.WritesDraft(a, cmd, document.ProposalKind, ops.ProposalNew, &request, &request.Title)
}

func proposalCheck(a *app.App) *cobra.Command {
	cmd := app.Command("check [FILE]", "Run a proposal's gate, and store nothing", "sinaris proposal check .sinaris/proposals/json-output.md")
	return doccmd.SendsFile(a, cmd, document.ProposalKind, ops.ProposalCheck, documents.Check, render.Verdict)
}

func proposalPublish(a *app.App) *cobra.Command {
	cmd := app.Command("publish [FILE]", `Publish a proposal

It needs a context_action, a final summary, and no open question that starts with "Blocking:".`,
		"sinaris proposal publish .sinaris/proposals/json-output.md")
	return doccmd.SendsFile(a, cmd, document.ProposalKind, ops.ProposalPublish, documents.Publish, func(p *terminal.Printer, result plan.ProposalResult) {
		render.Published(p, "Published", result.Changed, result.Proposal.ID, result.Proposal.Revision, result.Proposal.Title)
		for _, owed := range result.Proposal.Owed {
			render.Next(p, owed.Command)
		}
	})
}

func proposalList(a *app.App) *cobra.Command {
	var request plan.ProposalListRequest
	cmd := app.Command("list", "List proposals, newest first", "sinaris proposal list\nsinaris proposal list --status draft")
	app.ChoiceFlag(cmd, cmd.Flags(), &request.Status, "status", "", "only this status", plan.ProposalStatuses()...)
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[plan.Proposal], error) {
		return ops.ProposalList.Call(ctx, a.Hub, request)
	}, render.List("There are no such proposals. Start one with `sinaris proposal new`.", []string{"ID", "STATUS", "KEY", "TITLE"},
		func(p *terminal.Printer, proposal plan.Proposal) terminal.Row {
			return terminal.Row{proposal.ID, render.Stage(p, proposal.Status), proposal.Key, proposal.Title}
		}))
}

func proposalShow(a *app.App) *cobra.Command {
	cmd := app.Command("show PROPOSAL", "Show a proposal, what it still owes, its designs and its text",
		"sinaris proposal show P-1\nsinaris proposal show json-output --diff")
	return doccmd.Shows(a, cmd, ops.ProposalShow, showProposal)
}

func showProposal(p *terminal.Printer, detail plan.ProposalDetail) {
	proposal := detail.Proposal
	p.Line("%s  %s", p.In(terminal.Strong, proposal.ID), p.In(terminal.Strong, proposal.Title))
	rows := []terminal.Row{render.Field(p, "status", render.Stage(p, proposal.Status)), render.Field(p, "milestone", render.OrDash(proposal.Milestone))}
	if proposal.Rejection != "" {
		rows = append(rows, render.Field(p, "reason", domain.OneLine(proposal.Rejection)))
	}
	for _, change := range proposal.Changes {
		rows = append(rows, render.Field(p, string(change.Action), change.Subject()))
	}
	for _, owed := range proposal.Owed {
		rows = append(rows, render.Field(p, string(owed.Action), "owed: "+owed.Command))
	}
	p.Table(nil, rows)
	showPhases(p, detail.Phases)
	render.Document(p, detail.Document)
}

func proposalReject(a *app.App) *cobra.Command {
	var request plan.RejectRequest
	cmd := app.Command("reject PROPOSAL", `Turn a proposal down for good

Its designs drop their tasks, so once it has a design only a maintainer may.`,
		`sinaris proposal reject P-2 --reason "Scripts can use wc"`)
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why, for whoever thinks of it next")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (plan.RejectResult, error) {
		return ops.ProposalReject.Call(ctx, a.Hub, args[0], request)
	}, func(p *terminal.Printer, result plan.RejectResult) {
		p.Line("Rejected %s: %s", p.In(terminal.Strong, result.Proposal.ID), result.Proposal.Title)
		render.TaskIDs(p, "Cancelled", result.Cancelled)
		render.TaskIDs(p, "Flagged", result.Flagged)
	})
}
