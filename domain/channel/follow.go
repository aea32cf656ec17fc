package channel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	// LongestWait is that of one call, which a proxy would otherwise cut off.
	LongestWait = 25 * time.Second
	// eventsPerPoll bounds the work of one call for changes.
	eventsPerPoll = 10_000
)

var errAnswered = errors.New("the reply has come")

// WaitRequest says what reply to wait for.
type WaitRequest struct {
	After  int64  `query:"after" default:"-1" doc:"Wait for a message after this seq. By default your last one there, or else your cursor, or else now."`
	Thread int64  `query:"thread" doc:"Only in the thread that this seq is in, and by default after it."`
	MS     int64  `query:"timeout_ms" doc:"How long to wait, up to 25 s. 0 looks once."`
	As     string `query:"as" doc:"The role or service that waits."`
}

// WaitResult has no entry if the time ran out. The next call then goes on from After.
type WaitResult struct {
	Entry *Entry `json:"entry"`
	After int64  `json:"after"`
}

// Wait returns the first later message by someone else, and blocks until the feed says that there may be one.
func (s *Service) Wait(ctx context.Context, actor domain.Actor, name string, r WaitRequest) (result WaitResult, err error) {
	// Whatever is written after the first look has an event after this.
	head, err := s.feed.Head(ctx, actor)
	if err != nil {
		return result, err
	}
	tx := s.store.Direct(actor)
	channel, err := findOrPlan(ctx, tx, name)
	if err != nil {
		return result, err
	}
	filter, err := r.filter(ctx, tx, channel)
	if err != nil {
		return result, err
	}
	result.After = filter.After
	look := func() error {
		replies, err := list(ctx, tx, channel, EntriesRequest{Filter: filter, Page: domain.Page{Limit: 1}})
		if err != nil || len(replies.Items) == 0 {
			return err
		}
		result.Entry = &replies.Items[0]
		return errAnswered
	}

	waiting, stop := context.WithTimeout(ctx, time.Duration(min(r.MS, LongestWait.Milliseconds()))*time.Millisecond)
	defer stop()
	if err = look(); err == nil {
		err = s.feed.Follow(waiting, actor, head, func(events [][]byte) error {
			if !slices.ContainsFunc(events, func(event []byte) bool { return bytes.Contains(event, []byte(channel.ID.String())) }) {
				return nil
			}
			return look()
		})
	}
	if errors.Is(err, errAnswered) || (waiting.Err() != nil && domain.CodeOf(err) == domain.Internal) {
		err = nil
	}
	return result, err
}

func (r WaitRequest) filter(ctx context.Context, tx *store.Tx, channel query.Channel) (Filter, error) {
	readers, err := readersOf(ctx, tx, r.As)
	own := domain.Map(readers, uuid.UUID.String)
	filter := Filter{After: r.After, Thread: r.Thread, NotAuthors: own, NotTypes: []string{StateType}, Messages: true}
	if err != nil || r.After >= 0 {
		return filter, err
	}
	last, err := list(ctx, tx, channel, EntriesRequest{Filter: Filter{Thread: r.Thread, Authors: own, Messages: true}, Newest: true, Page: domain.Page{Limit: 1}})
	if err != nil {
		return filter, err
	}
	place, err := placeIn(ctx, tx, channel, r.As)
	switch {
	case len(last.Items) > 0:
		filter.After = max(last.Items[0].Seq, r.Thread)
	case place.Subscribed:
		filter.After = cmp.Or(r.Thread, place.ReadSeq)
	default:
		filter.After = cmp.Or(r.Thread, channel.LastSeq)
	}
	return filter, err
}

// ChangesRequest says from when.
type ChangesRequest struct {
	Since string `query:"since" doc:"The token of the last answer. With none, every channel is listed."`
}

// Moved is a channel that has new entries.
type Moved struct {
	ID      uuid.UUID `json:"id"`
	Handle  string    `json:"handle"`
	LastSeq int64     `json:"last_seq"`
}

// Changes may name a channel again that has not moved since, but never leaves one out.
type Changes struct {
	Items []Moved `json:"items" nullable:"false"`
	Token string  `json:"token"`
	More  bool    `json:"more" doc:"Whether to ask again at once."`
}

// changeToken is a place in a workspace's feed, and in the listing of all channels until that has ended.
type changeToken struct {
	Workspace uuid.UUID  `json:"w"`
	Seq       int64      `json:"s"`
	Listed    *uuid.UUID `json:"l,omitempty"`
}

// Changes says which channels have moved.
func (s *Service) Changes(ctx context.Context, actor domain.Actor, r ChangesRequest) (changes Changes, err error) {
	head, err := s.feed.Head(ctx, actor)
	if err != nil {
		return changes, err
	}
	token := changeToken{Workspace: actor.Workspace.ID, Seq: head, Listed: &uuid.UUID{}}
	if r.Since != "" {
		token = changeToken{}
		decoded, err := base64.RawURLEncoding.DecodeString(r.Since)
		if err != nil || json.Unmarshal(decoded, &token) != nil || token.Workspace != actor.Workspace.ID || token.Seq > head || token.Seq < 0 {
			return changes, domain.Errorf(domain.Invalid, "the token is not one that this workspace gave out").
				Next("start again with none").With(domain.Details{Field: "since"})
		}
	}
	if changes.Items, err = token.advance(ctx, s.store.Direct(actor), head); err != nil {
		return changes, err
	}
	encoded, err := json.Marshal(token)
	changes.Token, changes.More = base64.RawURLEncoding.EncodeToString(encoded), token.Listed != nil || token.Seq < head
	return changes, err
}

func (t *changeToken) advance(ctx context.Context, tx *store.Tx, head int64) ([]Moved, error) {
	if t.Listed != nil {
		rows, err := tx.ChannelListAfter(ctx, t.Workspace, *t.Listed, domain.MaxPageSize)
		if t.Listed = nil; len(rows) == domain.MaxPageSize {
			t.Listed = &rows[len(rows)-1].ID
		}
		return domain.Map(rows, func(row query.ChannelListAfterRow) Moved { return Moved(row) }), err
	}
	after := t.Seq
	t.Seq = min(head, after+eventsPerPoll)
	rows, err := tx.ChannelListMoved(ctx, t.Workspace, after, t.Seq)
	return domain.Map(rows, func(row query.ChannelListMovedRow) Moved { return Moved(row) }), err
}
