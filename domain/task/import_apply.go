package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

func (p *importPlan) store(ctx context.Context, tx *store.Tx, format string, counts ImportCounts) error {
	if len(p.planned) == 0 {
		return nil
	}
	moved, err := p.apply(ctx, tx, format)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("imported from %s: %d new, %d updated", format, counts.Created, counts.Updated)
	return feed.Record(ctx, tx, append([]feed.Fact{{Type: "import.completed", Summary: summary, Data: counts}}, moved...)...)
}

// transcribe adds new comments even to a task that is left as it is, since a note takes nothing away.
func (p *importPlan) transcribe(ctx context.Context, tx *store.Tx, request ImportRequest) (added int, err error) {
	var transcripts []channel.Transcript
	for _, record := range request.Records {
		if len(record.Comments) > 0 {
			transcripts = append(transcripts, record.transcript(p.ids[record.ExternalID]))
		}
	}
	// The tables grow within the transaction, and a plan that was made for them empty would scan them.
	const between = 500
	for some := range slices.Chunk(transcripts, between) {
		more, err := channel.Transcribe(ctx, tx, request.Format, some)
		if added += more; err != nil {
			return 0, err
		}
		if err := tx.PlansDiscard(ctx); err != nil {
			return 0, err
		}
	}
	return added, nil
}

// apply writes the plan, and returns the facts about tasks that were there before.
func (p *importPlan) apply(ctx context.Context, tx *store.Tx, format string) ([]feed.Fact, error) {
	if err := tx.PlansDiscard(ctx); err != nil {
		return nil, err
	}
	if err := p.insertCreated(ctx, tx); err != nil {
		return nil, err
	}
	affected, err := p.rewriteUpdated(ctx, tx)
	if err != nil {
		return nil, err
	}
	if err := addEdges(ctx, tx, p.edges); err != nil {
		return nil, err
	}
	for _, edge := range p.edges {
		affected = append(affected, int64(edge.Task), int64(edge.Target))
	}
	moved, err := refresh(ctx, tx, distinct(affected))
	if err != nil {
		return nil, err
	}

	facts := domain.Map(p.updated, func(task *plannedTask) feed.Fact {
		return feed.Fact{Type: "task.imported", Task: task.id, Summary: "imported a newer version of"}
	})
	return append(facts, moved.apartFrom(idsOf(p.created)...).facts()...), p.recordSources(ctx, tx, format)
}

func (p *importPlan) insertCreated(ctx context.Context, tx *store.Tx) error {
	if len(p.created) > 0 {
		billing.Check(tx, billing.UnfinishedTasks)
	}
	if _, err := tx.CounterAdvance(ctx, tx.Actor.Workspace.ID, counterName, int64(len(p.created))); err != nil {
		return err
	}
	_, err := tx.TaskImport(ctx, domain.Map(p.created, func(task *plannedTask) query.TaskImportParams {
		c, createdAt := p.contentOf(task), cmp.Or(believable(task.CreatedAt), tx.Now)
		return query.TaskImportParams{
			WorkspaceID: tx.Actor.Workspace.ID, ID: int64(task.id), ExternalID: &task.ExternalID, Status: string(task.Status),
			AuthorID: tx.Actor.UserID, AuthorSessionID: tx.Actor.SessionID(),
			Title: c.Title, Body: c.Body, Priority: c.Priority, Criteria: c.criteriaJSON(), Paths: c.Paths, Labels: c.Labels,
			CreatedAt: createdAt, UpdatedAt: cmp.Or(task.UpdatedAt, createdAt), StatusChangedAt: task.statusChangedAt(createdAt),
		}
	}))
	return err
}

// rewriteUpdated replaces the updated tasks and takes their edges away. It returns the tasks whose readiness may move.
func (p *importPlan) rewriteUpdated(ctx context.Context, tx *store.Tx) (affected []int64, err error) {
	if len(p.updated) == 0 {
		return nil, nil
	}
	if affected, err = clearEdges(ctx, tx, domain.Numbers(idsOf(p.updated))); err != nil {
		return nil, err
	}
	batch := tx.TaskReimport(ctx, domain.Map(p.updated, func(task *plannedTask) query.TaskReimportParams {
		c := p.contentOf(task)
		return query.TaskReimportParams{
			WorkspaceID: tx.Actor.Workspace.ID, ID: int64(task.id), Status: string(task.Status),
			Title: c.Title, Body: c.Body, Priority: c.Priority, Criteria: c.criteriaJSON(), Labels: c.Labels,
			Now: tx.Now, StatusChangedAt: task.statusChangedAt(tx.Now),
		}
	}))
	batch.Exec(func(_ int, failure error) { err = cmp.Or(err, failure) })
	return affected, err
}

func (p *importPlan) recordSources(ctx context.Context, tx *store.Tx, format string) error {
	replaced := domain.Map(p.updated, func(task *plannedTask) string { return task.ExternalID })
	if err := tx.TaskSourceRemove(ctx, tx.Actor.Workspace.ID, format, replaced); err != nil {
		return err
	}
	_, err := tx.TaskSourceAdd(ctx, domain.Map(slices.Concat(p.created, p.updated), func(task *plannedTask) query.TaskSourceAddParams {
		return query.TaskSourceAddParams{
			WorkspaceID: tx.Actor.Workspace.ID, Format: format, ExternalID: task.ExternalID, TaskID: int64(task.id),
			Digest: task.digest, SourceUpdatedAt: domain.Optional(task.UpdatedAt), TaskRevision: task.revision,
		}
	}))
	return err
}

func (p *importPlan) redate(ctx context.Context, tx *store.Tx, format string) error {
	return tx.TaskSourceRedate(ctx, query.TaskSourceRedateParams{
		WorkspaceID: tx.Actor.Workspace.ID, Format: format,
		ExternalIDs: domain.Map(p.redated, func(task *plannedTask) string { return task.ExternalID }),
		Dates:       domain.Map(p.redated, func(task *plannedTask) time.Time { return task.UpdatedAt }),
	})
}

func (t *plannedTask) statusChangedAt(otherwise time.Time) time.Time {
	return cmp.Or(believable(t.ClosedAt), t.UpdatedAt, otherwise)
}

func idsOf(tasks []*plannedTask) []domain.TaskID {
	return domain.Map(tasks, func(task *plannedTask) domain.TaskID { return task.id })
}
