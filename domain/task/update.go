package task

import (
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db/query"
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
	result, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return request.apply(ctx, tx, reference) })
	return result, decision.AskConsent(ctx, s.store, actor, err)
}

func (r UpdateRequest) apply(ctx context.Context, tx *store.Tx, reference string) (Result, error) {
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
	if err := mayEdit(ctx, tx, task, content); err != nil {
		return Result{}, err
	}
	return edit(ctx, tx, task, content, links)
}

func (r UpdateRequest) lock(ctx context.Context, tx *store.Tx, reference string) (Task, error) {
	if r.Parent != nil || r.DependsOn != nil || len(r.Add.DependsOn) > 0 || len(r.Remove.DependsOn) > 0 {
		if err := tx.LockGraph(ctx, tx.Actor.Workspace.ID); err != nil {
			return Task{}, err
		}
	}
	task, err := lock(ctx, tx, reference)
	if err == nil && r.Revision != nil && *r.Revision != task.Revision {
		err = domain.Errorf(domain.RevisionConflict, "%s has changed: it is at revision %d, and this edit was made from %d",
			task.ID, task.Revision, *r.Revision).
			Next("read it again with `sinaris task show %s`, then repeat the edit", task.ID).
			With(domain.Details{Revision: task.Revision})
	}
	return task, err
}

// lock returns a task as it stands once no one else is writing it.
func lock(ctx context.Context, tx *store.Tx, reference string) (Task, error) {
	id, err := resolve(ctx, tx, reference)
	if err != nil {
		return Task{}, err
	}
	if err := tx.TaskLock(ctx, tx.Actor.Workspace.ID, int64(id)); err != nil {
		return Task{}, err
	}
	return load(ctx, tx, id)
}

func (r UpdateRequest) content(task Task) (content, error) {
	dropped := setOf(domain.Map(r.Remove.Criteria, func(criterion Criterion) string { return criterion.Text }))
	criteria := slices.DeleteFunc(slices.Clone(domain.ValueOr(r.Criteria, task.Criteria)),
		func(criterion Criterion) bool { return dropped[criterion.Text] })

	edited := content{
		Title:    domain.ValueOr(r.Title, task.Title),
		Body:     domain.ValueOr(r.Body, task.Body),
		Priority: domain.ValueOr(r.Priority, task.Priority),
		Criteria: append(criteria, r.Add.Criteria...),
		Paths:    append(without(domain.ValueOr(r.Paths, task.Paths), r.Remove.Paths), r.Add.Paths...),
		Labels:   append(without(domain.ValueOr(r.Labels, task.Labels), r.Remove.Labels), r.Add.Labels...),
	}.tidied()
	if task.Phase != nil && len(edited.Criteria) == 0 {
		return content{}, domain.Errorf(domain.GateFailed, "%s comes from the design of %s, so it needs a criterion", task.ID, task.Phase).
			Next("add another in the same edit").With(domain.Details{Field: "criteria"})
	}
	return edited, edited.check(task.Body)
}

func (r UpdateRequest) links(ctx context.Context, tx *store.Tx, task Task) (l links, err error) {
	l = linksOf(task.Summary)
	if r.Parent != nil {
		if l.parent, err = resolveOptional(ctx, tx, *r.Parent); err != nil {
			return links{}, err
		}
	}
	if r.DependsOn != nil {
		if l.dependsOn, err = resolveExisting(ctx, tx, *r.DependsOn...); err != nil {
			return links{}, err
		}
	}
	removed, err := resolveExisting(ctx, tx, r.Remove.DependsOn...)
	if err != nil {
		return links{}, err
	}
	added, err := resolveExisting(ctx, tx, r.Add.DependsOn...)
	if err != nil {
		return links{}, err
	}
	l.dependsOn = distinct(append(without(l.dependsOn, removed), added...))
	slices.Sort(l.dependsOn)
	return l, domain.CheckCount("dependencies", len(l.dependsOn), domain.MaxDependencies)
}

func edit(ctx context.Context, tx *store.Tx, task Task, c content, l links) (Result, error) {
	changedLinks := l.changedFrom(linksOf(task.Summary))
	fields := append(c.changedFrom(contentOf(task)), changedLinks...)
	if len(fields) == 0 {
		return Result{task}, nil
	}
	err := tx.TaskEdit(ctx, query.TaskEditParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(task.ID), Now: tx.Now,
		Title: c.Title, Body: c.Body, Priority: c.Priority, Criteria: c.criteriaJSON(), Paths: c.Paths, Labels: c.Labels,
	})
	if err != nil {
		return Result{}, err
	}

	facts := []feed.Fact{editFact(task.ID, fields)}
	if len(changedLinks) > 0 {
		moved, err := relink(ctx, tx, task.Summary, l)
		if err != nil {
			return Result{}, err
		}
		facts = append(facts, moved.facts()...)
	}
	if err := feed.Record(ctx, tx, facts...); err != nil {
		return Result{}, err
	}
	return resultOf(ctx, tx, task.ID)
}

func editFact(id domain.TaskID, fields []string) feed.Fact {
	summary := "changed the " + strings.ReplaceAll(strings.Join(fields, ", "), "depends_on", "dependencies") + " of"
	return feed.Fact{Type: "task.updated", Task: id, Summary: summary, Data: editData{fields}}
}
