package channel

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Addressed is an entry, and whom it is meant for: those that it mentions, and the owner of an address channel.
type Addressed struct {
	Entry  Entry
	Handle string
	// Task is the one whose channel it is in, if any.
	Task domain.TaskID
	To   []uuid.UUID
}

// Observer is told of each entry that is written or reworded, inside its writer's transaction.
type Observer func(context.Context, *store.Tx, Addressed) error

func (w *writer) addressed(entry Entry, mentions []uuid.UUID) Addressed {
	addressed := Addressed{Entry: entry, Handle: w.channel.Handle, To: withOwner(w.channel, mentions)}
	if own, isOwn := parseOwnID(w.channel.Subject); isOwn && own.prefix == "T" {
		addressed.Task = domain.TaskID(own.number)
	}
	return addressed
}

func withOwner(channel query.Channel, mentions []uuid.UUID) []uuid.UUID {
	if channel.OwnerID == nil {
		return mentions
	}
	return append(slices.Clone(mentions), *channel.OwnerID)
}

// Addressees returns whom an entry with this body would be meant for.
func Addressees(ctx context.Context, tx *store.Tx, name, body string) ([]uuid.UUID, error) {
	channel, err := findOrPlan(ctx, tx, name)
	if err != nil {
		return nil, err
	}
	mentions, err := mentioned(ctx, tx, body)
	return withOwner(channel, mentions), err
}

// AddressOf returns the name of a session's address channel, whatever its alias is or was.
func AddressOf(session uuid.UUID) string {
	return "@" + participantOf(domain.Actor{Kind: domain.Agent, Session: &domain.Session{ID: session}}).ID.String()
}
