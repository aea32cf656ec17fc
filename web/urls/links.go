package urls

import (
	"net/url"

	"github.com/google/uuid"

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

// Unfiltered returns the same workspace's links without the Board's filters.
func (l Links) Unfiltered() Links {
	return Links{Workspace: l.Workspace}
}

// Socket is the websocket of the workspace's feed.
func (l Links) Socket() string {
	return "/api" + l.root() + "/ws"
}

func withQuery(path string, query url.Values) string {
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// WithParameter returns a URL with one more part of a query.
func WithParameter(address, name, value string) string {
	parsed, _ := url.Parse(address) // It is one of our own.
	query := parsed.Query()
	query.Set(name, value)
	return withQuery(parsed.EscapedPath(), query)
}
