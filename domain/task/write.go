package task

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/store"
)

// counterName is the workspace's counter of task numbers.
const counterName = "task"

// TakeNumbers sets count task numbers aside, and returns the last one that is now in use.
func TakeNumbers(ctx context.Context, tx *store.Tx, count int) (domain.TaskID, error) {
	if count > 0 {
		billing.Check(tx, billing.UnfinishedTasks)
	}
	last, err := tx.AdvanceCounter(ctx, counterName, int64(count))
	return domain.TaskID(last), err
}

// LockNumbers keeps others from creating tasks until the transaction ends, and returns the last number in use.
func LockNumbers(ctx context.Context, tx *store.Tx) (domain.TaskID, error) {
	return TakeNumbers(ctx, tx, 0)
}

// Draft is a task that is about to be inserted. Its status is open and its times are now, unless it gives them.
type Draft struct {
	Content
	// ID comes from [TakeNumbers].
	ID     domain.TaskID
	Status Status
	// Phase and Key are set for a task from a design, ExternalID for an imported one, and Mends for a repair.
	Phase      domain.PhaseID
	Key        string
	ExternalID string
	Mends      domain.TaskID
	// Drafter is the agent that wrote its content, and may redraft it. It is not set for content that is copied from elsewhere, as a repair's is.
	Drafter uuid.UUID

	CreatedAt, UpdatedAt, StatusChangedAt time.Time
}

// Insert stores new tasks, with the actor as their author. The caller adds their edges, and records their events.
func Insert(ctx context.Context, tx *store.Tx, drafts ...Draft) error {
	if len(drafts) == 0 {
		return nil
	}
	_, err := tx.TaskInsert(ctx, domain.Map(drafts, func(d Draft) query.TaskInsertParams {
		createdAt := cmp.Or(d.CreatedAt, tx.Now)
		return query.TaskInsertParams{
			WorkspaceID: tx.Actor.Workspace.ID, ID: int64(d.ID), Status: string(cmp.Or(d.Status, Open)),
			Title: d.Title, Body: d.Body, Priority: d.Priority, Criteria: encode(&d.Criteria), Paths: d.Paths, Labels: d.Labels,
			PhaseID: domain.Optional(int64(d.Phase)), Key: domain.Optional(d.Key),
			ExternalID: domain.Optional(d.ExternalID), MendsID: domain.Optional(int64(d.Mends)),
			AuthorID: tx.Actor.UserID, AuthorSessionID: tx.Actor.SessionID(), Drafters: DraftedBy(d.Drafter, d.Content).column(),
			CreatedAt: createdAt, UpdatedAt: cmp.Or(d.UpdatedAt, createdAt), StatusChangedAt: cmp.Or(d.StatusChangedAt, createdAt),
		}
	}))
	return err
}

// InsertUnplanned numbers and stores one task that comes from no design, if the workspace allows that.
func InsertUnplanned(ctx context.Context, tx *store.Tx, draft Draft) (id domain.TaskID, err error) {
	if draft.ID, err = TakeNumbers(ctx, tx, 1); err != nil {
		return 0, err
	}
	if err := Insert(ctx, tx, draft); err != nil {
		return 0, err
	}
	return draft.ID, AllowUnplanned(ctx, tx)
}

// Replacement is what a stored task is about to become.
type Replacement struct {
	Content
	ID     domain.TaskID
	Status Status
	// Drafters come from [Edit.NextDrafters].
	Drafters Drafters
	// StatusChangedAt counts only if the status differs from the stored one. By default it is now.
	StatusChangedAt time.Time
}

// Rewrite replaces a task's content and status, as a new revision.
// The caller holds its row, and refreshes readiness if the status has changed.
func Rewrite(ctx context.Context, tx *store.Tx, r Replacement) error {
	return tx.TaskRewrite(ctx, query.TaskRewriteParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(r.ID), Status: string(r.Status),
		Title: r.Title, Body: r.Body, Priority: r.Priority, Criteria: encode(&r.Criteria), Paths: r.Paths, Labels: r.Labels,
		Drafters: r.Drafters.column(), StatusChangedAt: cmp.Or(r.StatusChangedAt, tx.Now), Now: tx.Now,
	})
}

// SetExternalIDs gives each imported task the external id at the same index.
func SetExternalIDs(ctx context.Context, tx *store.Tx, ids []int64, externalIDs []string) error {
	return tx.TaskSetExternalIDs(ctx, tx.Actor.Workspace.ID, ids, externalIDs)
}
