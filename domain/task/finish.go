package task

import (
	"cmp"
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// FinishRequest reports how an attempt ended.
type FinishRequest struct {
	Message     string `json:"message" doc:"What happened. While context_snapshots is on, with a Criteria: and a Risk: line."`
	Attempt     *int32 `json:"attempt,omitempty" doc:"The attempt that this report is about. It is refused if another is running."`
	Fingerprint string `json:"fingerprint,omitempty" doc:"An opaque name for the content that the report is about. Its event keeps it."`
}

// FinishResult is a task that has ended, and the tasks that became ready by it.
type FinishResult struct {
	Task      Task            `json:"task"`
	Unblocked []domain.TaskID `json:"unblocked" nullable:"false"`
}

// Complete marks the actor's task as done.
func (s *Service) Complete(ctx context.Context, actor domain.Actor, reference string, request FinishRequest) (FinishResult, error) {
	completion := step{action: Complete, event: "task.completed", summary: "completed", outcome: Completed}
	return s.finish(ctx, actor, reference, request, completion)
}

// Fail marks the actor's task as failed. It stays so, and holds up its dependants, until someone reopens it.
func (s *Service) Fail(ctx context.Context, actor domain.Actor, reference string, request FinishRequest) (FinishResult, error) {
	failure := step{action: Fail, event: "task.failed", summary: "failed", outcome: GaveUp}
	return s.finish(ctx, actor, reference, request, failure)
}

func (s *Service) finish(ctx context.Context, actor domain.Actor, reference string, request FinishRequest, end step) (FinishResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return FinishResult{}, err
	}
	err := cmp.Or(
		domain.CheckText("message", request.Message, domain.MaxTextLength),
		domain.CheckText("fingerprint", request.Fingerprint, domain.MaxLineLength),
	)
	if err != nil {
		return FinishResult{}, err
	}
	end.message, end.fingerprint = domain.Prose(request.Message), request.Fingerprint
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (FinishResult, error) {
		task, err := lockForStep(ctx, tx, reference)
		if err != nil {
			return FinishResult{}, err
		}
		if result, repeated, err := repeatOf(ctx, tx, task.Task, end); repeated || err != nil {
			return result, err
		}
		if err := checkOwner(ctx, tx, task.Summary, end.action, request.Attempt); err != nil {
			return FinishResult{}, err
		}
		if end.action == Complete {
			if err := checkUnflagged(ctx, tx, task.Task); err != nil {
				return FinishResult{}, err
			}
		}
		if err := checkEvidence(end.message, actor.Workspace.ContextSnapshots); err != nil {
			return FinishResult{}, err
		}
		return task.take(ctx, tx, end)
	})
}

// repeatOf gives the first answer again to a session that sends the same report twice, as an agent does
// that never saw the reply and runs the command anew, with a new idempotency key.
func repeatOf(ctx context.Context, tx *store.Tx, task Task, end step) (result FinishResult, repeated bool, err error) {
	if _, to := end.action.transition(); task.Status != to {
		return FinishResult{}, false, nil
	}
	own, err := ownAttempt(ctx, tx, task.ID)
	repeated = own.Number == task.Attempt && outcomeOf(own) == end.outcome && own.Message == end.message
	return FinishResult{Task: task, Unblocked: taskIDs(own.Unblocked)}, repeated, err
}
