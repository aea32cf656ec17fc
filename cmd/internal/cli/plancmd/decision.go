package plancmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Decision returns `sinaris decision`.
func Decision(a *app.App) *cobra.Command {
	return app.Group("decision", "Answer questions, and find what has been decided",
		"sinaris decision list --status open\nsinaris decision answer D-3 --answer Once\nsinaris decision list --search hyphen",
		decisionList(a), decisionShow(a), decisionRecord(a), decisionSettle(a),
		answering(a, nil, app.Command("answer DECISION", "Answer a question, and give its task back to the session that asked",
			"sinaris decision answer D-3 --answer Once")),
		answering(a, new(true), app.Command("allow DECISION", "Let an agent do what it asked to, once, or try a task again\n\nOnly a maintainer may.",
			"sinaris decision allow D-4")),
		answering(a, new(false), app.Command("refuse DECISION", "Say no to that\n\nOnly a maintainer may.", `sinaris decision refuse D-4 --answer "Mend the test"`)))
}

func answering(a *app.App, allow *bool, cmd *cobra.Command) *cobra.Command {
	var input lifecycle.AnswerRequest
	cmd.Flags().StringVar(&input.Answer, "answer", "", "the answer, as Markdown")
	if allow == nil {
		app.Requires(cmd, "answer")
	}
	a.TakesStdin(cmd, &input)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (lifecycle.DecisionResult, error) {
		return ops.DecisionAnswer.Call(ctx, a.Hub, args[0], decision.Reply{Answer: input.Answer, Allow: allow})
	}, render.Decided)
}

func decisionSettle(a *app.App) *cobra.Command {
	var reply decision.Reply
	cmd := app.Command("settle DECISION", `Keep, waive or replace a check that is said to be wrong

Only a maintainer may, and no agent can relay it. The task goes back to the session that asked.`,
		`sinaris decision settle D-5 --verdict replace
sinaris decision settle D-5 --verdict keep --answer "The test is right: see the design"`)
	app.ChoiceFlag(cmd, cmd.Flags(), &reply.Verdict, "verdict", "", "what becomes of the check (required)", decision.Keep, decision.Waive, decision.Replace)
	cmd.Flags().StringVar(&reply.Answer, "answer", "", "why, as Markdown")
	a.TakesStdin(cmd, &reply)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (lifecycle.DecisionResult, error) {
		if reply.Verdict == "" {
			return lifecycle.DecisionResult{}, app.Usage(cmd, "--verdict is missing")
		}
		return ops.DecisionAnswer.Call(ctx, a.Hub, args[0], reply)
	}, render.Decided)
}

func decisionRecord(a *app.App) *cobra.Command {
	var request plan.DecisionRequest
	cmd := app.Command("record", `Record a decision for the whole project

From an agent it counts as its user's answer, and the record says that it was relayed.`,
		`sinaris decision record --question "Which shell?" --answer "POSIX sh" --proposal P-2`)
	cmd.Flags().StringVar(&request.Question, "question", "", "what had to be decided")
	cmd.Flags().StringVar(&request.Answer, "answer", "", "what was decided and why, as Markdown")
	cmd.Flags().StringVar(&request.Proposal, "proposal", "", "the `PROPOSAL` whose record_decision this carries out")
	app.Requires(cmd, "question", "answer")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (decision.Result, error) {
		return ops.DecisionRecord.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, result decision.Result) {
		p.Line("Recorded %s: %s", p.In(terminal.Strong, result.Decision.ID), result.Decision.Headline())
	})
}

func decisionList(a *app.App) *cobra.Command {
	var request decision.ListRequest
	cmd := app.Command("list", "List decisions, newest first", "sinaris decision list --status open\nsinaris decision list --search hyphen")
	app.ChoiceFlag(cmd, cmd.Flags(), &request.Status, "status", "", "only this status", decision.Open, decision.Answered, decision.Withdrawn)
	cmd.Flags().StringVar(&request.Search, "search", "", "only with this `TEXT` in the question or the answer")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[decision.Decision], error) {
		return ops.DecisionList.Call(ctx, a.Hub, request)
	}, render.List("There are no such decisions.", []string{"ID", "STATUS", "TASK", "QUESTION"}, render.DecisionRow))
}

func decisionShow(a *app.App) *cobra.Command {
	cmd := app.Command("show DECISION", "Show a decision", "sinaris decision show D-1")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (decision.Result, error) {
		return ops.DecisionShow.Call(ctx, a.Hub, args[0])
	}, render.Decision)
}
