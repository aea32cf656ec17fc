package task

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Outcome is how an attempt ended.
type Outcome string

// The outcomes that the owner chooses, and then those that it suffers.
const (
	Completed Outcome = "completed"
	GaveUp    Outcome = "failed"
	Released  Outcome = "released"

	Lapsed    Outcome = "lapsed"
	Forced    Outcome = "forced"
	Withdrawn Outcome = "cancelled"
)

// Attempt is one claim of a task, from its start to its end.
type Attempt struct {
	Number    int32      `json:"number"`
	Session   uuid.UUID  `json:"session"`
	Alias     string     `json:"alias"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at"`
	Outcome   Outcome    `json:"outcome,omitempty" enum:"completed,failed,released,lapsed,forced,cancelled" doc:"Absent while it runs."`
	Message   string     `json:"message" doc:"What was reported when it ended, as Markdown."`
}

func attemptOf(row query.AttemptListNewestRow) Attempt {
	return Attempt{
		Number:    row.Attempt.Number,
		Session:   row.Attempt.SessionID,
		Alias:     row.Alias,
		StartedAt: row.Attempt.StartedAt,
		EndedAt:   row.Attempt.EndedAt,
		Outcome:   outcomeOf(row.Attempt),
		Message:   row.Attempt.Message,
	}
}

func outcomeOf(attempt query.Attempt) Outcome {
	return Outcome(domain.ValueOr(attempt.Outcome, ""))
}

// ownAttempt returns the latest attempt at a task by the actor's session, or the zero value if there is none.
func ownAttempt(ctx context.Context, tx *store.Tx, id domain.TaskID) (query.Attempt, error) {
	if tx.Actor.Session == nil {
		return query.Attempt{}, nil
	}
	attempt, err := tx.AttemptGetLatestOfSession(ctx, tx.Actor.Workspace.ID, int64(id), tx.Actor.Session.ID)
	if db.IsMissing(err) {
		return query.Attempt{}, nil
	}
	return attempt, err
}

// checkOwner refuses an act unless the actor's session holds the task, in the attempt that it names, if it names one.
func checkOwner(ctx context.Context, tx *store.Tx, task Summary, action Action, attempt *int32) error {
	if task.IsOwnedBy(tx.Actor) {
		return checkAttempt(task, attempt)
	}
	own, err := ownAttempt(ctx, tx, task.ID)
	if err != nil {
		return err
	}
	return notTheOwner(task, action, outcomeOf(own))
}

// checkAttempt fences off a request that was meant for an earlier attempt.
func checkAttempt(task Summary, attempt *int32) error {
	if attempt != nil && *attempt != task.Attempt {
		return domain.Errorf(domain.ClaimLost, "this was meant for attempt %d at %s, which is now on attempt %d", *attempt, task.ID, task.Attempt).
			Next("sinaris task show %s", task.ID)
	}
	return nil
}

// notTheOwner tells a session that does not hold a task why, given how its own last attempt at it ended.
func notTheOwner(task Summary, action Action, own Outcome) error {
	loss := map[Outcome]string{
		Lapsed:    "its lease lapsed and another session took the task",
		Forced:    "a person released the task",
		Withdrawn: "the task was cancelled",
	}[own]
	switch {
	case loss != "":
		return domain.Errorf(domain.ClaimLost, "this session has lost %s: %s", task.ID, loss).
			Next("stop work on it, leave what you learned with `sinaris task note %s`, and claim another", task.ID)
	case task.Owner != nil:
		return domain.Errorf(domain.NotOwner, "only its owner, %s, may %s %s", *task.OwnerAlias, action, task.ID).
			Next("if it is stuck, %s", howToForce(task.ID)).With(domain.Details{Owner: task.Owner.String()})
	case task.Status.Allows(Claim) && action != Release:
		return domain.Errorf(domain.NotOwner, "only its owner may %s %s, and no one has claimed it", action, task.ID).
			Next("sinaris task claim %s", task.ID)
	}
	return checkTransition(task, action)
}

func howToForce(id domain.TaskID) string {
	return fmt.Sprintf("a person can free it in the Hub or with `sinaris task release %s --force`", id)
}
