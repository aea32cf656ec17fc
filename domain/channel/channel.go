// Package channel owns conversations: channels of immutable entries, in an order with no gaps.
//
// A channel is keyed by its subject, and its id is derived from that key, so everyone who talks about
// one subject meets in one channel. It comes into being with its first entry. The package wakes no one.
//
// Its functions run inside another use case's transaction, which has checked the actor.
package channel

import (
	"context"
	"math"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// createdType is the type of every channel's first entry.
const createdType = "sinaris.channel.created"

// Subject is what a channel is about.
type Subject struct {
	// Store is where the subject lives, such as "gh"; "sinaris" for our own.
	Store string
	// NativeID is the subject's id there.
	NativeID string
}

// Own returns the subject for one of our own ids, such as T-12.
func Own(id string) Subject {
	return Subject{Store: "sinaris", NativeID: id}
}

func (s Subject) String() string {
	return s.Store + ":" + s.NativeID
}

// ChannelID returns the id of the subject's channel.
func (s Subject) ChannelID() uuid.UUID {
	return deriveID("subject:" + s.String())
}

func deriveID(name string) uuid.UUID {
	return uuid.NewSHA1(uuid.MustParse("0199a6c4-5b1e-5c3a-9d2f-6e7c8b9a0d1e"), []byte(name))
}

// Entry is one item in a channel.
type Entry struct {
	ID        uuid.UUID   `json:"id"`
	Seq       int64       `json:"seq" doc:"Its place in the channel, whose first entry records its creation."`
	Type      string      `json:"type"`
	Author    Participant `json:"author"`
	Body      string      `json:"body" doc:"Markdown."`
	CreatedAt time.Time   `json:"created_at"`
}

// Append adds an entry by the transaction's actor to the subject's channel.
func Append(ctx context.Context, tx *store.Tx, subject Subject, entryType, body string) (Entry, error) {
	author, err := Register(ctx, tx)
	if err != nil {
		return Entry{}, err
	}
	created, err := tx.ChannelCreate(ctx, query.ChannelCreateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: subject.ChannelID(),
		Subject: new(subject.String()), Handle: subject.NativeID, Now: tx.Now,
	})
	if err != nil {
		return Entry{}, err
	}
	if created == 1 {
		if _, err := insert(ctx, tx, subject, Entry{Seq: 1, Type: createdType, Author: author}); err != nil {
			return Entry{}, err
		}
	}
	seq, err := tx.ChannelAdvance(ctx, tx.Actor.Workspace.ID, subject.ChannelID())
	if err != nil {
		return Entry{}, err
	}
	return insert(ctx, tx, subject, Entry{Seq: seq, Type: entryType, Author: author, Body: body})
}

func insert(ctx context.Context, tx *store.Tx, subject Subject, entry Entry) (Entry, error) {
	entry.ID, entry.CreatedAt = domain.NewID(), tx.Now
	return entry, tx.EntryCreate(ctx, query.EntryCreateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: entry.ID, ChannelID: subject.ChannelID(), Seq: entry.Seq,
		AuthorID: entry.Author.ID, Type: entry.Type, Body: entry.Body, Now: tx.Now,
	})
}

// Newest returns the entries of one type in the subject's channel, newest first.
func Newest(ctx context.Context, tx *store.Tx, subject Subject, entryType string, page domain.Page) (domain.List[Entry], error) {
	params := query.EntryListNewestParams{
		WorkspaceID: tx.Actor.Workspace.ID, ChannelID: subject.ChannelID(), Type: entryType, Before: math.MaxInt64,
	}
	var err error
	if params.MaxRows, err = page.Open(&params.Before); err != nil {
		return domain.List[Entry]{}, err
	}
	rows, err := tx.EntryListNewest(ctx, params)
	if err != nil {
		return domain.List[Entry]{}, err
	}
	entries := domain.Map(rows, func(row query.EntryListNewestRow) Entry {
		author := Participant{ID: row.AuthorID, Kind: row.AuthorKind, Name: row.AuthorName}
		return Entry{ID: row.ID, Seq: row.Seq, Type: row.Type, Author: author, Body: row.Body, CreatedAt: row.CreatedAt}
	})
	return domain.Cut(page, entries, func(entry Entry) int64 { return entry.Seq })
}
