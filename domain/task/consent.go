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

// DescribeWeakening spells out the checks that a task would lose, and the paths that its proof would no longer cover.
// It is empty if it would lose neither.
func DescribeWeakening(task domain.TaskID, before, after Content) string {
	was, next := Commands(before.Criteria), Commands(after.Criteria)
	marked := func(mark string, items []string) string {
		return strings.Join(domain.Map(items, func(item string) string { return fmt.Sprintf("\n  %s %#q", mark, item) }), "")
	}
	var acts string
	if lost := domain.Without(was, next); len(lost) > 0 {
		acts = marked("remove", lost) + marked("add", domain.Without(next, was))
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

// DescribeSkipping spells out an action that lets a phase end without one of its tasks.
func DescribeSkipping(verb string, task domain.TaskID, title string) string {
	return fmt.Sprintf("%s %s, which is planned: %s", verb, task, title)
}

// mayEdit holds back an edit that weakens a task which has been claimed, or that departs from its design so.
func mayEdit(ctx context.Context, tx *store.Tx, task Task, edited Content) error {
	if task.Attempt == 0 && task.Phase == nil {
		return nil
	}
	return NeedConsent(ctx, tx, task.Summary, DescribeWeakening(task.ID, ContentOf(task), edited))
}

// NeedConsent holds an act on one task back, unless it is empty.
func NeedConsent(ctx context.Context, tx *store.Tx, task Summary, act string) error {
	if act == "" {
		return nil
	}
	return decision.NeedConsent(ctx, tx, decision.Ask{Question: act, Task: &task.ID, Phase: task.Phase})
}
