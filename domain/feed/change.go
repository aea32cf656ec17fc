package feed

import (
	"context"
	"sync"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
)

// NextChange returns a channel that closes once the workspace may have changed: it has new events, or the query FeedNudge has run.
// It is for a caller that reads state and not events, and costs no query. Ask before reading, and do not wait on it for ever.
func (s *Service) NextChange(_ context.Context, actor domain.Actor) (<-chan struct{}, error) {
	if err := actor.Require(domain.Read); err != nil {
		return nil, err
	}
	next, _ := s.changes.LoadOrStore(actor.Workspace.ID, make(chan struct{}))
	return next.(chan struct{}), nil
}

// changes holds the channel that each workspace's next change closes.
type changes struct {
	sync.Map
}

func (c *changes) announce(workspace uuid.UUID) {
	if next, isAwaited := c.LoadAndDelete(workspace); isAwaited {
		close(next.(chan struct{}))
	}
}

func (c *changes) announceAll() {
	for workspace := range c.Range {
		c.announce(workspace.(uuid.UUID))
	}
}
