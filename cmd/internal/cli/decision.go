package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
)

func (a *app) decisionCommand() *cobra.Command {
	return group("decision", "Record what people have decided",
		`sinaris decision record --question "Which shell?" --answer "POSIX sh, so that nothing is installed"`,
		a.decisionRecord(), a.decisionList(), a.decisionShow())
}

func (a *app) decisionRecord() *cobra.Command {
	var request plan.DecisionRequest
	cmd := command("record", "Record a decision\n\nFrom an agent it counts as its user's answer, and the record says that it was relayed.",
		`sinaris decision record --question "Which shell?" --answer "POSIX sh" --proposal P-2`)
	cmd.Flags().StringVar(&request.Question, "question", "", "what had to be decided")
	cmd.Flags().StringVar(&request.Answer, "answer", "", "what was decided and why, as Markdown")
	cmd.Flags().StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` whose record_decision this carries out")
	requires(cmd, "question", "answer")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (plan.DecisionResult, error) {
		return call[plan.DecisionResult](ctx, a, client.Post("/decisions", request))
	}, func(p *terminal.Printer, result plan.DecisionResult) {
		p.Line("Recorded %s: %s", p.In(terminal.Strong, result.Decision.ID), result.Decision.Question)
	})
}

func (a *app) decisionList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List decisions, newest first", "sinaris decision list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[plan.Decision], error) {
		return call[domain.List[plan.Decision]](ctx, a, client.Get("/decisions", page))
	}, showList("There are no decisions. Record one with `sinaris decision record`.", []string{"ID", "BY", "QUESTION"},
		func(_ *terminal.Printer, d plan.Decision) terminal.Row {
			return terminal.Row{d.ID, deciderOf(d), d.Question}
		}))
}

func (a *app) decisionShow() *cobra.Command {
	cmd := command("show DECISION", "Show a decision", "sinaris decision show D-1")
	return runs(a, cmd, func(ctx context.Context, args []string) (plan.DecisionResult, error) {
		return call[plan.DecisionResult](ctx, a, client.Get(under("/decisions")(args), nil))
	}, func(p *terminal.Printer, result plan.DecisionResult) {
		d := result.Decision
		p.Line("%s  %s", p.In(terminal.Strong, d.ID), p.In(terminal.Strong, d.Question))
		p.Table(nil, []terminal.Row{field(p, "by", deciderOf(d)), field(p, "at", localTime(d.CreatedAt)), field(p, "proposal", orDash(d.Proposal))})
		p.Line("")
		p.Block("", d.Answer)
	})
}

func deciderOf(d plan.Decision) string {
	if d.Relayed {
		return d.AnsweredBy + " (relayed)"
	}
	return d.AnsweredBy
}
