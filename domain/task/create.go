package task

import (
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// counterName is the workspace's counter of task numbers.
const counterName = "task"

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
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return Add(ctx, tx, request) })
}

// Add is [Service.Create] inside another use case, for content that is known to be within the limits.
func Add(ctx context.Context, tx *store.Tx, request CreateRequest) (Result, error) {
	links, err := request.links(ctx, tx)
	if err != nil {
		return Result{}, err
	}
	id, err := insert(ctx, tx, request.content())
	if err != nil {
		return Result{}, err
	}
	if err := allowUnplanned(ctx, tx); err != nil {
		return Result{}, err
	}
	facts := []feed.Fact{{Type: "task.created", Task: id, Summary: "created"}}
	if !links.isEmpty() {
		moved, err := linkNew(ctx, tx, id, links)
		if err != nil {
			return Result{}, err
		}
		facts = append(facts, moved.apartFrom(id).facts()...)
	}
	if err := feed.Record(ctx, tx, facts...); err != nil {
		return Result{}, err
	}
	return resultOf(ctx, tx, id)
}

func (r CreateRequest) content() content {
	return content{
		Title: r.Title, Body: r.Body, Priority: domain.ValueOr(r.Priority, DefaultPriority),
		Criteria: r.Criteria, Paths: r.Paths, Labels: r.Labels,
	}.tidied()
}

// links resolves the request's edges, and takes the graph lock if there are any.
func (r CreateRequest) links(ctx context.Context, tx *store.Tx) (l links, err error) {
	if l.parent, err = resolveOptional(ctx, tx, r.Parent); err != nil {
		return links{}, err
	}
	if l.dependsOn, err = resolveExisting(ctx, tx, r.DependsOn...); err != nil || l.isEmpty() {
		return links{}, err
	}
	return l, tx.LockGraph(ctx, tx.Actor.Workspace.ID)
}

func insert(ctx context.Context, tx *store.Tx, c content) (domain.TaskID, error) {
	billing.Check(tx, billing.UnfinishedTasks)
	number, err := tx.CounterAdvance(ctx, tx.Actor.Workspace.ID, counterName, 1)
	if err != nil {
		return 0, err
	}
	return domain.TaskID(number), tx.TaskCreate(ctx, query.TaskCreateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: number,
		AuthorID: tx.Actor.UserID, AuthorSessionID: tx.Actor.SessionID(), Now: tx.Now,
		Title: c.Title, Body: c.Body, Priority: c.Priority, Criteria: c.criteriaJSON(), Paths: c.Paths, Labels: c.Labels,
	})
}
