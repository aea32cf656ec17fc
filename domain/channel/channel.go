package channel

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Active is the lifecycle that a channel starts in, and Reconciled the one that distilling leaves it in.
const (
	Active     = "active"
	Reconciled = "reconciled"
)

// Channel is one conversation.
type Channel struct {
	ID        uuid.UUID   `json:"id"`
	Handle    string      `json:"handle"`
	Kind      string      `json:"kind" enum:"work,address"`
	Subject   string      `json:"subject,omitempty" doc:"The key that its id was derived from."`
	Owner     *uuid.UUID  `json:"owner,omitempty" doc:"The participant whose address it is."`
	Anchor    *uuid.UUID  `json:"anchor,omitempty" doc:"The entry that it branched from."`
	Title     string      `json:"title"`
	Purpose   string      `json:"purpose"`
	Lifecycle string      `json:"lifecycle"`
	Refs      []Reference `json:"refs" nullable:"false" doc:"What it is linked to, such as an issue or a pull request."`
	LastSeq   int64       `json:"last_seq" doc:"0 until something is written in it."`
	MovedAt   time.Time   `json:"moved_at,omitzero"`
}

// Result is the answer that carries one channel.
type Result struct {
	Channel Channel `json:"channel"`
}

// Service is every act on channels.
type Service struct {
	store   *store.Store
	feed    *feed.Service
	observe Observer
	known   knownNames
	batches *batcher
}

// NewService returns the service.
func NewService(store *store.Store, feed *feed.Service, observe Observer) *Service {
	return &Service{store: store, feed: feed, observe: observe, batches: &batcher{store: store, turn: make(chan struct{}, 1)}}
}

func channelOf(row query.Channel) Channel {
	c := Channel{
		ID: row.ID, Handle: row.Handle, Kind: "work", Subject: row.Subject, Owner: row.OwnerID, Anchor: row.AnchorID, Title: row.Title,
		Purpose: row.Purpose, Lifecycle: row.Lifecycle, Refs: domain.Map(row.Refs, ReferenceTo), LastSeq: row.LastSeq, MovedAt: row.MovedAt,
	}
	if row.OwnerID != nil {
		c.Kind = "address"
	}
	return c
}

// ListRequest selects channels.
type ListRequest struct {
	domain.Page
	Lifecycle string `query:"lifecycle" doc:"Only those in this lifecycle."`
}

// listPosition is a place in a list that runs from the newest.
type listPosition struct {
	At time.Time
	ID uuid.UUID
}

func beforeAll() listPosition {
	return listPosition{At: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}
}

// List returns channels, the one that moved last first.
func (s *Service) List(ctx context.Context, actor domain.Actor, request ListRequest) (list domain.List[Channel], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	if err := domain.CheckText("lifecycle", request.Lifecycle, domain.MaxNameLength); err != nil {
		return list, err
	}
	position := beforeAll()
	limit, err := request.Open(&position)
	if err != nil {
		return list, err
	}
	rows, err := s.store.Direct(actor).ChannelList(ctx, query.ChannelListParams{
		WorkspaceID: actor.Workspace.ID, Before: position.At, BeforeID: position.ID, Lifecycle: request.Lifecycle, MaxRows: limit,
	})
	if err != nil {
		return list, err
	}
	return domain.Cut(request.Page, domain.Map(rows, channelOf), func(c Channel) listPosition { return listPosition{c.MovedAt, c.ID} })
}
