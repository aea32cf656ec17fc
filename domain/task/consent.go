package task

import (
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
)

// An agent cannot remove its own gate. These are the acts that would, and that wait for a person's consent.

// weakening spells out the checks that a claimed task would lose, and those in their place. It is empty if it loses none.
func weakening(task domain.TaskID, attempts int32, before, after []Criterion) string {
	was, next := Commands(before), Commands(after)
	lost := without(was, next)
	if attempts == 0 || len(lost) == 0 {
		return ""
	}
	marked := func(mark string, commands []string) string {
		return strings.Join(domain.Map(commands, func(command string) string { return fmt.Sprintf("\n  %s %q", mark, command) }), "")
	}
	return fmt.Sprintf("Change the checks of %s, which has been claimed:", task) + marked("remove", lost) + marked("add", without(next, was))
}

func cancelling(task domain.TaskID, title string) string {
	return fmt.Sprintf("Cancel %s, which is planned: %s", task, title)
}

// needConsent holds an act on one task back, unless it is empty.
func needConsent(ctx context.Context, tx *store.Tx, task Summary, act string) error {
	if act == "" {
		return nil
	}
	return decision.NeedConsent(ctx, tx, decision.Ask{Question: act, Task: &task.ID, Phase: task.Phase})
}

// NeedConsent refuses a rework that would drop tasks or weaken their checks, unless a person does it or has allowed it.
func (r *Rework) NeedConsent(ctx context.Context, tx *store.Tx) error {
	var acts []string
	for _, task := range r.tasks {
		if task.before.design != nil && task.after.design == nil && !task.before.status.IsFinished() {
			acts = append(acts, cancelling(task.id, task.before.Title))
		} else if act := weakening(task.id, task.attempts, task.before.Criteria, task.after.Criteria); act != "" {
			acts = append(acts, act)
		}
	}
	if len(acts) == 0 {
		return nil
	}
	question := fmt.Sprintf("Save a design of %s that would:\n%s", r.phase, strings.Join(acts, "\n"))
	return decision.NeedConsent(ctx, tx, decision.Ask{Question: question, Phase: &r.phase})
}
