package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// A wait for an answer looks often at first, and then seldom.
const (
	firstLook   = 100 * time.Millisecond
	longestLook = time.Second
)

func (a *app) taskDecisionRequest() *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.AskRequest
	}
	cmd := command("decision-request [TASK]", `Ask a person, and set your task waiting

The session is free for other work meanwhile. With the answer, the task comes back to it.`,
		`sinaris task decision-request --question "Do hyphenated words count once?" --option Once --option Twice --recommendation Once
sinaris task decision-request --question "Which licence?" --wait --timeout 10m`)
	cmd.Flags().StringVar(&input.Question, "question", "", "what has to be decided")
	cmd.Flags().StringArrayVar(&input.Options, "option", nil, "an `ANSWER` to choose from; repeatable")
	cmd.Flags().StringVar(&input.Recommendation, "recommendation", "", "what you would do, and why")
	waits := cmd.Flags().Bool("wait", false, "stay until it is answered")
	var patience time.Duration
	durationFlag(cmd, &patience, "timeout", "with --wait, exit with 3 after this long; the question stays open")
	requires(cmd, "question")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (lifecycle.DecisionResult, error) {
		asked, err := call[lifecycle.DecisionResult](ctx, a, client.Post(path+"/decision-request", input.AskRequest))
		if err != nil || !*waits {
			return asked, err
		}
		return a.awaitAnswer(ctx, asked.Decision, patience)
	}, showDecided)
}

// awaitAnswer outlasts a Hub that restarts, since the question does.
func (a *app) awaitAnswer(ctx context.Context, asked decision.Decision, patience time.Duration) (lifecycle.DecisionResult, error) {
	printer, start := terminal.New(a.Err), time.Now()
	printer.Line("%s", printer.In(terminal.Faint, "Waiting for an answer to "+asked.ID.String()))
	for look := firstLook; asked.Status == decision.Open; look = min(2*look, longestLook) {
		if patience > 0 && time.Since(start) >= patience {
			return lifecycle.DecisionResult{}, domain.Errorf(domain.Timeout, "%s has no answer yet, and %s still waits for it", asked.ID, asked.Task).
				Next("do other work; your next `sinaris task claim` after the answer takes it back").With(domain.Details{Decision: asked.ID})
		}
		if err := pause(ctx, look); err != nil {
			return lifecycle.DecisionResult{}, err
		}
		seen, err := call[decision.Result](ctx, a, client.Get("/decisions/"+asked.ID.String(), nil))
		if err == nil {
			asked = seen.Decision
		} else if domain.CodeOf(err) != domain.HubUnreachable {
			return lifecycle.DecisionResult{}, err
		}
	}
	if asked.Status == decision.Withdrawn {
		return lifecycle.DecisionResult{}, domain.Errorf(domain.ClaimLost, "%s was withdrawn, because %s was released or cancelled", asked.ID, asked.Task).
			Next("sinaris task claim")
	}
	detail, err := call[task.Detail](ctx, a, client.Get("/tasks/"+asked.Task.String(), nil))
	return lifecycle.DecisionResult{Task: &detail.Task, Decision: asked}, err
}

func (a *app) taskDecisionResume() *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.AnswerRequest
	}
	cmd := command("decision-resume [TASK]", `Answer what a task waits for, and give it back to the session that asked

From an agent it counts as its user's answer, and the record says that it was relayed.`, `sinaris task decision-resume T-12 --answer Once`)
	cmd.Flags().StringVar(&input.Answer, "answer", "", "the answer, as Markdown")
	requires(cmd, "answer")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (lifecycle.DecisionResult, error) {
		return call[lifecycle.DecisionResult](ctx, a, client.Post(path+"/decision-resume", input.AnswerRequest))
	}, showDecided)
}

func (a *app) taskSendBack() *cobra.Command {
	var input struct {
		TaskRef
		lifecycle.SendBackRequest
	}
	cmd := command("send-back [TASK]", `Report a gap in the plan, and set your task waiting

The task comes back with an answer, as for a decision. A gap in the design is also settled by saving a new revision.`,
		`sinaris task send-back --to design -m "The design does not say where the count is cached"`)
	choiceFlag(cmd, cmd.Flags(), &input.To, "to", "", "the stage that has the gap (required)", decision.DesignStage, decision.ProposalStage, decision.GuideStage)
	messageFlag(cmd, &input.Message, "the gap")
	requires(cmd, "message")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (lifecycle.DecisionResult, error) {
		if input.To == "" {
			return lifecycle.DecisionResult{}, usage(cmd, "--to is missing")
		}
		return call[lifecycle.DecisionResult](ctx, a, client.Post(path+"/send-back", input.SendBackRequest))
	}, showDecided)
}

func showDecided(p *terminal.Printer, result lifecycle.DecisionResult) {
	showDecision(p, decision.Result{Decision: result.Decision})
	if result.Task != nil {
		p.Line("")
		showChanged("Now")(p, task.Result{Task: *result.Task})
	}
}
