package channel

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// The types of ours that a caller may write. A published entry logs what its author wrote back to an outside store.
const (
	MessageType   = "sinaris.message"
	SummaryType   = "sinaris.summary"
	PublishedType = "sinaris.published"
)

// The types that only the Hub writes. Of them, only a change of state counts as a message.
const (
	StateType     = "sinaris.state"
	createdType   = "sinaris.channel.created"
	updatedType   = "sinaris.channel.updated"
	viewType      = "sinaris.channel.view"
	editedType    = "sinaris.entry.edited"
	markedType    = "sinaris.entry.marked"
	retractedType = "sinaris.entry.retracted"
	erasedType    = "sinaris.entry.erased"
)

// Entry is one item in a channel, as later entries have left it.
type Entry struct {
	ID         uuid.UUID       `json:"id"`
	ChannelID  uuid.UUID       `json:"channel_id"`
	Seq        int64           `json:"seq" doc:"Its place in the channel, whose first entry records its creation."`
	Type       string          `json:"type"`
	Author     Participant     `json:"author"`
	Body       string          `json:"body" doc:"Markdown, as it was first written."`
	Edit       string          `json:"edit,omitempty" doc:"What its author has last changed that to."`
	Data       json.RawMessage `json:"data,omitempty"`
	Parent     int64           `json:"parent,omitempty" doc:"The seq that it answers, or that it changes."`
	Root       int64           `json:"root,omitempty" doc:"The seq that began its thread."`
	Tags       []string        `json:"tags" nullable:"false"`
	Refs       []Reference     `json:"refs" nullable:"false"`
	Mentions   []uuid.UUID     `json:"mentions" nullable:"false"`
	Pinned     bool            `json:"pinned,omitempty"`
	Retracted  bool            `json:"retracted,omitempty"`
	Erased     bool            `json:"erased,omitempty"`
	CreatedAt  time.Time       `json:"created_at" doc:"The time in its id, if its writer gave a UUIDv7."`
	RecordedAt time.Time       `json:"recorded_at"`
}

// EntryResult is the answer that carries one entry.
type EntryResult struct {
	Entry Entry `json:"entry"`
}

// IsMessage is false for an entry that only records a change to the channel or to another entry. Those are never unread.
func (e Entry) IsMessage() bool {
	return isWritable(e.Type) || e.Type == StateType
}

func isWritable(entryType string) bool {
	return !strings.HasPrefix(entryType, ownStore+".") || slices.Contains([]string{MessageType, SummaryType, PublishedType}, entryType)
}

// Text returns what the entry says now.
func (e Entry) Text() string {
	switch {
	case e.Erased:
		return "(erased)"
	case e.Retracted:
		return "(retracted)"
	case e.Edit != "":
		return e.Edit
	default:
		return e.Body
	}
}

// ChangeWords says, after its author's name, what an entry that is no message records.
func (e Entry) ChangeWords() string {
	if e.Type == editedType {
		return "edited #" + seqText(e.Parent)
	}
	return e.Text()
}

// Thread returns the seq that began the entry's thread, which may be its own.
func (e Entry) Thread() int64 {
	if e.Root == 0 {
		return e.Seq
	}
	return e.Root
}

func entryOf(row query.PresentEntry) Entry {
	return Entry{
		ID: row.ID, ChannelID: row.ChannelID, Seq: row.Seq, Type: row.Type, Author: Participant{row.AuthorID, row.AuthorKind, row.AuthorName},
		Body: row.Body, Edit: row.Edit, Data: row.Data, Parent: domain.ValueOr(row.Parent, 0), Root: domain.ValueOr(row.Root, 0),
		Tags: row.Tags, Refs: domain.Map(row.Refs, ReferenceTo), Mentions: row.Mentions,
		Pinned: row.Pinned, Retracted: row.Retracted, Erased: row.Erased, CreatedAt: row.CreatedAt, RecordedAt: row.RecordedAt,
	}
}

func entryAt(ctx context.Context, tx *store.Tx, channel query.Channel, seq int64) (query.PresentEntry, error) {
	row, err := tx.EntryGet(ctx, tx.Actor.Workspace.ID, channel.ID, seq)
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "%s has no entry %d", channel.Handle, seq).Next("sinaris entry list %s", channel.Handle)
	}
	return row, err
}

func seqText(seq int64) string {
	return strconv.FormatInt(seq, 10)
}
