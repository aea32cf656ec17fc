package channel

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// AppendRequest is a new entry.
type AppendRequest struct {
	Body   string          `json:"body,omitempty" doc:"Markdown. @NAME mentions a participant."`
	ID     string          `json:"id,omitempty" doc:"A UUID, best of version 7. Sending the same entry under it again changes nothing."`
	Type   string          `json:"type,omitempty" doc:"Such as review.ruling; sinaris.message by default."`
	Parent int64           `json:"parent,omitempty" doc:"The seq that it answers."`
	Data   json.RawMessage `json:"data,omitempty" doc:"Any JSON."`
	Tags   []string        `json:"tags,omitempty"`
	Refs   []string        `json:"refs,omitempty" doc:"Such as gh:owner/repo#12, or a URL."`
	As     string          `json:"as,omitempty" doc:"A role that you hold, or a service that you registered."`
	Unless *Filter         `json:"unless,omitempty" doc:"Write it only if no entry matches this."`
}

// Append adds an entry. An outside subject that no one has opened is opened by it.
func (s *Service) Append(ctx context.Context, actor domain.Actor, name string, request AppendRequest) (EntryResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return EntryResult{}, err
	}
	d, err := request.draft()
	if err != nil {
		return EntryResult{}, err
	}
	channel, err := s.known.find(ctx, s.store.Direct(actor), name)
	if err != nil {
		return EntryResult{}, err
	}
	// Most appends need to read nothing, and join a batch. A repeated id or a new author breaks a constraint, and takes the long way.
	isPlain := request.Parent == 0 && request.As == "" && request.Unless == nil && d.Data == nil && !strings.Contains(d.Body, "@")
	if isPlain && channel.LastSeq > 0 && channel.OwnerID == nil && !store.NeedsReceipt(ctx) {
		entry, r := (&writer{s.store.Direct(actor), channel, participantOf(actor)}).prepare(d)
		if entry.Seq, err = s.batches.add(ctx, r); entry.Seq > 0 || (err != nil && !db.IsViolation(err)) {
			return EntryResult{entry}, err
		}
	}
	result, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (EntryResult, error) {
		w, err := enter(ctx, tx, channel, request.As, true)
		if err != nil {
			return EntryResult{}, err
		}
		entry, err := w.append(ctx, d, request.Unless)
		if err != nil {
			return EntryResult{}, err
		}
		return EntryResult{entry}, s.observe(ctx, tx, w.addressed(entry, entry.Mentions))
	})
	if db.IsViolation(err) && d.ID != uuid.Nil {
		err = idConflict(d.ID) // Another channel took it meanwhile.
	}
	return result, err
}

// Note adds an entry to one of our own subjects, inside the use case that event names, which then acts on whom it is addressed to.
func Note(ctx context.Context, tx *store.Tx, subject string, request AppendRequest, event feed.Type, summary string) (Addressed, error) {
	d, err := request.draft()
	if err != nil {
		return Addressed{}, err
	}
	channel, err := find(ctx, tx, subject)
	if err != nil {
		return Addressed{}, err
	}
	w, err := enter(ctx, tx, channel, "", true)
	if err != nil {
		return Addressed{}, err
	}
	d.event, d.summary = event, summary
	entry, err := w.append(ctx, d, nil)
	return w.addressed(entry, entry.Mentions), err
}

func (r AppendRequest) draft() (d draft, err error) {
	d = draft{event: feed.EntryAppended, summary: "wrote about", Entry: Entry{
		Type: cmp.Or(r.Type, MessageType), Body: domain.Prose(r.Body), Parent: r.Parent, Tags: edited(nil, r.Tags[:min(len(r.Tags), domain.MaxListLength)], nil),
	}}
	if string(r.Data) != "null" {
		d.Data = r.Data
	}
	if r.ID != "" {
		if d.ID, err = uuid.Parse(r.ID); err != nil || d.ID == uuid.Nil {
			return d, domain.Errorf(domain.Invalid, "the id %.100q is not a UUID", r.ID).Next("leave it out, or make a UUIDv7").With(domain.Details{Field: "id"})
		}
	}
	if !isWritable(d.Type) {
		return d, domain.Errorf(domain.Invalid, "only the Hub writes entries of the type %.100s", d.Type).
			Next("use a namespace of your own, as in review.ruling").With(domain.Details{Field: "type"})
	}
	checkBody := domain.RequireText
	if d.Data != nil {
		checkBody = domain.CheckText
	}
	err = domain.FirstProblem(
		checkBody("body", r.Body, domain.MaxEntryLength),
		checkWords("type", d.Type),
		checkWords("tag", r.Tags...),
		checkRefs(r.Refs),
		checkData(d.Data),
	)
	if err == nil {
		d.Refs = domain.Map(r.Refs, ReferenceTo)
	}
	return d, err
}

