package channel

import (
	"context"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain/store"
)

const mostKnownNames = 10_000

// knownNames spares an append the query that finds its channel. It cannot go stale, since a channel is never
// deleted and a name never passes to another. The handle may be an old one, which still leads there.
type knownNames struct {
	mutex    sync.Mutex
	channels map[knownName]query.Channel
}

type knownName struct {
	workspace uuid.UUID
	name      string
}

// find is [findOrPlan], but of a channel that exists it gives only what an append needs.
func (k *knownNames) find(ctx context.Context, tx *store.Tx, name string) (query.Channel, error) {
	key := knownName{tx.Actor.Workspace.ID, name}
	k.mutex.Lock()
	channel, isKnown := k.channels[key]
	k.mutex.Unlock()
	if isKnown {
		return channel, nil
	}
	channel, err := findOrPlan(ctx, tx, name)
	// An address may come to mean someone else.
	if err != nil || channel.LastSeq == 0 || strings.HasPrefix(name, "@") {
		return channel, err
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.channels == nil || len(k.channels) == mostKnownNames {
		k.channels = map[knownName]query.Channel{}
	}
	k.channels[key] = query.Channel{ID: channel.ID, Subject: channel.Subject, Handle: channel.Handle, LastSeq: channel.LastSeq}
	return channel, nil
}
