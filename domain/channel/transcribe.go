package channel

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Transcript is a conversation that another tool held about one of our subjects.
type Transcript struct {
	// Subject is an id of ours, such as T-12.
	Subject string
	// Type is that of its entries, and Event and Summary are for their events.
	Type     string
	Event    feed.Type
	Summary  string
	Messages []Message
}

// Message is one thing that was said. At may be zero.
type Message struct {
	Body string
	At   time.Time
}

// Transcribe adds those messages that it has not added before, and returns how many. They are written as a service that is named
// after the tool, since no one here said them, and they mention no one.
func Transcribe(ctx context.Context, tx *store.Tx, tool string, transcripts []Transcript) (added int, err error) {
	key := ownStore + ":import/" + tool
	scribe := Participant{ID: deriveID(key), Kind: "service", Name: handleFrom(tool) + "-import"}
	for _, t := range transcripts {
		drafts, err := t.newDrafts(ctx, tx)
		if err == nil && len(drafts) > 0 && added == 0 {
			err = register(ctx, tx, key, scribe)
		}
		if err == nil && len(drafts) > 0 {
			err = t.write(ctx, tx, scribe, drafts)
		}
		if added += len(drafts); err != nil {
			return 0, err
		}
	}
	return added, nil
}

// newDrafts derives each entry's id from all that its message is, and from how often that has been said before.
func (t Transcript) newDrafts(ctx context.Context, tx *store.Tx) ([]draft, error) {
	times := map[Message]int{}
	drafts := domain.Map(t.Messages, func(m Message) draft {
		times[m]++
		id := deriveID(fmt.Sprintf("transcript:%s %d %d %s", t.Subject, times[m], m.At.Unix(), m.Body))
		return draft{Entry: Entry{ID: id, Type: t.Type, Body: m.Body, CreatedAt: m.At}, event: t.Event, summary: t.Summary}
	})
	known, err := tx.EntryListKnown(ctx, tx.Actor.Workspace.ID, domain.Map(drafts, func(d draft) uuid.UUID { return d.ID }))
	isKnown := map[uuid.UUID]bool{}
	for _, id := range known {
		isKnown[id] = true
	}
	return slices.DeleteFunc(drafts, func(d draft) bool { return isKnown[d.ID] }), err
}

func (t Transcript) write(ctx context.Context, tx *store.Tx, scribe Participant, drafts []draft) error {
	channel, err := find(ctx, tx, t.Subject)
	if err != nil {
		return err
	}
	w, err := enter(ctx, tx, channel, "", true)
	if err != nil {
		return err
	}
	w.author = scribe
	_, err = insert(ctx, tx, domain.Map(drafts, func(d draft) record {
		_, r := w.prepare(d)
		if !d.CreatedAt.IsZero() {
			r.CreatedAt = d.CreatedAt
		}
		return r
	}))
	return err
}
