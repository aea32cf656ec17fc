package urls

import (
	"net/url"

	"github.com/sinaris/sinaris/domain/feed"
)

// Activity is one page of the feed, or of a part of it.
func (l Links) Activity(filter feed.ListRequest) string {
	query := url.Values{}
	for name, value := range map[string]string{"task": filter.Task, "about": filter.About, "kind": filter.Kind, "cursor": filter.Cursor} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return withQuery(l.root()+"/activity", query)
}
