package work

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// A wait for an answer looks often at first, and then seldom.
const (
	firstAnswerPoll   = 100 * time.Millisecond
	longestAnswerPoll = time.Second
)

// AwaitAnswer returns once a task's question is answered, or the timeout, if there is one, has passed.
// It outlasts a Hub that restarts, since the question does.
func AwaitAnswer(ctx context.Context, hub ops.Caller, asked decision.Decision, timeout time.Duration) (lifecycle.DecisionResult, error) {
	start := time.Now()
	for poll := firstAnswerPoll; asked.Status == decision.Open; poll = min(2*poll, longestAnswerPoll) {
		if timeout > 0 && time.Since(start) >= timeout {
			return lifecycle.DecisionResult{}, domain.Errorf(domain.Timeout, "%s has no answer yet, and %s still waits for it", asked.ID, asked.Task).
				Next("do other work; your next `sinaris task claim` after the answer takes it back").With(domain.Details{Decision: asked.ID})
		}
		if err := Pause(ctx, poll); err != nil {
			return lifecycle.DecisionResult{}, err
		}
		seen, err := ops.DecisionShow.Call(ctx, hub, asked.ID.String())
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
	detail, err := ops.TaskShow.Call(ctx, hub, asked.Task.String())
	return lifecycle.DecisionResult{Task: &detail.Task, Decision: asked}, err
}
