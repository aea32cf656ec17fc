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

func (a *app) proposalCommand() *cobra.Command {
	return group("proposal", "Write, publish and reject proposals",
		`sinaris proposal new "JSON output"
sinaris proposal publish .sinaris/proposals/json-output.md`,
		a.proposalNew(), a.proposalCheck(), a.proposalPublish(), a.proposalList(), a.proposalShow(), a.proposalReject())
}

func (a *app) proposalNew() *cobra.Command {
	var request plan.DraftRequest
	cmd := command("new [TITLE]", "Write a proposal's template, at a path that no other clone is given", `sinaris proposal new "JSON output"`)
	return a.drafting(cmd, document.ProposalKind, &request.Title, func() (client.Request, error) {
		return client.Post("/proposals/new", request), nil
	})
}

func (a *app) proposalCheck() *cobra.Command {
	cmd := command("check [FILE]", "Run a proposal's gate, and store nothing", "sinaris proposal check .sinaris/proposals/json-output.md")
	return onFile(a, cmd, document.ProposalKind, "/proposals/check", submit[plan.Verdict], showVerdict)
}

func (a *app) proposalPublish() *cobra.Command {
	cmd := command("publish [FILE]", `Publish a proposal

It needs a context_action, a final summary, and no open question that starts with "Blocking:".`,
		"sinaris proposal publish .sinaris/proposals/json-output.md")
	return onFile(a, cmd, document.ProposalKind, "/proposals", publish[plan.ProposalResult], func(p *terminal.Printer, result plan.ProposalResult) {
		showPublished(p, "Published", result.Changed, result.Proposal.ID, result.Proposal.Revision, result.Proposal.Title)
		for _, owed := range result.Proposal.Owed {
			showNext(p, owed.Command)
		}
	})
}

func (a *app) proposalList() *cobra.Command {
	var request plan.ProposalListRequest
	cmd := command("list", "List proposals, newest first", "sinaris proposal list\nsinaris proposal list --status draft")
	choiceFlag(cmd, cmd.Flags(), &request.Status, "status", "", "only this status", plan.ProposalStatuses()...)
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[plan.Proposal], error) {
		return call[domain.List[plan.Proposal]](ctx, a, client.Get("/proposals", request))
	}, showList("There are no such proposals. Start one with `sinaris proposal new`.", []string{"ID", "STATUS", "KEY", "TITLE"},
		func(p *terminal.Printer, proposal plan.Proposal) terminal.Row {
			return terminal.Row{proposal.ID, stageOf(p, proposal.Status), proposal.Key, proposal.Title}
		}))
}

func (a *app) proposalShow() *cobra.Command {
	cmd := command("show PROPOSAL", "Show a proposal, what it still owes, its designs and its text",
		"sinaris proposal show P-1\nsinaris proposal show json-output --diff")
	return showing(a, cmd, under("/proposals"), showProposal)
}

func showProposal(p *terminal.Printer, detail plan.ProposalDetail) {
	proposal := detail.Proposal
	p.Line("%s  %s", p.In(terminal.Strong, proposal.ID), p.In(terminal.Strong, proposal.Title))
	rows := []terminal.Row{field(p, "status", stageOf(p, proposal.Status)), field(p, "milestone", orDash(proposal.Milestone))}
	if proposal.Rejection != "" {
		rows = append(rows, field(p, "reason", domain.OneLine(proposal.Rejection)))
	}
	for _, change := range proposal.Changes {
		rows = append(rows, field(p, string(change.Action), change.Subject()))
	}
	for _, owed := range proposal.Owed {
		rows = append(rows, field(p, string(owed.Action), "owed: "+owed.Command))
	}
	p.Table(nil, rows)
	showPhases(p, detail.Phases)
	showDocument(p, detail.Document)
}

func (a *app) proposalReject() *cobra.Command {
	var request plan.RejectRequest
	cmd := command("reject PROPOSAL", `Turn a proposal down for good

Its designs drop their tasks, so once it has a design only a maintainer may.`,
		`sinaris proposal reject P-2 --reason "Scripts can use wc"`)
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why, for whoever thinks of it next")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (plan.RejectResult, error) {
		return call[plan.RejectResult](ctx, a, client.Post(under("/proposals")(args)+"/reject", request))
	}, func(p *terminal.Printer, result plan.RejectResult) {
		p.Line("Rejected %s: %s", p.In(terminal.Strong, result.Proposal.ID), result.Proposal.Title)
		showTaskIDs(p, "Cancelled", result.Cancelled)
		showTaskIDs(p, "Flagged", result.Flagged)
	})
}
