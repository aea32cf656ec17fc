package importing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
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
	return feed.Record(ctx, tx, append([]feed.Fact{{Type: feed.ImportCompleted, Summary: summary, Data: counts}}, moved...)...)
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
	if err := task.AddEdges(ctx, tx, p.edges); err != nil {
		return nil, err
	}
	for _, edge := range p.edges {
		affected = append(affected, int64(edge.Task), int64(edge.Target))
	}
	moved, err := task.RefreshReadiness(ctx, tx, domain.Distinct(affected))
	if err != nil {
		return nil, err
	}

	facts := domain.Map(p.updated, func(t *plannedTask) feed.Fact {
		return feed.Fact{Type: feed.TaskImported, Task: t.id, Summary: "imported a newer version of"}
	})
	return append(facts, moved.ApartFrom(idsOf(p.created)...).Facts()...), p.recordSources(ctx, tx, format)
}

func (p *importPlan) insertCreated(ctx context.Context, tx *store.Tx) error {
	if _, err := task.TakeNumbers(ctx, tx, len(p.created)); err != nil {
		return err
	}
	return task.Insert(ctx, tx, domain.Map(p.created, func(t *plannedTask) task.Draft {
		return task.Draft{
			Content: p.contentOf(t), ID: t.id, Status: t.Status, ExternalID: t.ExternalID, Drafter: task.DrafterOf(tx.Actor),
			CreatedAt: storableTime(t.CreatedAt), UpdatedAt: t.UpdatedAt, StatusChangedAt: t.statusChangedAt(),
		}
	})...)
}

// rewriteUpdated replaces the updated tasks and takes their edges away. It returns the tasks whose readiness may move.
func (p *importPlan) rewriteUpdated(ctx context.Context, tx *store.Tx) (affected []int64, err error) {
	if len(p.updated) == 0 {
		return nil, nil
	}
	if affected, err = task.ClearEdges(ctx, tx, domain.Numbers(idsOf(p.updated))); err != nil {
		return nil, err
	}
	for _, t := range p.updated {
		replacement := task.Replacement{Content: p.contentOf(t), ID: t.id, Status: t.Status, Drafters: t.drafters, StatusChangedAt: t.statusChangedAt()}
		if err := task.Rewrite(ctx, tx, replacement); err != nil {
			return nil, err
		}
	}
	return affected, nil
}

func (p *importPlan) recordSources(ctx context.Context, tx *store.Tx, format string) error {
	replaced := domain.Map(p.updated, func(t *plannedTask) string { return t.ExternalID })
	if err := tx.TaskSourceRemove(ctx, tx.Actor.Workspace.ID, format, replaced); err != nil {
		return err
	}
	_, err := tx.TaskSourceAdd(ctx, domain.Map(slices.Concat(p.created, p.updated), func(t *plannedTask) query.TaskSourceAddParams {
		return query.TaskSourceAddParams{
			WorkspaceID: tx.Actor.Workspace.ID, Format: format, ExternalID: t.ExternalID, TaskID: int64(t.id),
			Digest: t.digest, SourceUpdatedAt: domain.Optional(t.UpdatedAt), TaskRevision: t.revision,
		}
	}))
	return err
}

func (p *importPlan) redate(ctx context.Context, tx *store.Tx, format string) error {
	return tx.TaskSourceRedate(ctx, query.TaskSourceRedateParams{
		WorkspaceID: tx.Actor.Workspace.ID, Format: format,
		ExternalIDs: domain.Map(p.redated, func(t *plannedTask) string { return t.ExternalID }),
		Dates:       domain.Map(p.redated, func(t *plannedTask) time.Time { return t.UpdatedAt }),
	})
}

// statusChangedAt is zero if the record has no date to go by.
func (t *plannedTask) statusChangedAt() time.Time {
	return cmp.Or(storableTime(t.ClosedAt), t.UpdatedAt)
}

func idsOf(tasks []*plannedTask) []domain.TaskID {
	return domain.Map(tasks, func(t *plannedTask) domain.TaskID { return t.id })
}
