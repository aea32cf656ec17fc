package task

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/paths"
)

// An agent cannot remove its own gate. These are the acts that would, and that wait for a person's consent.

// Edit is a change to what a task says, by whichever route it comes.
type Edit struct {
	Task          domain.TaskID
	Before, After Content
	Drafters      Drafters
	// Writer is as [DrafterOf] gives it.
	Writer uuid.UUID
	// IsFixed says that even the writer's own parts are no longer a draft.
	IsFixed bool
}

// HasBeenTaken reports whether the task has ever been claimed, or has been assigned to a session that is about to.
func (s Summary) HasBeenTaken() bool {
	return s.Attempt > 0 || s.ReservedSession != nil
}

// mayRedraft lets a person change any part of a draft, and an agent its own.
func (e Edit) mayRedraft(part string) bool {
	return !e.IsFixed && (e.Writer == uuid.Nil || e.Drafters[part] == e.Writer)
}

// MayMove reports whether the task's place in the plan is the writer's own draft, as is all that it asks.
func (e Edit) MayMove() bool {
	e.After.Criteria = nil
	return e.mayRedraft(placePart) && e.Weakening() == ""
}

// GuardedChecks returns those that the writer may not drop without consent.
func (e Edit) GuardedChecks() []string {
	return slices.DeleteFunc(Commands(e.Before.Criteria), func(command string) bool { return e.mayRedraft(checkPart(command)) })
}

// Weakening spells out the checks and criteria that the task would lose, and the paths that its proof would no longer cover.
// It is empty if it would lose nothing but the writer's own draft.
func (e Edit) Weakening() string {
	was, next := Commands(e.Before.Criteria), Commands(e.After.Criteria)
	var acts string
	if len(domain.Without(e.GuardedChecks(), next)) > 0 {
		acts = marked("remove", domain.Without(was, next)) + marked("add", domain.Without(next, was))
	}
	if lost := e.lostWords(); len(lost) > 0 && e.Writer != uuid.Nil {
		acts += marked("no longer ask", lost) + marked("ask", domain.Without(wordsOf(e.After), wordsOf(e.Before)))
	}
	arePathsGuarded := len(e.GuardedChecks()) > 0 || (len(was) > 0 && len(e.Before.Paths) > 0 && !e.mayRedraft(pathsPart))
	if arePathsGuarded && narrows(e.Before.Paths, e.After.Paths) {
		acts += marked("no longer prove all of", orEverything(e.Before.Paths)) + marked("prove only", orEverything(e.After.Paths))
	}
	if acts == "" {
		return ""
	}
	return fmt.Sprintf("Change the checks of %s:%s", e.Task, acts)
}

func marked(mark string, items []string) string {
	return strings.Join(domain.Map(items, func(item string) string { return fmt.Sprintf("\n  %s %#q", mark, item) }), "")
}

// wordsOf leaves out those that only stand for a check.
func wordsOf(c Content) []string {
	return domain.Without(domain.Map(c.Criteria, func(c Criterion) string { return domain.OneLine(c.Text) }), []string{CriterionOf("").Text})
}

// lostWords returns the criteria that would go. One that was written with a check goes by that check, so it may be reworded.
func (e Edit) lostWords() (lost []string) {
	gone := domain.SetOf(domain.Without(wordsOf(e.Before), wordsOf(e.After)))
	added := domain.Without(e.After.Criteria, e.Before.Criteria)
	for _, c := range e.Before.Criteria {
		if !gone[domain.OneLine(c.Text)] || e.mayRedraft(wordsPart(c.Text)) {
			continue
		}
		i := slices.IndexFunc(added, func(other Criterion) bool { return other.Check == c.Check })
		if i >= 0 && c.Check != "" && e.Drafters[checkPart(c.Check)] == e.Drafters[wordsPart(c.Text)] {
			added = slices.Delete(added, i, i+1)
		} else {
			lost = append(lost, domain.OneLine(c.Text))
		}
	}
	return lost
}

// narrows reports whether a proof may no longer cover some file. No paths at all stand for the whole checkout, less the plan's own files.
func narrows(before, after []string) bool {
	if len(after) == 0 {
		return slices.ContainsFunc(before, func(glob string) bool { return paths.Include([]string{".sinaris"}, []string{glob}) })
	}
	return !paths.Include(after, orEverything(before))
}

func orEverything(globs []string) []string {
	if len(globs) == 0 {
		return []string{"**"}
	}
	return globs
}

// NextDrafters returns the task's once the edit is made. An edit that took consent leaves none, since a person has approved its result.
func (e Edit) NextDrafters() Drafters {
	if e.Writer != uuid.Nil && e.Weakening() != "" {
		return nil
	}
	next := e.Drafters.After(e.Writer, e.Before, e.After)
	for _, glob := range domain.Without(e.After.Paths, e.Before.Paths) {
		if e.IsFixed && e.Writer != uuid.Nil {
			next[globPart(glob)] = anyWorker
		}
	}
	return next
}

// DescribeSkipping spells out an action that lets a phase end without one of its tasks.
func DescribeSkipping(verb string, task domain.TaskID, title string) string {
	return fmt.Sprintf("%s %s, which is planned: %s", verb, task, title)
}

// mayEdit holds back an edit that weakens a task, and returns its drafters after it. A planned task is redrafted only through its design.
func mayEdit(ctx context.Context, tx *store.Tx, task Task, edited Content) (Drafters, error) {
	drafters, err := DraftersOf(ctx, tx, task.ID)
	if err != nil {
		return nil, err
	}
	e := Edit{
		Task: task.ID, Before: ContentOf(task), After: edited,
		Drafters: drafters[task.ID], Writer: DrafterOf(tx.Actor), IsFixed: task.HasBeenTaken() || task.Phase != nil,
	}
	return e.NextDrafters(), NeedConsent(ctx, tx, task.Summary, e.Weakening())
}

// NeedConsent holds an act on one task back, unless it is empty.
func NeedConsent(ctx context.Context, tx *store.Tx, task Summary, act string) error {
	if act == "" {
		return nil
	}
	return decision.NeedConsent(ctx, tx, decision.Ask{Question: act, Task: &task.ID, Phase: task.Phase})
}
