package lifecycle

import (
	"context"
	"errors"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// FinishRequest reports how an attempt ended.
type FinishRequest struct {
	Message     string             `json:"message" doc:"What happened. While context_snapshots is on, with a Criteria: and a Risk: line."`
	Attempt     *int32             `json:"attempt,omitempty" doc:"The attempt that this report is about. It is refused if another is running."`
	Fingerprint string             `json:"fingerprint,omitempty" doc:"That of the present content, on which each check must last have passed."`
	Waive       string             `json:"waive,omitempty" doc:"A person's reason to complete it without the checks that are not proved."`
	Change      *task.ChangeReport `json:"change,omitempty" doc:"What has changed since the claim."`
}

// FinishResult is a task that has ended, and the tasks that became ready by it.
type FinishResult struct {
	Task      task.Task          `json:"task"`
	Unblocked []domain.TaskID    `json:"unblocked" nullable:"false"`
	Outside   []string           `json:"outside_paths,omitempty" doc:"The changed files that the task's paths do not cover."`
	Decision  domain.DecisionID  `json:"decision,omitempty" doc:"What a person is now asked, because the task has failed too often."`
	Approval  *approval.Standing `json:"approval,omitempty" doc:"Set if it stays in review, because a chain needs more approvals."`
}

// Complete makes the actor's task done, or puts it in review, if its checks prove the content that it names.
// Whatever the workspace's policy, it goes to review if an agent completes it with a doubt that holds it.
func (s *Service) Complete(ctx context.Context, actor domain.Actor, reference string, request FinishRequest) (FinishResult, error) {
	end := task.Step{Action: task.Complete, Event: feed.TaskCompleted, Summary: "completed", Outcome: task.Completed}
	return s.finish(ctx, actor, reference, request, end, func(tx *store.Tx, t task.Locked, end task.Step) (FinishResult, error) {
		if err := request.prove(ctx, tx, t.Task); err != nil {
			return FinishResult{}, err
		}
		isHeld := t.Doubts.AreHolding() && actor.Require(domain.ReviewAny) != nil
		if isHeld || actor.Workspace.Review != domain.NoReview {
			end.Action, end.Event, end.Summary = task.Submit, feed.TaskSubmitted, "asked for a review of"
		}
		return finishWith(ctx, tx, t, end)
	})
}

// Fail marks the actor's task as failed. It stays so, and holds up its dependants, until someone reopens it.
func (s *Service) Fail(ctx context.Context, actor domain.Actor, reference string, request FinishRequest) (FinishResult, error) {
	end := task.Step{Action: task.Fail, Event: feed.TaskFailed, Summary: "failed", Outcome: task.GaveUp}
	return s.finish(ctx, actor, reference, request, end, func(tx *store.Tx, t task.Locked, end task.Step) (FinishResult, error) {
		result, err := finishWith(ctx, tx, t, end)
		if err == nil {
			result.Decision, err = askAfterFailures(ctx, tx, t.Summary)
		}
		return result, err
	})
}

// finish checks what completing and failing have in common, and then calls conclude.
func (s *Service) finish(ctx context.Context, actor domain.Actor, reference string, request FinishRequest, end task.Step,
	conclude func(*store.Tx, task.Locked, task.Step) (FinishResult, error),
) (FinishResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return FinishResult{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxTextLength); err != nil {
		return FinishResult{}, err
	}
	if err := domain.CheckText("fingerprint", request.Fingerprint, domain.MaxLineLength); err != nil {
		return FinishResult{}, err
	}
	end.Message, end.Fingerprint, end.Change = domain.Prose(request.Message), request.Fingerprint, request.Change
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (FinishResult, error) {
		t, err := task.LockForStep(ctx, tx, reference)
		if err != nil {
			return FinishResult{}, err
		}
		if result, repeated, err := repeatOf(ctx, tx, t.Task, end); repeated || err != nil {
			return result, err
		}
		if err := task.CheckOwner(ctx, tx, t.Summary, end.Action, request.Attempt); err != nil {
			return FinishResult{}, err
		}
		if end.Action == task.Complete {
			if err := task.CheckUnflagged(ctx, tx, t.Task); err != nil {
				return FinishResult{}, err
			}
		}
		if err := checkEvidence(end.Message, actor.Workspace.ContextSnapshots); err != nil {
			return FinishResult{}, err
		}
		return conclude(tx, t, end)
	})
}

// prove refuses a task that is not proved, unless the request waives what is missing.
func (r FinishRequest) prove(ctx context.Context, tx *store.Tx, t task.Task) error {
	checks, err := task.ChecksOf(ctx, tx, t)
	if err != nil {
		return err
	}
	err = checks.Prove(t.ID, r.Fingerprint)
	if unproved, isUnproved := errors.AsType[*domain.Error](err); isUnproved && r.Waive != "" {
		_, err = verification.WaiveRequest{Reason: r.Waive, Checks: unproved.Details.Checks}.Record(ctx, tx, t.ID, checks)
	}
	return err
}

// repeatOf gives the first answer again to a session that sends the same report twice, as an agent does
// that never saw the reply and runs the command anew, with a new idempotency key.
func repeatOf(ctx context.Context, tx *store.Tx, t task.Task, end task.Step) (result FinishResult, repeated bool, err error) {
	_, to := end.Action.Transition()
	if isSubmitted := end.Action == task.Complete && t.Status == task.InReview; t.Status != to && !isSubmitted {
		return FinishResult{}, false, nil
	}
	own, err := task.OwnAttempt(ctx, tx, t.ID)
	if err != nil {
		return FinishResult{}, false, err
	}
	repeated = own.Number == t.Attempt && task.OutcomeOf(own) == end.Outcome && own.Message == end.Message
	var change *task.Change
	err = task.Decode(own.Change, &change)
	reported := domain.ValueOr(change, task.Change{})
	return FinishResult{Task: t, Unblocked: domain.TaskIDs(own.Unblocked), Outside: domain.Without(reported.Outside, reported.Shared)}, repeated, err
}

func finishWith(ctx context.Context, tx *store.Tx, t task.Locked, step task.Step) (FinishResult, error) {
	taken, err := t.Take(ctx, tx, step)
	return FinishResult{Task: taken.Task, Unblocked: taken.Unblocked, Outside: taken.Outside}, err
}
