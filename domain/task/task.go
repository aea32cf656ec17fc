package task

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// Summary is a task without its long text, as lists carry it.
type Summary struct {
	ID             domain.TaskID   `json:"id"`
	Title          string          `json:"title"`
	Status         Status          `json:"status" enum:"open,deferred,in_progress,waiting,in_review,done,failed,cancelled"`
	Priority       int32           `json:"priority" doc:"From 0, which is claimed first, to 4."`
	Ready          bool            `json:"ready" doc:"Whether a plain claim could take it now."`
	Blocked        bool            `json:"blocked" doc:"Whether it is unfinished and waits for other tasks, an earlier phase or a design."`
	Owner          *uuid.UUID      `json:"owner" doc:"The id of the session that holds it, or that it will come back to."`
	OwnerAlias     *string         `json:"owner_alias"`
	LeaseExpiresAt *time.Time      `json:"lease_expires_at" doc:"When others may take it, unless its owner calls first."`
	ReservedFor    string          `json:"reserved_for,omitempty" doc:"The alias of the session that may claim it first, or that is reviewing it."`
	Proof          Assurance       `json:"proof,omitempty" enum:"proved,weak,waived,unproved,broken" doc:"Set once it is done or in review."`
	Doubts         proof.Doubts    `json:"doubts" nullable:"false" doc:"Why its proofs show less than they seem to, the gravest first."`
	Attempt        int32           `json:"attempt" doc:"How many times it has been claimed."`
	Parent         *domain.TaskID  `json:"parent"`
	DependsOn      []domain.TaskID `json:"depends_on" nullable:"false"`
	Phase          *domain.PhaseID `json:"phase" doc:"The phase whose design it comes from."`
	Key            string          `json:"key,omitempty" doc:"Its key in that design."`
	Flagged        bool            `json:"flagged" doc:"Whether its design changed after it was claimed, and no one has acknowledged that."`
	Dropped        bool            `json:"dropped,omitempty" doc:"Whether its design no longer has it. No one can then claim or reopen it."`
	Labels         []string        `json:"labels" nullable:"false"`
	ExternalID     *string         `json:"external_id" doc:"Its id in the tool that it was imported from."`
	Revision       int32           `json:"revision" doc:"Grows with every edit and change of status."`
	CreatedAt      time.Time       `json:"created_at"`
	UpdatedAt      time.Time       `json:"updated_at"`

	// ReservedSession is set even after the reservation has lapsed.
	ReservedSession *uuid.UUID `json:"-"`
}

// Task is one piece of work, for one session at a time.
type Task struct {
	Summary
	Body     string      `json:"body" doc:"Markdown."`
	Criteria []Criterion `json:"criteria" nullable:"false"`
	Paths    []string    `json:"paths" nullable:"false" doc:"Globs of the files that it is expected to change."`
	Author   uuid.UUID   `json:"author" doc:"The id of the user who made it, or whose agent did."`
}

// Criterion is something that must be true for a task to be done.
type Criterion struct {
	Text  string `json:"text"`
	Check string `json:"check,omitempty" doc:"A shell command that tests it."`
}

// CriterionOf returns the criterion for a check that was given with no words of its own.
func CriterionOf(check string) Criterion {
	return Criterion{Text: "The check passes", Check: check}
}

// Result is the answer that carries one task.
type Result struct {
	Task Task `json:"task"`
}

// Service creates, edits and shows tasks. Its methods take a task by reference: see [Current].
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// Load returns a task, and takes no lock.
func Load(ctx context.Context, tx *store.Tx, id domain.TaskID) (Task, error) {
	row, err := tx.TaskGet(ctx, tx.Actor.Workspace.ID, int64(id))
	if db.IsMissing(err) {
		return Task{}, noSuchTask(id.String())
	}
	if err != nil {
		return Task{}, err
	}
	return taskOf(tx, row)
}

// LoadAll returns those of some tasks that exist, by id.
func LoadAll(ctx context.Context, tx *store.Tx, ids []int64) ([]Task, error) {
	rows, err := tx.TaskListWhole(ctx, tx.Actor.Workspace.ID, ids)
	if err != nil {
		return nil, err
	}
	tasks := make([]Task, len(rows))
	for i, row := range rows {
		if tasks[i], err = taskOf(tx, query.TaskGetRow(row)); err != nil {
			return nil, err
		}
	}
	return tasks, nil
}

func taskOf(tx *store.Tx, row query.TaskGetRow) (Task, error) {
	task := Task{Summary: SummaryOf(tx, row.TaskSummary), Body: row.Body, Paths: row.Paths, Author: row.AuthorID}
	err := json.Unmarshal(row.Criteria, &task.Criteria)
	return task, err
}

func resultOf(ctx context.Context, tx *store.Tx, id domain.TaskID) (Result, error) {
	task, err := Load(ctx, tx, id)
	return Result{task}, err
}

// SummaryOf returns a task as it stands at the time of the transaction.
func SummaryOf(tx *store.Tx, row query.TaskSummary) Summary {
	summary := Summary{
		ID:         domain.TaskID(row.ID),
		Title:      row.Title,
		Status:     Status(row.Status),
		Priority:   row.Priority,
		Blocked:    row.Blocked && !Status(row.Status).IsFinished(),
		Owner:      row.OwnerID,
		OwnerAlias: row.OwnerAlias,
		Attempt:    row.Attempt,
		Parent:     (*domain.TaskID)(row.ParentID),
		DependsOn:  domain.TaskIDs(row.DependsOn),
		Phase:      (*domain.PhaseID)(row.PhaseID),
		Key:        domain.ValueOr(row.Key, ""),
		Flagged:    row.Flagged,
		Dropped:    row.Dropped,
		Labels:     row.Labels,
		ExternalID: row.ExternalID,
		Revision:   row.Revision,
		CreatedAt:  row.CreatedAt,
		UpdatedAt:  row.UpdatedAt,
		Proof:      Assurance(row.Assurance),
		Doubts:     proof.StoredDoubts(row.Doubts),

		ReservedSession: row.ReservedFor,
	}
	workspace, reservedAt, renewedAt := tx.Actor.Workspace, domain.ValueOr(row.ReservedAt, time.Time{}), time.Time{}
	if !workspace.HasLapsed(tx.Now, reservedAt) && !summary.AwaitsPerson() {
		summary.ReservedFor = row.ReservedAlias
	}
	if summary.Status == InProgress && row.OwnerRenewedAt != nil {
		renewedAt = *row.OwnerRenewedAt
		summary.LeaseExpiresAt = new(workspace.LeaseEnd(renewedAt, reservedAt))
	}
	summary.Ready = row.Queued && workspace.HasLapsed(tx.Now, renewedAt, reservedAt)
	return summary
}

// SummariesOf is [SummaryOf] for each row.
func SummariesOf(tx *store.Tx, rows []query.TaskSummary) []Summary {
	return domain.Map(rows, func(row query.TaskSummary) Summary { return SummaryOf(tx, row) })
}

// IsHeldAt reports whether the task has an owner whose lease has not lapsed.
func (s Summary) IsHeldAt(now time.Time) bool {
	return s.LeaseExpiresAt != nil && s.LeaseExpiresAt.After(now)
}

// IsHeldBy reports whether the actor's session has the task in progress.
func (s Summary) IsHeldBy(actor domain.Actor) bool {
	return s.Status == InProgress && s.IsOwnedBy(actor)
}

// IsOwnedBy reports whether the actor's session holds the task, or will have it back.
func (s Summary) IsOwnedBy(actor domain.Actor) bool {
	return s.Owner != nil && actor.Session != nil && *s.Owner == actor.Session.ID
}