func checkData(data json.RawMessage) error {
	if len(data) > domain.MaxDataBytes {
		return domain.Errorf(domain.TooLarge, "the data has %d bytes, and the limit is %d", len(data), domain.MaxDataBytes).
			Next("refer to it instead").With(domain.Details{Field: "data", Limit: domain.MaxDataBytes})
	}
	if data != nil && !json.Valid(data) {
		return badData()
	}
	return nil
}

func badData() error {
	return domain.Errorf(domain.Invalid, "the data is not JSON that can be stored").
		Next("send JSON with no NUL, no half of a surrogate pair and no extreme number").With(domain.Details{Field: "data"})
}

// unlessBadData leaves it to Postgres to say what JSON it can hold.
func unlessBadData(err error) error {
	if db.IsBadValue(err) {
		return badData()
	}
	return err
}

// append needs the channel's lock, under which neither a repeat nor a rival can slip in.
func (w *writer) append(ctx context.Context, d draft, unless *Filter) (Entry, error) {
	workspace := w.tx.Actor.Workspace.ID
	if d.ID != uuid.Nil {
		if stored, err := w.tx.EntryGetByID(ctx, workspace, d.ID); !db.IsMissing(err) {
			if err == nil {
				err = w.checkRepeat(ctx, stored, d.Entry)
			}
			return entryOf(stored), err
		}
	}
	if d.Parent != 0 {
		parent, err := entryAt(ctx, w.tx, w.channel, d.Parent)
		if err != nil {
			return Entry{}, err
		}
		d.Root = entryOf(parent).Thread()
	}
	if unless != nil {
		if err := w.refuseMatch(ctx, *unless); err != nil {
			return Entry{}, err
		}
	}
	var err error
	if d.Mentions, err = w.mention(ctx, d.Body); err != nil {
		return Entry{}, err
	}
	return w.add(ctx, d)
}

// checkRepeat takes an erased entry's word for its content, so that a late retry cannot bring a secret back.
func (w *writer) checkRepeat(ctx context.Context, stored query.PresentEntry, e Entry) error {
	isSameData, err := w.tx.EntryHasData(ctx, e.Data, stored.WorkspaceID, stored.ID)
	isSameContent := stored.Body == e.Body && isSameData && slices.Equal(stored.Refs, textsOf(e.Refs)) && slices.Equal(stored.FirstTags, e.Tags)
	isSamePlace := stored.ChannelID == w.channel.ID && domain.ValueOr(stored.Parent, 0) == e.Parent
	if err != nil || (isSamePlace && stored.AuthorID == w.author.ID && stored.Type == e.Type && (isSameContent || stored.Erased)) {
		return unlessBadData(err)
	}
	return idConflict(e.ID)
}

func idConflict(id uuid.UUID) error {
	return domain.Errorf(domain.IDConflict, "the id %s belongs to a different entry", id).
		Next("use a new id for each entry, and the same one only to send it again").With(domain.Details{Field: "id"})
}

func (w *writer) refuseMatch(ctx context.Context, filter Filter) error {
	rivals, err := list(ctx, w.tx, w.channel, EntriesRequest{Filter: filter, Page: domain.Page{Limit: 1}})
	if err != nil || len(rivals.Items) == 0 {
		return err
	}
	first := rivals.Items[0]
	return domain.Errorf(domain.RevisionConflict, "%s got there first, with entry %d", first.Author.Name, first.Seq).
		Next("sinaris entry list %s --after %d", w.channel.Handle, first.Seq-1).With(domain.Details{Seq: first.Seq})
}
