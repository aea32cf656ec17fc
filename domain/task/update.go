package task

import (
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// UpdateRequest changes the fields that it names. A list is replaced, then removed from, then added to.
type UpdateRequest struct {
	Revision  *int32       `json:"revision,omitempty" doc:"The revision that this edit was made from. It is refused if the task has moved on."`
	Title     *string      `json:"title,omitempty"`
	Body      *string      `json:"body,omitempty"`
	Priority  *int32       `json:"priority,omitempty" minimum:"0" maximum:"4"`
	Parent    *string      `json:"parent,omitempty" doc:"An empty string leaves it with no parent."`
	DependsOn *[]string    `json:"depends_on,omitempty" doc:"Replaces the list."`
	Criteria  *[]Criterion `json:"criteria,omitempty" doc:"Replaces the list."`
	Paths     *[]string    `json:"paths,omitempty" doc:"Replaces the list."`
	Labels    *[]string    `json:"labels,omitempty" doc:"Replaces the list."`
	Add       Items        `json:"add,omitzero" doc:"Items to add to the lists."`
	Remove    Items        `json:"remove,omitzero" doc:"Items to take out of the lists. Criteria are matched by text."`
}

// Items are entries of a task's lists.
type Items struct {
	DependsOn []string    `json:"depends_on,omitempty"`
	Criteria  []Criterion `json:"criteria,omitempty"`
	Paths     []string    `json:"paths,omitempty"`
	Labels    []string    `json:"labels,omitempty"`
}

type editData struct {
	Fields []string `json:"fields"`
}

// Update edits a task. An edit that changes nothing writes nothing.
func (s *Service) Update(ctx context.Context, actor domain.Actor, reference string, request UpdateRequest) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	result, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return request.Apply(ctx, tx, reference) })
	return result, decision.AskConsent(ctx, s.store, actor, err)
}

// Apply is [Service.Update] inside another use case.
func (r UpdateRequest) Apply(ctx context.Context, tx *store.Tx, reference string) (Result, error) {
	task, err := r.lock(ctx, tx, reference)
	if err != nil {
		return Result{}, err
	}
	content, err := r.content(task)
	if err != nil {
		return Result{}, err
	}
	links, err := r.links(ctx, tx, task)
	if err != nil {
		return Result{}, err
	}
	drafters, err := mayEdit(ctx, tx, task, content)
	if err != nil {
		return Result{}, err
	}
	return edit(ctx, tx, task, Replacement{Content: content, ID: task.ID, Status: task.Status, Drafters: drafters}, links)
}

func (r UpdateRequest) lock(ctx context.Context, tx *store.Tx, reference string) (Task, error) {
	if r.Parent != nil || r.DependsOn != nil || len(r.Add.DependsOn) > 0 || len(r.Remove.DependsOn) > 0 {
		if err := tx.LockGraph(ctx, tx.Actor.Workspace.ID); err != nil {
			return Task{}, err
		}
	}
	task, err := Lock(ctx, tx, reference)
	if err == nil && r.Revision != nil && *r.Revision != task.Revision {
		err = domain.Errorf(domain.RevisionConflict, "%s has changed: it is at revision %d, and this edit was made from %d",
			task.ID, task.Revision, *r.Revision).
			Next("read it again with `sinaris task show %s`, then repeat the edit", task.ID).
			With(domain.Details{Revision: task.Revision})
	}
	return task, err
}

func (r UpdateRequest) content(task Task) (Content, error) {
	dropped := domain.SetOf(domain.Map(r.Remove.Criteria, func(criterion Criterion) string { return criterion.Text }))
	criteria := slices.DeleteFunc(slices.Clone(domain.ValueOr(r.Criteria, task.Criteria)),
		func(criterion Criterion) bool { return dropped[criterion.Text] })

	edited := Content{
		Title:    domain.ValueOr(r.Title, task.Title),
		Body:     domain.ValueOr(r.Body, task.Body),
		Priority: domain.ValueOr(r.Priority, task.Priority),
		Criteria: append(criteria, r.Add.Criteria...),
		Paths:    append(domain.Without(domain.ValueOr(r.Paths, task.Paths), r.Remove.Paths), r.Add.Paths...),
		Labels:   append(domain.Without(domain.ValueOr(r.Labels, task.Labels), r.Remove.Labels), r.Add.Labels...),
	}.Tidied()
	if task.Phase != nil && len(edited.Criteria) == 0 {
		return Content{}, domain.Errorf(domain.GateFailed, "%s comes from the design of %s, so it needs a criterion", task.ID, task.Phase).
			Next("add another in the same edit").With(domain.Details{Field: "criteria"})
	}
	return edited, edited.check(task.Body)
}

func (r UpdateRequest) links(ctx context.Context, tx *store.Tx, task Task) (l Links, err error) {
	l = linksOf(task.Summary)
	if r.Parent != nil {
		if l.Parent, err = ResolveOptional(ctx, tx, *r.Parent); err != nil {
			return Links{}, err
		}
	}
	if r.DependsOn != nil {
		if l.DependsOn, err = ResolveExisting(ctx, tx, *r.DependsOn...); err != nil {
			return Links{}, err
		}
	}
	removed, err := ResolveExisting(ctx, tx, r.Remove.DependsOn...)
	if err != nil {
		return Links{}, err
	}
	added, err := ResolveExisting(ctx, tx, r.Add.DependsOn...)
	if err != nil {
		return Links{}, err
	}
	l.DependsOn = domain.Distinct(append(domain.Without(l.DependsOn, removed), added...))
	slices.Sort(l.DependsOn)
	return l, domain.CheckCount("dependencies", len(l.DependsOn), domain.MaxDependencies)
}

func edit(ctx context.Context, tx *store.Tx, task Task, next Replacement, l Links) (Result, error) {
	changedLinks := l.ChangedFrom(linksOf(task.Summary))
	fields := append(next.ChangedFrom(ContentOf(task)), changedLinks...)
	if len(fields) == 0 {
		return Result{task}, nil
	}
	if err := Rewrite(ctx, tx, next); err != nil {
		return Result{}, err
	}

	facts := []feed.Fact{EditFact(task.ID, fields)}
	if len(changedLinks) > 0 {
		moved, err := relink(ctx, tx, task.Summary, l)
		if err != nil {
			return Result{}, err
		}
		facts = append(facts, moved.Facts()...)
	}
	if err := feed.Record(ctx, tx, facts...); err != nil {
		return Result{}, err
	}
	return resultOf(ctx, tx, task.ID)
}

// EditFact is the event of an edit that changed the named fields.
func EditFact(id domain.TaskID, fields []string) feed.Fact {
	summary := "changed the " + strings.ReplaceAll(strings.Join(fields, ", "), "depends_on", "dependencies") + " of"
	return feed.Fact{Type: feed.TaskUpdated, Task: id, Summary: summary, Data: editData{fields}}
}
