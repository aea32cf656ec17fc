package task

import (
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/paths"
)

// An agent cannot remove its own gate. These are the acts that would, and that wait for a person's consent.

// weakening spells out the checks that a task would lose, and the paths that its proof would no longer cover.
// It is empty if it would lose neither.
func weakening(task domain.TaskID, before, after content) string {
	was, next := Commands(before.Criteria), Commands(after.Criteria)
	marked := func(mark string, items []string) string {
		return strings.Join(domain.Map(items, func(item string) string { return fmt.Sprintf("\n  %s %#q", mark, item) }), "")
	}
	var acts string
	if lost := without(was, next); len(lost) > 0 {
		acts = marked("remove", lost) + marked("add", without(next, was))
	}
	// No paths at all stand for the whole checkout.
	if len(was) > 0 && len(after.Paths) > 0 && (len(before.Paths) == 0 || len(paths.Outside(after.Paths, before.Paths)) > 0) {
		acts += marked("prove only", after.Paths)
	}
	if acts == "" {
		return ""
	}
	return fmt.Sprintf("Change the checks of %s:%s", task, acts)
}

// skipping spells out an action that lets a phase end without one of its tasks.
func skipping(verb string, task domain.TaskID, title string) string {
	return fmt.Sprintf("%s %s, which is planned: %s", verb, task, title)
}

// maySkip holds such an action back for a planned task.
func maySkip(ctx context.Context, tx *store.Tx, task Summary, action Action, verb string) error {
	if task.Phase == nil || task.Dropped || !task.Status.Allows(action) {
		return nil
	}
	return needConsent(ctx, tx, task, skipping(verb, task.ID, task.Title))
}

// mayEdit holds back an edit that weakens a task which has been claimed, or that departs from its design so.
func mayEdit(ctx context.Context, tx *store.Tx, task Task, edited content) error {
	if task.Attempt == 0 && task.Phase == nil {
		return nil
	}
	return needConsent(ctx, tx, task.Summary, weakening(task.ID, contentOf(task), edited))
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
			acts = append(acts, skipping("Cancel", task.id, task.before.Title))
		} else if act := weakening(task.id, task.before.content, task.after.content); act != "" && task.attempts > 0 {
			acts = append(acts, act)
		}
	}
	if len(acts) == 0 {
		return nil
	}
	question := fmt.Sprintf("Save a design of %s that would:\n%s", r.phase, strings.Join(acts, "\n"))
	return decision.NeedConsent(ctx, tx, decision.Ask{Question: question, Phase: &r.phase})
}
