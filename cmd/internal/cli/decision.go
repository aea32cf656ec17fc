package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func (a *app) decisionCommand() *cobra.Command {
	return group("decision", "Answer questions, and find what has been decided",
		"sinaris decision list --status open\nsinaris decision answer D-3 --answer Once\nsinaris decision list --search hyphen",
		a.decisionList(), a.decisionShow(), a.decisionRecord(),
		a.answering(nil, command("answer DECISION", "Answer a question, and give its task back to the session that asked",
			"sinaris decision answer D-3 --answer Once")),
		a.answering(new(true), command("allow DECISION", "Let an agent do what it asked to, once, or try a task again\n\nOnly a maintainer may.",
			"sinaris decision allow D-4")),
		a.answering(new(false), command("refuse DECISION", "Say no to that\n\nOnly a maintainer may.", `sinaris decision refuse D-4 --answer "Mend the test"`)))
}

func (a *app) answering(allow *bool, cmd *cobra.Command) *cobra.Command {
	var input lifecycle.AnswerRequest
	cmd.Flags().StringVar(&input.Answer, "answer", "", "the answer, as Markdown")
	if allow == nil {
		requires(cmd, "answer")
	}
	a.takesStdin(cmd, &input)
	return runs(a, cmd, func(ctx context.Context, args []string) (lifecycle.DecisionResult, error) {
		return call[lifecycle.DecisionResult](ctx, a, client.Post(under("/decisions")(args)+"/answer", decision.Reply{Answer: input.Answer, Allow: allow}))
	}, showDecided)
}

func (a *app) decisionRecord() *cobra.Command {
	var request plan.DecisionRequest
	cmd := command("record", "Record a decision for the whole project\n\nFrom an agent it counts as its user's answer, and the record says that it was relayed.",
		`sinaris decision record --question "Which shell?" --answer "POSIX sh" --proposal P-2`)
	cmd.Flags().StringVar(&request.Question, "question", "", "what had to be decided")
	cmd.Flags().StringVar(&request.Answer, "answer", "", "what was decided and why, as Markdown")
	cmd.Flags().StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` whose record_decision this carries out")
	requires(cmd, "question", "answer")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (decision.Result, error) {
		return call[decision.Result](ctx, a, client.Post("/decisions", request))
	}, func(p *terminal.Printer, result decision.Result) {
		p.Line("Recorded %s: %s", p.In(terminal.Strong, result.Decision.ID), result.Decision.Headline())
	})
}

func (a *app) decisionList() *cobra.Command {
	var request decision.ListRequest
	cmd := command("list", "List decisions, newest first", "sinaris decision list --status open\nsinaris decision list --search hyphen")
	choiceFlag(cmd, cmd.Flags(), &request.Status, "status", "", "only this status", decision.Open, decision.Answered, decision.Withdrawn)
	cmd.Flags().StringVar(&request.Search, "search", "", "only with this `TEXT` in the question or the answer")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[decision.Decision], error) {
		return call[domain.List[decision.Decision]](ctx, a, client.Get("/decisions", request))
	}, showList("There are no such decisions.", []string{"ID", "STATUS", "TASK", "QUESTION"}, decisionRow))
}

func decisionRow(p *terminal.Printer, d decision.Decision) terminal.Row {
	text, tone := d.Headline(), terminal.Faint
	if d.Status == decision.Open {
		tone = terminal.Working
	} else if d.Answer != "" {
		text += " → " + domain.Head(domain.OneLine(d.Answer), 200)
	}
	return terminal.Row{d.ID, p.In(tone, d.Status), orDash(d.Task), text}
}

func (a *app) decisionShow() *cobra.Command {
	cmd := command("show DECISION", "Show a decision", "sinaris decision show D-1")
	return runs(a, cmd, func(ctx context.Context, args []string) (decision.Result, error) {
		return call[decision.Result](ctx, a, client.Get(under("/decisions")(args), nil))
	}, showDecision)
}

func showDecision(p *terminal.Printer, result decision.Result) {
	d := result.Decision
	p.Line("%s  %s  %s", p.In(terminal.Strong, d.ID), d.Title(), p.In(terminal.Faint, localTime(d.CreatedAt)))
	p.Block("  ", d.Question)
	for _, option := range d.Options {
		p.Line("  - %s", option)
	}
	if d.Recommendation != "" {
		p.Block("  ", "Recommended: "+d.Recommendation)
	}
	switch d.Status {
	case decision.Open:
		showNext(p, "a person answers in the Hub, or with `"+d.Command()+"`")
	case decision.Withdrawn:
		p.Line("It was withdrawn.")
	case decision.Answered:
		p.Line("%s %s:", d.AnsweredBy, d.Verb())
		p.Block("  ", d.Answer)
	}
}
