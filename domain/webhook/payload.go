package webhook

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
)

// Payload is the body of a request in the JSON format.
type Payload struct {
	Type      feed.Type  `json:"type"`
	Timestamp time.Time  `json:"timestamp"`
	Workspace Workspace  `json:"workspace"`
	URL       string     `json:"url"`
	Data      feed.Event `json:"data"`
}

// Workspace is where an event happened.
type Workspace struct {
	ID   uuid.UUID `json:"id"`
	Name string    `json:"name"`
}

func payloadOf(hub *url.URL, workspace Workspace, event feed.Event) Payload {
	page := "activity"
	if event.TaskID != nil {
		page = "tasks/" + event.TaskID.String()
	}
	return Payload{event.Type, event.At, workspace, hub.JoinPath("workspaces", workspace.ID.String(), page).String(), event}
}

func (p Payload) as(format Format) ([]byte, error) {
	if format == JSON {
		return json.Marshal(p)
	}
	subject, title := p.Data.Subject, p.Data.SubjectTitle
	if p.Data.TaskID != nil {
		subject, title = p.Data.TaskID.String(), domain.ValueOr(p.Data.TaskTitle, "")
	}
	// These three are all that Slack reads as a link or a mention.
	plain := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	sentence := domain.OneLine(fmt.Sprintf("%s %s %s %.200s", p.Data.Actor.Name, p.Data.Summary, subject, title))
	return json.Marshal(struct {
		Text        string `json:"text"`
		UnfurlLinks bool   `json:"unfurl_links"`
	}{Text: fmt.Sprintf("<%s|%s>: %s", p.URL, plain(p.Workspace.Name), plain(sentence))})
}
