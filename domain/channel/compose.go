package channel

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Call is the one command that fetches what an outside store holds. The caller runs it, with its own credentials.
type Call struct {
	Reference
	Command string `json:"command"`
}

// Guide returns a call for each outside subject that a channel has or links to. The subject need not have been opened.
func (s *Service) Guide(ctx context.Context, actor domain.Actor, name string) (domain.List[Call], error) {
	detail, err := s.showOrPlan(ctx, actor, name)
	calls := domain.List[Call]{Items: []Call{}}
	for _, ref := range edited(nil, textsOf(slices.Concat([]Reference{{Ref: detail.Channel.Subject}}, detail.Keys, detail.Channel.Refs)), nil) {
		if _, command := expand(ref); command != "" {
			calls.Items = append(calls.Items, Call{ReferenceTo(ref), command})
		}
	}
	return calls, err
}

func (s *Service) showOrPlan(ctx context.Context, actor domain.Actor, name string) (Detail, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Detail{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Detail, error) {
		channel, err := findOrPlan(ctx, tx, name)
		if err != nil {
			return Detail{}, err
		}
		return detailOf(ctx, tx, channel)
	})
}

// ComposeRequest is what a call has fetched.
type ComposeRequest struct {
	Fetched json.RawMessage `json:"fetched" doc:"The JSON that a call from the guide printed."`
}

// Facts are what a store says of a subject.
type Facts struct {
	NativeID string `json:"native_id,omitempty" doc:"The store's own id, which survives a rename."`
	Title    string `json:"title"`
	State    string `json:"state,omitempty"`
	URL      string `json:"url,omitempty"`
	Body     string `json:"body,omitempty"`
}

// Composition is a subject's facts beside the conversation about it.
type Composition struct {
	Facts Facts `json:"facts"`
	Detail
	Entries []Entry `json:"entries" nullable:"false" doc:"Its last 50 messages, oldest first."`
}

// Compose joins what the caller has fetched with the channel. It keeps none of that.
func (s *Service) Compose(ctx context.Context, actor domain.Actor, name string, r ComposeRequest) (c Composition, err error) {
	if c.Detail, err = s.showOrPlan(ctx, actor, name); err != nil {
		return c, err
	}
	if c.Facts = factsIn(r.Fetched); c.Facts.Title == "" {
		return c, domain.Errorf(domain.Invalid, "what was fetched is not JSON with a title or a name").
			Next("pass what a call from `sinaris channel guide` prints; if that is an error, mend the call first").With(domain.Details{Field: "fetched"})
	}
	c.Entries = []Entry{}
	if c.Channel.LastSeq == 0 {
		return c, nil
	}
	newest, err := s.Entries(ctx, actor, name, EntriesRequest{Filter: Filter{Messages: true}, Newest: true})
	c.Entries = newest.Items
	slices.Reverse(c.Entries)
	return c, err
}

// factsIn reads the answer of any of the stores. They wrap it in "data", "node", "issue" or a list, and differ in their names.
func factsIn(fetched json.RawMessage) Facts {
	var many []json.RawMessage
	if json.Unmarshal(fetched, &many) == nil && len(many) > 0 {
		fetched = many[0]
	}
	var fields map[string]json.RawMessage
	for _, wrapper := range []string{"data", "node", "issue", ""} {
		fields = nil
		_ = json.Unmarshal(fetched, &fields) // What is no object has no title.
		if inner := fields[wrapper]; inner != nil {
			fetched = inner
		}
	}
	first := func(names string) (text string) {
		for name := range strings.FieldsSeq(names) {
			var named struct{ Name, Message string }
			_, _ = json.Unmarshal(fields[name], &text), json.Unmarshal(fields[name], &named)
			if text = cmp.Or(text, named.Name, named.Message); text != "" {
				break
			}
		}
		return text
	}
	state := cmp.Or(first("state status"), map[string]string{"true": "completed", "false": "open"}[string(fields["completed"])])
	return Facts{first("node_id gid id"), first("title full_name name commit"), state, first("html_url permalink_url url"), first("body description notes")}
}
