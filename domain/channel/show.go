package channel

import (
	"context"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// shownOfEach bounds each list of a channel's detail.
const shownOfEach = 50

// Member is a subscribed participant.
type Member struct {
	Participant
	ReadSeq int64 `json:"read_seq"`
}

// Detail is how a channel stands. Each list but that of views has at most 50.
type Detail struct {
	Channel    Channel     `json:"channel"`
	Keys       []Reference `json:"keys" nullable:"false"`
	OldHandles []string    `json:"old_handles" nullable:"false"`
	Members    []Member    `json:"members" nullable:"false"`
	Pins       []Entry     `json:"pins" nullable:"false"`
	States     []State     `json:"states" nullable:"false" doc:"The open ones."`
	Views      []View      `json:"views" nullable:"false"`
	Children   []Channel   `json:"children" nullable:"false"`
	Summary    *Entry      `json:"summary"`
	Unread     Place       `json:"unread"`
}

// Show returns how a channel stands.
func (s *Service) Show(ctx context.Context, actor domain.Actor, name string) (Detail, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Detail{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Detail, error) {
		channel, err := find(ctx, tx, name)
		if err != nil {
			return Detail{}, err
		}
		return detailOf(ctx, tx, channel)
	})
}

func detailOf(ctx context.Context, tx *store.Tx, channel query.Channel) (Detail, error) {
	d := Detail{Channel: channelOf(channel), Keys: []Reference{}, OldHandles: []string{}}
	err := d.readRelatives(ctx, tx)
	if err == nil {
		d.States, err = states(ctx, tx, query.StateListParams{ChannelID: &channel.ID, MaxRows: shownOfEach})
	}
	if err == nil {
		d.Views, err = viewsOf(ctx, tx, channel)
	}
	if err == nil {
		d.Summary, err = latestSummary(ctx, tx, channel)
	}
	if err == nil {
		d.Unread, err = placeIn(ctx, tx, channel, "")
	}
	return d, err
}

func (d *Detail) readRelatives(ctx context.Context, tx *store.Tx) error {
	workspace, id := tx.Actor.Workspace.ID, d.Channel.ID
	names, err := tx.ChannelNameList(ctx, workspace, id)
	if err != nil {
		return err
	}
	for _, name := range names {
		if name.IsKey && checkKey("key", name.Name) == nil {
			d.Keys = append(d.Keys, ReferenceTo(name.Name))
		} else if !name.IsKey && name.Name != d.Channel.Handle {
			d.OldHandles = append(d.OldHandles, name.Name)
		}
	}
	members, err := tx.SubscriptionListMembers(ctx, workspace, id, shownOfEach)
	if err != nil {
		return err
	}
	d.Members = domain.Map(members, func(m query.SubscriptionListMembersRow) Member {
		return Member{Participant{m.ID, m.Kind, m.Name}, m.ReadSeq}
	})
	pins, err := tx.EntryListPinned(ctx, workspace, id, shownOfEach)
	if err != nil {
		return err
	}
	children, err := tx.ChannelListChildren(ctx, workspace, id, shownOfEach)
	d.Pins, d.Children = domain.Map(pins, entryOf), domain.Map(children, channelOf)
	return err
}

// latestSummary returns nil if there is none.
func latestSummary(ctx context.Context, tx *store.Tx, channel query.Channel) (summary *Entry, err error) {
	row, err := tx.EntryGetSummary(ctx, tx.Actor.Workspace.ID, channel.ID)
	if err == nil {
		summary = new(entryOf(row))
	} else if db.IsMissing(err) {
		err = nil
	}
	return summary, err
}
