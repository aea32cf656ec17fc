package channel

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Place is how far a reader has come in a channel.
type Place struct {
	ChannelID uuid.UUID `json:"channel_id"`
	Handle    string    `json:"handle"`
	Title     string    `json:"title,omitempty"`
	Count     int64     `json:"count" doc:"Others' messages after read_seq."`
	ReadSeq   int64     `json:"read_seq"`
	LastSeq   int64     `json:"last_seq"`
	// Subscribed is false until the reader writes, reads or is mentioned there, and after it leaves.
	Subscribed bool `json:"subscribed"`

	reader uuid.UUID
}

// placeIn gives the place of whichever of the caller's readers has most unread.
func placeIn(ctx context.Context, tx *store.Tx, channel query.Channel, as string) (Place, error) {
	readers, err := readersOf(ctx, tx, as)
	if err != nil {
		return Place{}, err
	}
	row, err := tx.SubscriptionGetPlace(ctx, tx.Actor.Workspace.ID, channel.ID, readers)
	if db.IsMissing(err) {
		row.ParticipantID, row.HasLeft, err = readers[0], true, nil
	}
	return Place{channel.ID, channel.Handle, channel.Title, max(channel.Messages-row.Seen, 0), row.ReadSeq, channel.LastSeq, !row.HasLeft, row.ParticipantID}, err
}

// UnreadRequest says whose unread is meant.
type UnreadRequest struct {
	domain.Page
	As string `query:"as" doc:"A role or service. By default it is you, with the roles that you hold."`
}

// Unread lists the subscribed channels in which others have written past the reader's cursor.
func (s *Service) Unread(ctx context.Context, actor domain.Actor, r UnreadRequest) (places domain.List[Place], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return places, err
	}
	tx := s.store.Direct(actor)
	params := query.SubscriptionListUnreadParams{WorkspaceID: actor.Workspace.ID}
	if params.MaxRows, err = r.Open(&params.After); err != nil {
		return places, err
	}
	if params.Readers, err = readersOf(ctx, tx, r.As); err != nil {
		return places, err
	}
	rows, err := tx.SubscriptionListUnread(ctx, params)
	if err != nil {
		return places, err
	}
	return domain.Cut(r.Page, domain.Map(rows, func(row query.SubscriptionListUnreadRow) Place {
		return Place{ChannelID: row.ID, Handle: row.Handle, Title: row.Title, Count: row.Count, ReadSeq: row.ReadSeq, LastSeq: row.LastSeq, Subscribed: true}
	}), func(p Place) uuid.UUID { return p.ChannelID })
}

// ReadRequest moves a cursor.
type ReadRequest struct {
	To    *int64 `json:"to,omitempty" doc:"The last seq that was read. With none, all is marked, even what has not been seen."`
	Leave bool   `json:"leave,omitempty" doc:"Unsubscribe instead, until you write, read or are mentioned there."`
	As    string `json:"as,omitempty" doc:"A role or service. By default it is you, with the roles that you hold."`
}

// Read subscribes the reader, and moves its cursor: only forwards, and no further than the last entry.
func (s *Service) Read(ctx context.Context, actor domain.Actor, name string, r ReadRequest) (Place, error) {
	permission := domain.Read
	if r.As != "" {
		permission = domain.Work
	}
	if err := actor.Require(permission); err != nil {
		return Place{}, err
	}
	return inChannel(ctx, s, actor, name, r.As, func(w *writer) (Place, error) {
		if err := w.read(ctx, r); err != nil {
			return Place{}, err
		}
		return placeIn(ctx, w.tx, w.channel, r.As)
	})
}

func (w *writer) read(ctx context.Context, r ReadRequest) error {
	workspace, to := w.tx.Actor.Workspace.ID, min(domain.ValueOr(r.To, w.channel.LastSeq), w.channel.LastSeq)
	if to < 0 {
		return domain.Errorf(domain.Invalid, "a seq cannot be %d", to).Next("give the seq of the last entry that you read").With(domain.Details{Field: "to"})
	}
	readers, err := readersOf(ctx, w.tx, r.As)
	if err != nil {
		return err
	}
	if r.Leave {
		return w.tx.SubscriptionLeave(ctx, workspace, w.channel.ID, readers)
	}
	if err := w.tx.SubscriptionStart(ctx, workspace, readers[:1], w.channel.ID); err != nil {
		return err
	}
	return w.tx.SubscriptionAdvance(ctx, query.SubscriptionAdvanceParams{WorkspaceID: workspace, ChannelID: w.channel.ID, Readers: readers, Seq: to})
}
