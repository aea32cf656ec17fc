package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
)

func (a *app) approvalCommand() *cobra.Command {
	chains := group("chain", "See and set who must approve designs, reviews, releases and patches",
		"sinaris approval chain set release maintainer:2 admin\nsinaris approval chain list", a.chainList(), a.chainSet(), a.chainClear())
	return group("approval", "Approve designs and releases, where a chain guards them", "sinaris approval list\nsinaris approval approve A-1",
		a.approvalList(), a.approvalShow(), a.approvalApprove(), a.approvalReject(), chains)
}

func (a *app) approvalList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List requests for approval, newest first", "sinaris approval list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[approval.Request], error) {
		return call[domain.List[approval.Request]](ctx, a, client.Get("/approvals", page))
	}, showList("No one has asked for an approval.", []string{"ID", "STATUS", "BY", "WHAT"}, func(_ *terminal.Printer, r approval.Request) terminal.Row {
		return terminal.Row{r.ID, r.Status, r.AskedBy, r.Title}
	}))
}

func (a *app) approvalShow() *cobra.Command {
	cmd := command("show APPROVAL", "Show a request: what would change, and who has approved it", "sinaris approval show A-1")
	return runs(a, cmd, func(ctx context.Context, args []string) (approval.Result, error) {
		return call[approval.Result](ctx, a, client.Get(under("/approvals")(args), nil))
	}, func(p *terminal.Printer, result approval.Result) {
		r := result.Approval
		p.Line("%s  %s", p.In(terminal.Strong, r.ID), p.In(terminal.Strong, r.Title))
		p.Table(nil, []terminal.Row{field(p, "asked by", r.AskedBy), field(p, "revision", r.Revision), field(p, "chain", r.Chain)})
		showDiff(p, "  ", r.Diff)
		showStanding(p, r.Standing)
		if r.Status == approval.Open {
			showNext(p, "sinaris approval approve "+r.ID.String())
		}
	})
}

func showStanding(p *terminal.Printer, standing approval.Standing) {
	showSection(p, "Votes", standing.Votes, func(_ *terminal.Printer, vote approval.Vote) terminal.Row {
		return terminal.Row{vote.Name, vote.Role, vote.Verb(), domain.OneLine(vote.Message)}
	})
	p.Line("It %s.", standing.Words())
}

func (a *app) approvalApprove() *cobra.Command {
	return a.voting(
		command("approve APPROVAL", "Add your approval to a request\n\nOnly a person may, and each counts once.", "sinaris approval approve A-1"),
		"/approve",
	)
}

func (a *app) approvalReject() *cobra.Command {
	cmd := command("reject APPROVAL", "Stop the revision that a request is about", `sinaris approval reject A-1 -m "It drops the migration"`)
	a.voting(cmd, "/reject")
	requires(cmd, "message")
	return cmd
}

func (a *app) voting(cmd *cobra.Command, verdict string) *cobra.Command {
	var request approval.VoteRequest
	messageFlag(cmd, &request.Message, "your comments")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (approval.Result, error) {
		return call[approval.Result](ctx, a, client.Post(under("/approvals")(args)+verdict, request))
	}, func(p *terminal.Printer, result approval.Result) {
		p.Line("Your vote is in. %s %s.", p.In(terminal.Strong, result.Approval.ID), result.Approval.Words())
	})
}

func (a *app) chainList() *cobra.Command {
	cmd := command("list", "List who must approve what", "sinaris approval chain list")
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[approval.ChainResult], error) {
		return call[domain.List[approval.ChainResult]](ctx, a, client.Get("/approval-chains", nil))
	}, func(p *terminal.Printer, chains domain.List[approval.ChainResult]) {
		for _, chain := range chains.Items {
			showChain(p, chain)
		}
	})
}

func (a *app) chainSet() *cobra.Command {
	cmd := command("set KIND STAGE...", `Say who must approve, in order

KIND is design, review, release or patch. A stage is ROLE:PEOPLE, or a role alone for one person.
A higher role will do, and no one counts twice. Only an admin may set a chain.`,
		"sinaris approval chain set design maintainer\nsinaris approval chain set release maintainer:2 admin")
	authorsCount := cmd.Flags().Bool("authors-count", false, "let an author, or the user of an authoring agent, approve")
	return a.settingChain(cmd, func(stages []string) (chain approval.Chain, err error) {
		chain.AuthorsCount = *authorsCount
		if chain.Stages, err = approval.ParseStages(strings.Join(stages, " ")); err == nil && !chain.IsSet() {
			err = usage(cmd, "STAGE is empty")
		}
		return chain, err
	})
}

func (a *app) chainClear() *cobra.Command {
	cmd := command("clear KIND", "Remove the chain for design, review, release or patch", "sinaris approval chain clear design")
	return a.settingChain(cmd, func([]string) (approval.Chain, error) { return approval.Chain{Stages: []approval.Stage{}}, nil })
}

func (a *app) settingChain(cmd *cobra.Command, read func(stages []string) (approval.Chain, error)) *cobra.Command {
	firstArgumentIs(cmd, domain.Map(approval.Kinds(), func(kind approval.Kind) string { return string(kind) })...)
	return runs(a, cmd, func(ctx context.Context, args []string) (approval.ChainResult, error) {
		chain, err := read(args[1:])
		if err != nil {
			return approval.ChainResult{}, err
		}
		chain.Kind = approval.Kind(args[0])
		return call[approval.ChainResult](ctx, a, client.Post("/approval-chains", chain))
	}, showChain)
}

func showChain(p *terminal.Printer, result approval.ChainResult) {
	p.Line("%s chain: %s", p.In(terminal.Strong, result.Chain.Kind), result.Chain)
	if result.Warning != "" {
		showWarnings(p, result.Warning)
	}
}
