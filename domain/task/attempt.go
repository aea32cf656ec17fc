package task

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Outcome is how an attempt ended.
type Outcome string

// The outcomes that the owner chooses, and then those that it suffers.
const (
	Completed Outcome = "completed"
	GaveUp    Outcome = "failed"
	Released  Outcome = "released"
	Asked     Outcome = "asked"

	Lapsed    Outcome = "lapsed"
	Forced    Outcome = "forced"
	Withdrawn Outcome = "cancelled"
)

// Attempt is one claim of a task, from its start to its end.
type Attempt struct {
	Number     int32       `json:"number"`
	Session    uuid.UUID   `json:"session"`
	Alias      string      `json:"alias"`
	StartedAt  time.Time   `json:"started_at"`
	EndedAt    *time.Time  `json:"ended_at"`
	Outcome    Outcome     `json:"outcome,omitempty" enum:"completed,failed,released,asked,lapsed,forced,cancelled" doc:"Absent while it runs."`
	Message    string      `json:"message" doc:"What was reported when it ended, as Markdown."`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	Change     *Change     `json:"change,omitempty" doc:"Absent unless it was completed by a client that reported one."`
	Review     *Review     `json:"review,omitempty"`
	Sources    Sources     `json:"sources"`
}

// Sources is the revision of each document that an attempt works from, or 0 if there is no such document.
type Sources struct {
	Guide    int32 `json:"guide"`
	Proposal int32 `json:"proposal"`
	Design   int32 `json:"design"`
}

// AttemptsOf returns a task's last attempts, oldest first.
func AttemptsOf(ctx context.Context, tx *store.Tx, id domain.TaskID, limit int32) ([]Attempt, error) {
	rows, err := tx.AttemptListNewest(ctx, tx.Actor.Workspace.ID, int64(id), limit)
	if err != nil {
		return nil, err
	}
	attempts := make([]Attempt, len(rows))
	for i, row := range rows {
		a, attempt := row.Attempt, &attempts[len(rows)-1-i]
		*attempt = Attempt{
			Number: a.Number, Session: a.SessionID, Alias: row.Alias, StartedAt: a.StartedAt, EndedAt: a.EndedAt, Outcome: OutcomeOf(a), Message: a.Message,
			Sources: Sources{Guide: a.GuideRevision, Proposal: a.ProposalRevision, Design: a.DesignRevision},
		}
		if err := Decode(a.Checkpoint, &attempt.Checkpoint); err != nil {
			return nil, err
		}
		if err := Decode(a.Change, &attempt.Change); err != nil {
			return nil, err
		}
		if err := Decode(a.Review, &attempt.Review); err != nil {
			return nil, err
		}
	}
	return attempts, nil
}

// Annotation is what is added to a task's latest attempt, while it runs or afterwards.
type Annotation struct {
	Checkpoint *Checkpoint
	Review     *Review
	Landed     *Landed
}

// Annotate adds to a task's latest attempt.
func Annotate(ctx context.Context, tx *store.Tx, task Summary, a Annotation) error {
	params := query.AttemptAnnotateParams{
		WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(task.ID), Number: task.Attempt, Checkpoint: encode(a.Checkpoint), Review: encode(a.Review),
	}
	if a.Landed != nil {
		params.Change = encode(&Change{Landed: a.Landed})
	}
	return tx.AttemptAnnotate(ctx, params)
}

// encode returns the JSON of one of our own structs, or SQL's null for none.
func encode[T any](value *T) []byte {
	if value == nil {
		return nil
	}
	encoded, _ := json.Marshal(value) //nolint:errchkjson // They hold only text, numbers and times.
	return encoded
}

// Decode reads a column of JSON into target, and leaves that as it is if the column is null.
func Decode[T any](stored []byte, target **T) error {
	if stored == nil {
		return nil
	}
	return json.Unmarshal(stored, target)
}

// OutcomeOf returns how an attempt ended, or "" while it runs.
func OutcomeOf(attempt query.Attempt) Outcome {
	return Outcome(domain.ValueOr(attempt.Outcome, ""))
}

// OwnAttempt returns the latest attempt at a task by the actor's session, or the zero value if there is none.
func OwnAttempt(ctx context.Context, tx *store.Tx, id domain.TaskID) (query.Attempt, error) {
	if tx.Actor.Session == nil {
		return query.Attempt{}, nil
	}
	attempt, err := tx.AttemptGetLatestOfSession(ctx, tx.Actor.Workspace.ID, int64(id), tx.Actor.Session.ID)
	if db.IsMissing(err) {
		return query.Attempt{}, nil
	}
	return attempt, err
}

// CheckOwner refuses an act unless the actor's session holds the task, in the attempt that it names, if it names one.
func CheckOwner(ctx context.Context, tx *store.Tx, task Summary, action Action, attempt *int32) error {
	switch {
	case task.IsHeldBy(tx.Actor), task.IsOwnedBy(tx.Actor) && task.Status.Allows(action):
		return CheckAttempt(task, attempt)
	case task.IsOwnedBy(tx.Actor):
		return CheckTransition(task, action)
	}
	own, err := OwnAttempt(ctx, tx, task.ID)
	if err != nil {
		return err
	}
	return notTheOwner(task, action, OutcomeOf(own))
}

// CheckAttempt fences off a request that was meant for an earlier attempt.
func CheckAttempt(task Summary, attempt *int32) error {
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
	case task.Owner != nil && task.Status != InReview:
		return domain.Errorf(domain.NotOwner, "only its owner, %s, may %s %s", *task.OwnerAlias, action, task.ID).
			Next("if it is stuck, %s", HowToForce(task.ID)).With(domain.Details{Owner: task.Owner.String()})
	case task.Status.Allows(Claim) && action != Release:
		return domain.Errorf(domain.NotOwner, "only its owner may %s %s, and no one has claimed it", action, task.ID).
			Next("sinaris task claim %s", task.ID)
	}
	return CheckTransition(task, action)
}

// StartAttempt gives a session a task in a new attempt, and records the fact. The caller holds both rows.
// A task that comes back to its session keeps its flag, and is kept for it for one lease.
func StartAttempt(ctx context.Context, tx *store.Tx, id domain.TaskID, session uuid.UUID, comesBack bool, fact feed.Fact) error {
	err := tx.TaskStartAttempt(ctx, query.TaskStartAttemptParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(id), SessionID: session, ComesBack: comesBack, Now: tx.Now,
	})
	if err != nil {
		return err
	}
	return feed.Record(ctx, tx, fact)
}

// EndAttempt ends a task's running attempt with no report, so that another session can start one.
func EndAttempt(ctx context.Context, tx *store.Tx, id domain.TaskID, outcome Outcome) error {
	return tx.AttemptEnd(ctx, query.AttemptEndParams{WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(id), Outcome: string(outcome), Now: tx.Now})
}
