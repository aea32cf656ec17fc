package rework

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/graph"
)

// Changes is what a design did to tasks.
type Changes struct {
	Created   []domain.TaskID `json:"created" nullable:"false"`
	Updated   []domain.TaskID `json:"updated" nullable:"false" doc:"Those that it edited, or brought back after dropping them."`
	Cancelled []domain.TaskID `json:"cancelled" nullable:"false" doc:"Those that it dropped before anyone began them."`
	Flagged   []domain.TaskID `json:"flagged" nullable:"false" doc:"Those in progress or done whose change must be acknowledged."`
}

// Changes returns what [Rework.Apply] does.
func (r *Rework) Changes() Changes {
	return Changes{
		Created:   r.idsWhere(func(t *reworked) bool { return t.isNew }),
		Updated:   r.idsWhere(func(t *reworked) bool { return len(t.editedFields()) > 0 || t.movesTo(task.Open) }),
		Cancelled: r.idsWhere(func(t *reworked) bool { return t.movesTo(task.Cancelled) }),
		Flagged:   r.idsWhere((*reworked).isFlaggedAnew),
	}
}

func (r *Rework) where(is func(*reworked) bool) []*reworked {
	return slices.DeleteFunc(slices.Clone(r.tasks), func(t *reworked) bool { return !is(t) })
}

func (r *Rework) idsWhere(is func(*reworked) bool) []domain.TaskID {
	return domain.Map(r.where(is), func(t *reworked) domain.TaskID { return t.id })
}

func (t *reworked) editedFields() []string {
	if t.isNew || t.after.design == nil {
		return nil
	}
	return t.after.changedFrom(t.before.designed)
}

func (t *reworked) movesTo(status task.Status) bool {
	return t.after.status == status && t.before.status != status
}

func (t *reworked) isFlaggedAnew() bool {
	return t.after.knownText != nil && t.after.text() != t.before.text()
}

func (t *reworked) isRewritten() bool {
	return !t.isNew && (len(t.editedFields()) > 0 || t.after.status != t.before.status || t.after.text() != t.before.text())
}

// Apply writes the rework, which must have no obstacles, and records its events.
func (r *Rework) Apply(ctx context.Context, tx *store.Tx) error {
	for _, write := range []func(context.Context, *store.Tx) error{r.insertNew, r.rewriteChanged, r.relink, r.keepDesigns, r.endDraft} {
		if err := write(ctx, tx); err != nil {
			return err
		}
	}
	changes := r.Changes()
	if err := decision.Withdraw(ctx, tx, query.DecisionWithdrawParams{TaskIDs: domain.Numbers(changes.Cancelled), WithConsent: true}); err != nil {
		return err
	}
	rewritten := domain.Numbers(r.idsWhere((*reworked).isRewritten))
	affected, err := tx.TaskLockAffected(ctx, tx.Actor.Workspace.ID, rewritten, append(domain.Numbers(changes.Created), r.around...))
	if err != nil {
		return err
	}
	moved, err := task.RefreshReadiness(ctx, tx, affected)
	if err != nil {
		return err
	}

	facts := append(r.facts(), moved.ApartFrom(changes.Created...).Facts()...)
	for _, id := range changes.Cancelled {
		stranded, err := task.StrandedBy(ctx, tx, id, task.Cancelled)
		if err != nil {
			return err
		}
		facts = append(facts, stranded...)
	}
	return feed.Record(ctx, tx, facts...)
}

func (r *Rework) insertNew(ctx context.Context, tx *store.Tx) error {
	added := r.where(func(t *reworked) bool { return t.isNew })
	return task.Insert(ctx, tx, domain.Map(added, func(t *reworked) task.Draft {
		return task.Draft{Content: t.after.Content, ID: t.id, Phase: r.phase, Key: t.key, Drafter: task.DrafterOf(tx.Actor)}
	})...)
}

func (r *Rework) rewriteChanged(ctx context.Context, tx *store.Tx) error {
	for _, t := range r.where((*reworked).isRewritten) {
		next := task.Replacement{Content: t.after.Content, ID: t.id, Status: t.after.status, Drafters: t.edit.NextDrafters()}
		if err := task.Rewrite(ctx, tx, next); err != nil {
			return err
		}
		if t.before.status.HasBegun() {
			if err := task.SetKnownText(ctx, tx, t.id, t.after.knownText); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Rework) relink(ctx context.Context, tx *store.Tx) error {
	var ids []int64
	var edges []graph.Edge
	for _, t := range r.where(func(t *reworked) bool { return !slices.Equal(t.after.DependsOn, t.before.DependsOn) }) {
		ids, edges = append(ids, int64(t.id)), append(edges, task.Links{DependsOn: t.after.DependsOn}.Edges(t.id)...)
	}
	if err := task.ClearDependencies(ctx, tx, ids); err != nil {
		return err
	}
	return task.AddEdges(ctx, tx, edges)
}

func (r *Rework) keepDesigns(ctx context.Context, tx *store.Tx) error {
	var ids []int64
	var rows []query.TaskDesignAddParams
	for _, t := range r.tasks {
		ids = append(ids, int64(t.id))
		if t.after.design == nil {
			continue
		}
		design, err := json.Marshal(t.after.design)
		if err != nil {
			return err
		}
		rows = append(rows, query.TaskDesignAddParams{WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(t.id), Design: design})
	}
	if err := tx.TaskDesignClear(ctx, tx.Actor.Workspace.ID, ids); err != nil {
		return err
	}
	_, err := tx.TaskDesignAdd(ctx, rows)
	return err
}

func (r *Rework) facts() (facts []feed.Fact) {
	var existed, wasHeld, isHeld bool
	for _, t := range r.tasks {
		facts = append(facts, t.facts()...)
		existed = existed || !t.isNew
		wasHeld = wasHeld || (!t.isNew && t.before.status.HoldsPhase())
		isHeld = isHeld || t.after.status.HoldsPhase()
	}
	return append(facts, task.PhaseFacts(r.phase, wasHeld || !existed, isHeld)...)
}

func (t *reworked) facts() (facts []feed.Fact) {
	moved := task.StepData{From: t.before.status, To: t.after.status}
	switch {
	case t.isNew:
		facts = append(facts, feed.Fact{Type: feed.TaskCreated, Task: t.id, Summary: "designed"})
	case t.movesTo(task.Cancelled):
		facts = append(facts, feed.Fact{Type: feed.TaskCancelled, Task: t.id, Summary: "dropped", Data: moved})
	case t.movesTo(task.Open):
		facts = append(facts, feed.Fact{Type: feed.TaskReopened, Task: t.id, Summary: "brought back", Data: moved})
	}
	if fields := t.editedFields(); len(fields) > 0 {
		facts = append(facts, task.EditFact(t.id, fields))
	}
	if t.isFlaggedAnew() {
		facts = append(facts, task.FlagFact(t.id, *t.after.knownText, t.after.text()))
	}
	return facts
}
