package rework

import (
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// NeedConsent refuses a rework that would drop tasks or weaken their checks, unless a person does it or has allowed it.
func (r *Rework) NeedConsent(ctx context.Context, tx *store.Tx) error {
	var acts []string
	for _, t := range r.tasks {
		if t.before.design != nil && t.after.design == nil && !t.before.status.IsFinished() {
			acts = append(acts, task.DescribeSkipping("Cancel", t.id, t.before.Title))
		} else if act := task.DescribeWeakening(t.id, t.before.Content, t.after.Content); act != "" && t.attempts > 0 {
			acts = append(acts, act)
		}
	}
	if len(acts) == 0 {
		return nil
	}
	question := fmt.Sprintf("Save a design of %s that would:\n%s", r.phase, strings.Join(acts, "\n"))
	return decision.NeedConsent(ctx, tx, decision.Ask{Question: question, Phase: &r.phase})
}
