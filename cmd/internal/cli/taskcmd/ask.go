package taskcmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// DecisionRequest returns `sinaris task decision-request`.
func DecisionRequest(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.AskRequest
	}
	cmd := app.Command("decision-request [TASK]", `Ask a person, and set your task waiting

The session is free for other work meanwhile. With the answer, the task comes back to it.`,
		`sinaris task decision-request --question "Do hyphenated words count once?" --option Once --option Twice --recommendation Once
sinaris task decision-request --question "Which licence?" --wait --timeout 10m`)
	cmd.Flags().StringVar(&input.Question, "question", "", "what has to be decided")
	cmd.Flags().StringArrayVar(&input.Options, "option", nil, "an `ANSWER` to choose from; repeatable")
	cmd.Flags().StringVar(&input.Recommendation, "recommendation", "", "what you would do, and why")
	waits := cmd.Flags().Bool("wait", false, "stay until it is answered")
	var timeout time.Duration
	app.DurationFlag(cmd, &timeout, "timeout", "with --wait, exit with 3 after this long; the question stays open")
	app.Requires(cmd, "question")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (lifecycle.DecisionResult, error) {
		asked, err := ops.TaskDecisionRequest.Call(ctx, a.Hub, ref, input.AskRequest)
		if err != nil || !*waits {
			return asked, err
		}
		return a.AwaitAnswer(ctx, a.Hub, asked.Decision, timeout)
	}, render.Decided)
}

func taskDecisionResume(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.AnswerRequest
	}
	cmd := app.Command("decision-resume [TASK]", `Answer what a task waits for, and give it back to the session that asked

From an agent it counts as its user's answer, and the record says that it was relayed.`, `sinaris task decision-resume T-12 --answer Once`)
	cmd.Flags().StringVar(&input.Answer, "answer", "", "the answer, as Markdown")
	app.Requires(cmd, "answer")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (lifecycle.DecisionResult, error) {
		return ops.TaskDecisionResume.Call(ctx, a.Hub, ref, input.AnswerRequest)
	}, render.Decided)
}

func taskSendBack(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.SendBackRequest
	}
	cmd := app.Command("send-back [TASK]", `Report a gap in the plan, and set your task waiting

The task comes back with an answer, as for a decision. A gap in the design is also settled by saving a new revision.`,
		`sinaris task send-back --to design -m "The design does not say where the count is cached"`)
	app.ChoiceFlag(cmd, cmd.Flags(), &input.To, "to", "", "the stage that has the gap (required)",
		decision.DesignStage, decision.ProposalStage, decision.GuideStage)
	app.MessageFlag(cmd, &input.Message, "the gap")
	app.Requires(cmd, "message")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (lifecycle.DecisionResult, error) {
		if input.To == "" {
			return lifecycle.DecisionResult{}, app.Usage(cmd, "--to is missing")
		}
		return ops.TaskSendBack.Call(ctx, a.Hub, ref, input.SendBackRequest)
	}, render.Decided)
}
