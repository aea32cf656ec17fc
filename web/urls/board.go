package urls

import (
	"net/url"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func (l Links) query() url.Values {
	values := url.Values{}
	for name, value := range map[string]string{
		"q": l.View.Search, "label": l.View.Label, "priority": l.View.Priority,
		"owner": l.View.Owner, "parent": l.View.Parent, "milestone": l.View.Milestone, "phase": l.View.Phase,
		"expand": string(l.View.Expand),
	} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values
}

// Board is the Board with no panel open.
func (l Links) Board() string {
	return withQuery(l.root()+"/board", l.query())
}

// Task is the Board with a task's panel open.
func (l Links) Task(id domain.TaskID) string {
	return withQuery(l.root()+"/tasks/"+id.String(), l.query())
}

// TaskAct is where a task's forms are: edit, notes, or an action.
func (l Links) TaskAct(id domain.TaskID, act string) string {
	return withQuery(l.root()+"/tasks/"+id.String()+"/"+act, l.query())
}

// NewTask is the form for a new task.
func (l Links) NewTask() string {
	return withQuery(l.root()+"/tasks/new", l.query())
}

// BoardWith returns the Board's URL after a change to its filters.
func (l Links) BoardWith(change func(*listing.BoardRequest)) string {
	change(&l.View)
	return l.Board()
}

// IsFiltered reports whether the Board leaves any task out.
func (l Links) IsFiltered() bool {
	return l.View.Filter != listing.Filter{}
}

// BoardOf is the Board with this filter and no other.
func (l Links) BoardOf(filter listing.Filter) string {
	return l.BoardWith(func(view *listing.BoardRequest) { *view = listing.BoardRequest{Filter: filter} })
}
