package web

import (
	"net/url"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain/feed"
)

// Agents is the list of sessions, with none open.
func (l Links) Agents() string {
	return l.root() + "/agents"
}

// Agent is that list with a session's panel open.
func (l Links) Agent(session uuid.UUID) string {
	return l.Agents() + "/" + session.String()
}

func (l Links) agentAct(session uuid.UUID, act string) string {
	return l.Agent(session) + "/" + act
}

// forecast is where a composer asks whom its text would wake.
func (l Links) forecast(channel string) string {
	return l.channelAct(channel, "/forecast", 0)
}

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
