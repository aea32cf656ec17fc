package task

import (
	"cmp"
	"context"
	"errors"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/store"
)

// FinishRequest reports how an attempt ended.
type FinishRequest struct {
	Message     string        `json:"message" doc:"What happened. While context_snapshots is on, with a Criteria: and a Risk: line."`
	Attempt     *int32        `json:"attempt,omitempty" doc:"The attempt that this report is about. It is refused if another is running."`
	Fingerprint string        `json:"fingerprint,omitempty" doc:"That of the present content, on which each check must last have passed."`
	Waive       string        `json:"waive,omitempty" doc:"A person's reason to complete it without the checks that are not proved."`
	Change      *ChangeReport `json:"change,omitempty" doc:"What has changed since the claim."`
}

// FinishResult is a task that has ended, and the tasks that became ready by it.
type FinishResult struct {
	Task      Task               `json:"task"`
	Unblocked []domain.TaskID    `json:"unblocked" nullable:"false"`
	Outside   []string           `json:"outside_paths,omitempty" doc:"The changed files that the task's paths do not cover."`
	Decision  domain.DecisionID  `json:"decision,omitempty" doc:"What a person is now asked, because the task has failed too often."`
	Approval  *approval.Standing `json:"approval,omitempty" doc:"Set if it stays in review, because a chain needs more approvals."`
}

// Complete makes the actor's task done, or puts it in review, if its checks prove the content that it names.
func (s *Service) Complete(ctx context.Context, actor domain.Actor, reference string, request FinishRequest) (FinishResult, error) {
	end := step{action: Complete, event: "task.completed", summary: "completed", outcome: Completed}
	if actor.Workspace != nil && actor.Workspace.Review != domain.NoReview {
		end = step{action: Submit, event: "task.submitted", summary: "asked for a review of", outcome: Completed}
	}
	return s.finish(ctx, actor, reference, request, end, func(tx *store.Tx, task locked, end step) (FinishResult, error) {
		if err := request.prove(ctx, tx, task.Task); err != nil {
			return FinishResult{}, err
		}
		return task.take(ctx, tx, end)
	})
}

// Fail marks the actor's task as failed. It stays so, and holds up its dependants, until someone reopens it.
func (s *Service) Fail(ctx context.Context, actor domain.Actor, reference string, request FinishRequest) (FinishResult, error) {
	end := step{action: Fail, event: "task.failed", summary: "failed", outcome: GaveUp}
	return s.finish(ctx, actor, reference, request, end, func(tx *store.Tx, task locked, end step) (FinishResult, error) {
		result, err := task.take(ctx, tx, end)
		if err == nil {
			result.Decision, err = askAfterFailures(ctx, tx, task.Summary)
		}
		return result, err
	})
}

// finish checks what completing and failing have in common, and then calls conclude.
func (s *Service) finish(ctx context.Context, actor domain.Actor, reference string, request FinishRequest, end step,
	conclude func(*store.Tx, locked, step) (FinishResult, error),
) (FinishResult, error) {
	err := cmp.Or(
		actor.Require(domain.Work),
		domain.CheckText("message", request.Message, domain.MaxTextLength),
		domain.CheckText("fingerprint", request.Fingerprint, domain.MaxLineLength),
	)
	if err != nil {
		return FinishResult{}, err
	}
	end.message, end.fingerprint, end.change = domain.Prose(request.Message), request.Fingerprint, request.Change
	asked := map[Outcome]Action{Completed: Complete, GaveUp: Fail}[end.outcome]
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (FinishResult, error) {
		task, err := lockForStep(ctx, tx, reference)
		if err != nil {
			return FinishResult{}, err
		}
		if result, repeated, err := repeatOf(ctx, tx, task.Task, end); repeated || err != nil {
			return result, err
		}
		if err := checkOwner(ctx, tx, task.Summary, asked, request.Attempt); err != nil {
			return FinishResult{}, err
		}
		if asked == Complete {
			if err := checkUnflagged(ctx, tx, task.Task); err != nil {
				return FinishResult{}, err
			}
		}
		if err := checkEvidence(end.message, actor.Workspace.ContextSnapshots); err != nil {
			return FinishResult{}, err
		}
		return conclude(tx, task, end)
	})
}

// prove refuses a task that is not proved, unless the request waives what is missing.
func (r FinishRequest) prove(ctx context.Context, tx *store.Tx, task Task) error {
	checks, err := checksOf(ctx, tx, task)
	if err != nil {
		return err
	}
	err = checks.Prove(task.ID, r.Fingerprint)
	if unproved, isUnproved := errors.AsType[*domain.Error](err); isUnproved && r.Waive != "" {
		_, err = WaiveRequest{Reason: r.Waive, Checks: unproved.Details.Checks}.record(ctx, tx, task.ID, checks)
	}
	return err
}

// repeatOf gives the first answer again to a session that sends the same report twice, as an agent does
// that never saw the reply and runs the command anew, with a new idempotency key.
func repeatOf(ctx context.Context, tx *store.Tx, task Task, end step) (result FinishResult, repeated bool, err error) {
	if _, to := end.action.transition(); task.Status != to {
		return FinishResult{}, false, nil
	}
	own, err := ownAttempt(ctx, tx, task.ID)
	repeated = own.Number == task.Attempt && outcomeOf(own) == end.outcome && own.Message == end.message
	var change *Change
	err = cmp.Or(err, decode(own.Change, &change))
	return FinishResult{Task: task, Unblocked: taskIDs(own.Unblocked), Outside: domain.ValueOr(change, Change{}).Outside}, repeated, err
}
