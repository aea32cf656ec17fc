package channel

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// writer adds one author's entries to one channel.
type writer struct {
	tx      *store.Tx
	channel query.Channel
	author  Participant
}

// write runs work with the named channel's row made and locked. as is the role or service to write as, if any.
func write[T any](ctx context.Context, s *Service, actor domain.Actor, name, as string, work func(*writer) (T, error)) (T, error) {
	if err := actor.Require(domain.Work); err != nil {
		return *new(T), err
	}
	return inChannel(ctx, s, actor, name, as, work)
}

// inChannel is [write] for a caller that has checked the permission.
func inChannel[T any](ctx context.Context, s *Service, actor domain.Actor, name, as string, work func(*writer) (T, error)) (T, error) {
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (result T, err error) {
		channel, err := find(ctx, tx, name)
		if err != nil {
			return result, err
		}
		w, err := enter(ctx, tx, channel, as, false)
		if err != nil {
			return result, err
		}
		return work(w)
	})
}

// enter locks a channel's row, and first makes it if there is none. isQuiet leaves out the event of that,
// for a caller that is sure to add an entry of its own.
func enter(ctx context.Context, tx *store.Tx, channel query.Channel, as string, isQuiet bool) (w *writer, err error) {
	w = &writer{tx: tx, channel: channel}
	if w.author, err = Register(ctx, tx); err == nil && as != "" {
		w.author, err = actAs(ctx, tx, as)
	}
	if err == nil && channel.LastSeq == 0 {
		err = w.create(ctx, isQuiet)
	}
	if err == nil {
		w.channel, err = tx.ChannelGetLocked(ctx, tx.Actor.Workspace.ID, channel.ID)
	}
	if _, isOwn := parseOwnID(channel.Subject); isOwn {
		w.channel.Title = cmp.Or(channel.Title, w.channel.Title)
	}
	return w, err
}

func (w *writer) create(ctx context.Context, isQuiet bool) error {
	c, workspace := &w.channel, w.tx.Actor.Workspace.ID
	created, err := w.tx.ChannelCreate(ctx, query.ChannelCreateParams{
		WorkspaceID: workspace, ID: c.ID, Handle: c.Handle, Subject: c.Subject, OwnerID: c.OwnerID, AnchorID: c.AnchorID,
		Title: c.Title, Purpose: c.Purpose, Now: w.tx.Now,
	})
	if err != nil || created == 0 {
		return err
	}
	if c.Subject != "" {
		err = w.takeName(ctx, c.Subject, true)
	}
	if err == nil {
		err = w.takeFirstHandle(ctx)
	}
	if err == nil && c.OwnerID != nil {
		err = w.tx.SubscriptionStart(ctx, workspace, []uuid.UUID{*c.OwnerID}, c.ID)
	}
	if err != nil {
		return err
	}
	opened := draft{Entry: Entry{Type: createdType, Body: "opened the channel"}, event: feed.ChannelOpened, summary: "opened the channel of"}
	if isQuiet {
		opened.event = ""
	}
	_, err = w.add(ctx, opened)
	return err
}

// takeFirstHandle adds the start of the channel's id to a handle that is taken.
func (w *writer) takeFirstHandle(ctx context.Context) error {
	err := w.takeName(ctx, w.channel.Handle, false)
	if domain.CodeOf(err) != domain.IDConflict {
		return err
	}
	w.channel.Handle += "-" + w.channel.ID.String()[:8]
	if err := w.takeName(ctx, w.channel.Handle, false); err != nil {
		return err
	}
	return w.save(ctx)
}

func (w *writer) takeName(ctx context.Context, name string, isKey bool) error {
	holder, err := w.tx.ChannelNameTake(ctx, query.ChannelNameTakeParams{WorkspaceID: w.tx.Actor.Workspace.ID, Name: name, IsKey: isKey, ChannelID: w.channel.ID})
	if err == nil && holder != w.channel.ID {
		return nameTaken(name)
	}
	return err
}

func nameTaken(name string) error {
	return domain.Errorf(domain.IDConflict, "%s names another channel, or once did", name).
		Next("choose another, or join these two with `sinaris channel update --link`")
}

func (w *writer) save(ctx context.Context) error {
	c := w.channel
	return w.tx.ChannelUpdate(ctx, query.ChannelUpdateParams{
		WorkspaceID: w.tx.Actor.Workspace.ID, ID: c.ID, Handle: c.Handle, Title: c.Title, Purpose: c.Purpose,
		Lifecycle: cmp.Or(c.Lifecycle, Active), Refs: append([]string{}, c.Refs...),
	})
}

// draft is an entry that has no seq yet, and its event. With no event, the feed does not hear of it.
type draft struct {
	Entry
	event   feed.Type
	summary string
}

// log records a change. words follow the author's name, and data is a struct.
func (w *writer) log(ctx context.Context, entry Entry, data any) (Entry, error) {
	var err error
	if entry.Data, err = json.Marshal(data); err != nil {
		return entry, err
	}
	return w.add(ctx, draft{Entry: entry, event: feed.ChannelChanged, summary: "changed the channel of"})
}

func (w *writer) add(ctx context.Context, d draft) (Entry, error) {
	entry, r := w.prepare(d)
	seqs, err := insert(ctx, w.tx, []record{r})
	entry.Seq = seqs[0]
	w.channel.LastSeq, w.channel.MovedAt = entry.Seq, w.tx.Now
	return entry, unlessBadData(err)
}

// prepare gives a draft all but its seq.
func (w *writer) prepare(d draft) (Entry, record) {
	e, tx := d.Entry, w.tx
	e.ID, e.ChannelID, e.Author, e.RecordedAt = cmp.Or(e.ID, domain.NewID()), w.channel.ID, w.author, tx.Now
	e.Tags, e.Mentions, e.Refs = append([]string{}, e.Tags...), append([]uuid.UUID{}, e.Mentions...), append([]Reference{}, e.Refs...)
	const lastYearOfJSON = 9999
	if e.CreatedAt = time.Unix(d.ID.Time().UnixTime()).UTC().Truncate(time.Millisecond); d.ID.Version() != 7 || e.CreatedAt.Year() >= lastYearOfJSON {
		e.CreatedAt = tx.Now
	}
	r := record{
		Workspace: tx.Actor.Workspace.ID, Channel: e.ChannelID, ID: e.ID, Author: e.Author.ID, Type: e.Type, IsMessage: e.IsMessage(),
		Parent: e.Parent, Root: e.Root, Body: e.Body, Data: e.Data, Refs: textsOf(e.Refs), Tags: e.Tags, Mentions: e.Mentions,
		CreatedAt: e.CreatedAt, At: tx.Now, Event: d.event, Actor: feed.ActorOf(tx.Actor), Summary: d.summary,
	}
	switch own, isOwn := parseOwnID(w.channel.Subject); {
	case !isOwn:
		r.Subject = "#" + w.channel.Handle
	case own.prefix == "T":
		r.Task = own.number
	default:
		r.Subject = own.String()
	}
	return e, r
}
