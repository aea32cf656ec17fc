package web

import (
	"net/url"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// Links builds the URLs of one workspace's pages. Those that show the Board carry its filters along.
type Links struct {
	Workspace uuid.UUID
	View      listing.BoardRequest
}

// ParseView reads the Board's filters from a URL's query.
func ParseView(query url.Values) listing.BoardRequest {
	return listing.BoardRequest{
		Filter: listing.Filter{
			Search: query.Get("q"), Label: query.Get("label"), Priority: query.Get("priority"),
			Owner: query.Get("owner"), Parent: query.Get("parent"), Milestone: query.Get("milestone"), Phase: query.Get("phase"),
		},
		Expand: task.Lane(query.Get("expand")),
	}
}

func (l Links) root() string {
	return "/workspaces/" + l.Workspace.String()
}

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

func withQuery(path string, query url.Values) string {
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// Board is the Board with no panel open.
func (l Links) Board() string {
	return withQuery(l.root()+"/board", l.query())
}

// Task is the Board with a task's panel open.
func (l Links) Task(id domain.TaskID) string {
	return withQuery(l.root()+"/tasks/"+id.String(), l.query())
}

// Act is where a task's forms are: edit, notes, or an action.
func (l Links) Act(id domain.TaskID, act string) string {
	return withQuery(l.root()+"/tasks/"+id.String()+"/"+act, l.query())
}

// NewTask is the form for a new task.
func (l Links) NewTask() string {
	return withQuery(l.root()+"/tasks/new", l.query())
}

func (l Links) socket() string {
	return "/api" + l.root() + "/ws"
}

// with returns the Board's URL after a change to its filters.
func (l Links) with(change func(*listing.BoardRequest)) string {
	change(&l.View)
	return l.Board()
}

func (l Links) unfiltered() Links {
	return Links{Workspace: l.Workspace}
}

func (l Links) isFiltered() bool {
	return l.View.Filter != listing.Filter{}
}
