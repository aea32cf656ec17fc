package lifecycle

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// askAfterFailures raises a decision about a task that has just failed, if it has now done so too often.
func askAfterFailures(ctx context.Context, tx *store.Tx, t task.Summary) (asked domain.DecisionID, err error) {
	limit := tx.Actor.Workspace.AttemptLimit
	failures, err := tx.AttemptCountFailed(ctx, tx.Actor.Workspace.ID, int64(t.ID))
	if err != nil || limit == 0 || failures < int64(limit) {
		return 0, err
	}
	question := fmt.Sprintf("%s has failed %s. Should it be tried again?", t.ID, domain.Counted(failures, "time"))
	d, err := decision.Raise(ctx, tx, decision.Ask{Kind: decision.Attempts, Question: question, Task: &t.ID, Phase: t.Phase})
	return d.ID, err
}

// mayTryAgain lets a task be reopened unless a person was asked about its failures, and has not said yes.
// A person who reopens it says yes by that.
func mayTryAgain(ctx context.Context, tx *store.Tx, t task.Summary) error {
	rows, err := tx.DecisionListOfTask(ctx, tx.Actor.Workspace.ID, int64(t.ID), task.ShownRelatives)
	if err != nil {
		return err
	}
	for _, d := range domain.Map(rows, decision.Of) {
		switch isPerson := tx.Actor.Require(domain.Consent) == nil; {
		case d.Kind != decision.Attempts:
			continue
		case isPerson && d.Status == decision.Open:
			_, err = d.Settle(ctx, tx, decision.Reply{Allow: new(true)})
		case isPerson && !domain.ValueOr(d.Allowed, false):
			if d, err = decision.Raise(ctx, tx, d.Ask); err == nil {
				_, err = d.Settle(ctx, tx, decision.Reply{Allow: new(true)})
			}
		case !isPerson && !domain.ValueOr(d.Allowed, false):
			err = domain.Errorf(domain.ApprovalRequired, "%s has failed too often to be reopened without a maintainer", t.ID).
				Next("a person with that role decides, in the Hub or with `sinaris task reopen %s`", t.ID).With(domain.Details{Decision: d.ID})
		}
		break
	}
	return err
}

func settleAttempts(ctx context.Context, tx *store.Tx, d decision.Decision, reply decision.Reply) (result DecisionResult, err error) {
	t, err := task.LockForStep(ctx, tx, d.Task.String())
	if err != nil {
		return result, err
	}
	result.Task = &t.Task
	if result.Decision, err = d.Settle(ctx, tx, reply); err != nil || !*result.Decision.Allowed {
		return result, err
	}
	reopened, err := t.Take(ctx, tx, reopening)
	result.Task = &reopened.Task
	return result, err
}
