package task

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// CreateRequest asks for a new, open task.
type CreateRequest struct {
	Title     string      `json:"title" doc:"One line."`
	Body      string      `json:"body,omitempty" doc:"Markdown."`
	Priority  *int32      `json:"priority,omitempty" minimum:"0" maximum:"4" doc:"0 is claimed first; 2 by default."`
	Parent    string      `json:"parent,omitempty" doc:"The task that this one is part of."`
	DependsOn []string    `json:"depends_on,omitempty" doc:"Tasks that must be done first."`
	Criteria  []Criterion `json:"criteria,omitempty" doc:"What must be true for it to be done."`
	Paths     []string    `json:"paths,omitempty" doc:"Globs of the files that it is expected to change."`
	Labels    []string    `json:"labels,omitempty"`
}

// Create adds a task.
func (s *Service) Create(ctx context.Context, actor domain.Actor, request CreateRequest) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	if err := request.content().check(""); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return add(ctx, tx, request, DrafterOf(actor)) })
}

// Add is [Service.Create] inside another use case, for content that is known to be within the limits.
// The actor did not write that content, and so may not redraft it.
func Add(ctx context.Context, tx *store.Tx, request CreateRequest) (Result, error) {
	return add(ctx, tx, request, uuid.Nil)
}

func add(ctx context.Context, tx *store.Tx, request CreateRequest, drafter uuid.UUID) (Result, error) {
	links, err := request.links(ctx, tx)
	if err != nil {
		return Result{}, err
	}
	id, err := InsertUnplanned(ctx, tx, Draft{Content: request.content(), Drafter: drafter})
	if err != nil {
		return Result{}, err
	}
	facts := []feed.Fact{{Type: feed.TaskCreated, Task: id, Summary: "created"}}
	if !links.isEmpty() {
		moved, err := linkNew(ctx, tx, id, links)
		if err != nil {
			return Result{}, err
		}
		facts = append(facts, moved.ApartFrom(id).Facts()...)
	}
	if err := feed.Record(ctx, tx, facts...); err != nil {
		return Result{}, err
	}
	return resultOf(ctx, tx, id)
}

func (r CreateRequest) content() Content {
	return Content{
		Title: r.Title, Body: r.Body, Priority: domain.ValueOr(r.Priority, DefaultPriority),
		Criteria: r.Criteria, Paths: r.Paths, Labels: r.Labels,
	}.Tidied()
}

// links resolves the request's edges, and takes the graph lock if there are any.
func (r CreateRequest) links(ctx context.Context, tx *store.Tx) (l Links, err error) {
	if l.Parent, err = ResolveOptional(ctx, tx, r.Parent); err != nil {
		return Links{}, err
	}
	if l.DependsOn, err = ResolveExisting(ctx, tx, r.DependsOn...); err != nil || l.isEmpty() {
		return Links{}, err
	}
	return l, tx.LockGraph(ctx, tx.Actor.Workspace.ID)
}
