package rework

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// NeedConsent refuses a rework that would drop tasks, weaken them or take them out of their milestone, unless a person does it or has allowed it.
func (r *Rework) NeedConsent(ctx context.Context, tx *store.Tx) error {
	var acts []string
	for _, t := range r.where(func(t *reworked) bool { return !t.isNew }) {
		if t.before.design != nil && t.after.design == nil && !t.before.status.IsFinished() {
			acts = append(acts, task.DescribeSkipping("Cancel", t.id, t.before.Title))
		} else if act := t.edit.Weakening(); act != "" {
			acts = append(acts, act)
		}
	}
	if from, to := r.milestones[0], r.milestones[len(r.milestones)-1]; from != to && slices.ContainsFunc(r.tasks, (*reworked).isKeptInPlace) {
		acts = append(acts, fmt.Sprintf("Move it to %s, so that %s no longer waits for its tasks", to, from))
	}
	if len(acts) == 0 {
		return nil
	}
	question := fmt.Sprintf("Save a design of %s that would:\n%s", r.phase, strings.Join(acts, "\n"))
	return decision.NeedConsent(ctx, tx, decision.Ask{Question: question, Phase: &r.phase})
}

// isKeptInPlace reports whether it takes consent to move the task to another milestone.
func (t *reworked) isKeptInPlace() bool {
	return !t.isNew && t.edit.Writer != uuid.Nil && t.before.status != task.Cancelled && !t.edit.MayMove()
}

// MarkApproved says that people have approved the design, so that its writer can no longer redraft it.
func (r *Rework) MarkApproved() {
	r.isApproved = true
}

func (r *Rework) endDraft(ctx context.Context, tx *store.Tx) error {
	if !r.isApproved {
		return nil
	}
	return task.EndDraft(ctx, tx, r.idsWhere(func(*reworked) bool { return true })...)
}
