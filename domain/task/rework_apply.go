package task

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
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
		Updated:   r.idsWhere(func(t *reworked) bool { return len(t.editedFields()) > 0 || t.movesTo(Open) }),
		Cancelled: r.idsWhere(func(t *reworked) bool { return t.movesTo(Cancelled) }),
		Flagged:   r.idsWhere((*reworked).isFlaggedAnew),
	}
}

func (r *Rework) where(is func(*reworked) bool) []*reworked {
	return slices.DeleteFunc(slices.Clone(r.tasks), func(task *reworked) bool { return !is(task) })
}

func (r *Rework) idsWhere(is func(*reworked) bool) []domain.TaskID {
	return domain.Map(r.where(is), func(task *reworked) domain.TaskID { return task.id })
}

func (t *reworked) editedFields() []string {
	if t.isNew || t.after.design == nil {
		return nil
	}
	return t.after.changedFrom(t.before.designed)
}

func (t *reworked) movesTo(status Status) bool {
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
	for _, write := range []func(context.Context, *store.Tx) error{r.insertNew, r.rewriteChanged, r.relink, r.keepDesigns} {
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
	moved, err := refresh(ctx, tx, affected)
	if err != nil {
		return err
	}

	facts := append(r.facts(), moved.apartFrom(changes.Created...).facts()...)
	for _, id := range changes.Cancelled {
		stranded, err := strandedBy(ctx, tx, id, Cancelled)
		if err != nil {
			return err
		}
		facts = append(facts, stranded...)
	}
	return feed.Record(ctx, tx, facts...)
}

func (r *Rework) insertNew(ctx context.Context, tx *store.Tx) error {
	added := r.where(func(t *reworked) bool { return t.isNew })
	_, err := tx.TaskPlan(ctx, domain.Map(added, func(task *reworked) query.TaskPlanParams {
		c := task.after.content
		return query.TaskPlanParams{
			WorkspaceID: tx.Actor.Workspace.ID, ID: int64(task.id), PhaseID: new(int64(r.phase)), Key: &task.key, Status: string(Open),
			AuthorID: tx.Actor.UserID, AuthorSessionID: tx.Actor.SessionID(),
			Title: c.Title, Body: c.Body, Priority: c.Priority, Criteria: c.criteriaJSON(), Paths: c.Paths, Labels: c.Labels,
			CreatedAt: tx.Now, UpdatedAt: tx.Now, StatusChangedAt: tx.Now,
		}
	}))
	return err
}

func (r *Rework) rewriteChanged(ctx context.Context, tx *store.Tx) (err error) {
	batch := tx.TaskRedesign(ctx, domain.Map(r.where((*reworked).isRewritten), func(task *reworked) query.TaskRedesignParams {
		c := task.after.content
		return query.TaskRedesignParams{
			WorkspaceID: tx.Actor.Workspace.ID, ID: int64(task.id), Status: string(task.after.status), KnownText: task.after.knownText, Now: tx.Now,
			Title: c.Title, Body: c.Body, Priority: c.Priority, Criteria: c.criteriaJSON(), Paths: c.Paths, Labels: c.Labels,
		}
	}))
	batch.Exec(func(_ int, failure error) { err = cmp.Or(err, failure) })
	return err
}

func (r *Rework) relink(ctx context.Context, tx *store.Tx) error {
	var ids []int64
	var edges []graph.Edge
	for _, task := range r.where(func(t *reworked) bool { return !slices.Equal(t.after.DependsOn, t.before.DependsOn) }) {
		ids, edges = append(ids, int64(task.id)), append(edges, links{dependsOn: task.after.DependsOn}.edges(task.id)...)
	}
	if err := tx.DependencyClear(ctx, tx.Actor.Workspace.ID, ids); err != nil {
		return err
	}
	return addEdges(ctx, tx, edges)
}

func (r *Rework) keepDesigns(ctx context.Context, tx *store.Tx) error {
	var ids []int64
	var rows []query.TaskDesignAddParams
	for _, task := range r.tasks {
		ids = append(ids, int64(task.id))
		if task.after.design == nil {
			continue
		}
		design, err := json.Marshal(task.after.design)
		if err != nil {
			return err
		}
		rows = append(rows, query.TaskDesignAddParams{WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(task.id), Design: design})
	}
	if err := tx.TaskDesignClear(ctx, tx.Actor.Workspace.ID, ids); err != nil {
		return err
	}
	_, err := tx.TaskDesignAdd(ctx, rows)
	return err
}

func (r *Rework) facts() (facts []feed.Fact) {
	var existed, wasHeld, isHeld bool
	for _, task := range r.tasks {
		facts = append(facts, task.facts()...)
		existed = existed || !task.isNew
		wasHeld = wasHeld || (!task.isNew && task.before.status.HoldsPhase())
		isHeld = isHeld || task.after.status.HoldsPhase()
	}
	return append(facts, phaseFacts(r.phase, wasHeld || !existed, isHeld)...)
}

func (t *reworked) facts() (facts []feed.Fact) {
	moved := stepData{From: t.before.status, To: t.after.status}
	switch {
	case t.isNew:
		facts = append(facts, feed.Fact{Type: "task.created", Task: t.id, Summary: "designed"})
	case t.movesTo(Cancelled):
		facts = append(facts, feed.Fact{Type: "task.cancelled", Task: t.id, Summary: "dropped", Data: moved})
	case t.movesTo(Open):
		facts = append(facts, feed.Fact{Type: "task.reopened", Task: t.id, Summary: "brought back", Data: moved})
	}
	if fields := t.editedFields(); len(fields) > 0 {
		facts = append(facts, editFact(t.id, fields))
	}
	if t.isFlaggedAnew() {
		data := flagData{Diff: diffOf(*t.after.knownText, t.after.text())}
		facts = append(facts, feed.Fact{Type: "task.flagged", Task: t.id, Summary: "flagged a change of design on", Data: data})
	}
	return facts
}
