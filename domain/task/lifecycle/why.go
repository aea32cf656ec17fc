package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
)

// Why gives every reason that a task is not ready, down to the root blockers.
func (s *Service) Why(ctx context.Context, actor domain.Actor, reference string) (diagnosis.Explanation, error) {
	if err := actor.Require(domain.Read); err != nil {
		return diagnosis.Explanation{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (diagnosis.Explanation, error) {
		t, err := task.Find(ctx, tx, reference)
		if err != nil {
			return diagnosis.Explanation{}, err
		}
		var reasons []diagnosis.Reason
		if own, ok := ownReason(t.Summary, t.IsHeldAt(tx.Now)); ok {
			reasons = append(reasons, own)
		}
		if t.AwaitsPerson() {
			for _, doubt := range t.Doubts.Holding() {
				reasons = append(reasons, diagnosis.Reason{Code: string(doubt.Code), Message: doubt.Message, Hint: doubt.Hint, Task: t.ID, Root: true})
			}
		}
		chain, err := task.ChainOf(ctx, tx, t.Summary)
		if err != nil {
			return diagnosis.Explanation{}, err
		}
		if chain != nil {
			reasons = append(
				reasons,
				diagnosis.Reason{Code: "approval_needed", Message: "its review " + chain.Words(), Hint: "sinaris approval chain list", Task: t.ID, Root: true},
			)
		}
		if t.Flagged && !t.Ready {
			message := fmt.Sprintf("the design of %s has changed, and no one has acknowledged that", t.ID)
			reasons = append(reasons, diagnosis.Reason{Code: "design_changed", Message: message, Hint: "sinaris task show " + t.ID.String(), Task: t.ID, Root: true})
		}
		waits, err := diagnosis.Waits(ctx, tx, t.Summary)
		if t.Ready {
			waits, err = reasonsToSkip(ctx, tx, t)
		}
		why := diagnosis.Explanation{ID: t.ID.String(), Task: t.ID, Ready: t.Ready, Summary: t.ID.String() + " is not ready"}
		if t.Ready {
			why.Summary = t.ID.String() + " is ready"
			if len(waits) > 0 {
				why.Summary += ", but a plain claim would not take it"
			}
		}
		return why.Because(append(reasons, waits...)), err
	})
}

// reasonsToSkip says why a plain claim would not take a task that is ready.
func reasonsToSkip(ctx context.Context, tx *store.Tx, t task.Task) ([]diagnosis.Reason, error) {
	err := checkReviewLimit(ctx, tx, true)
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal {
		return []diagnosis.Reason{{Code: "review_limit", Message: refusal.Message, Hint: refusal.Hint, Task: t.ID, Root: true}}, nil
	}
	if err != nil {
		return nil, err
	}
	return overlapsOf(ctx, tx, t)
}

// ownReason says what keeps a task from being ready, other tasks aside.
func ownReason(t task.Summary, held bool) (diagnosis.Reason, bool) {
	reason := diagnosis.Reason{Task: t.ID, Root: true, Hint: task.NextStepFor(t)}
	switch {
	case held:
		reason.Code, reason.Message = "claimed", fmt.Sprintf("%s holds %s", *t.OwnerAlias, t.ID)
	case t.Status == task.Open && t.ReservedFor != "":
		reason.Code, reason.Message = "reserved", fmt.Sprintf("%s %s", t.ID, task.StatePhrase(t))
	case t.Status == task.Waiting, t.AwaitsPerson():
		reason.Code, reason.Message = string(t.Status), fmt.Sprintf("%s %s", t.ID, task.StatePhrase(t))
	case t.Status == task.Open, t.Status == task.InProgress && t.Owner != nil:
		return diagnosis.Reason{}, false
	case t.Status == task.InProgress:
		reason.Code, reason.Message = "unowned", fmt.Sprintf("%s was imported in progress, and has no owner here", t.ID)
	default:
		reason.Code, reason.Message = string(t.Status), fmt.Sprintf("%s is %s", t.ID, t.Status.Words())
	}
	return reason, true
}
