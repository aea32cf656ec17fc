package feed

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
)

const (
	// notifyChannel is named in the queries OutboxSequence and FeedNudge too.
	notifyChannel = "sinaris_feed"
	sequenceBatch = 1000
	// batchInterval lets the writes of a busy Hub share batches. That of a quiet one is numbered at once.
	batchInterval = 25 * time.Millisecond
	// sweepInterval bounds the wait after a lost notification, or for events that a killed Hub left in the outbox.
	sweepInterval = 2 * time.Second
)

// Run numbers new events and hands them to followers, until ctx ends.
func (s *Service) Run(ctx context.Context, actor domain.Actor) error {
	if err := actor.Require(domain.Operate); err != nil {
		return err
	}
	listener := db.Listener{
		Channel: notifyChannel,
		Connected: func() {
			s.changes.announceAll()
			s.refreshAll(ctx)
		},
		Notified: func(payload string) {
			if workspace, err := uuid.Parse(payload); err == nil {
				s.changes.announce(workspace)
				s.refresh(ctx, workspace)
			}
		},
	}
	var running sync.WaitGroup
	running.Go(func() { listener.Run(ctx, s.store.Pool(), s.log) })
	running.Go(func() { s.sequence(ctx) })
	running.Wait()
	return nil
}

func (s *Service) sequence(ctx context.Context) {
	sweep := time.NewTicker(sweepInterval)
	defer sweep.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.store.Committed():
		case <-sweep.C:
			s.refreshAll(ctx)
		}
		if err := s.drain(ctx); err != nil && ctx.Err() == nil {
			s.log.ErrorContext(ctx, "could not number new events", "cause", err)
		}
		time.Sleep(batchInterval)
	}
}

// drain returns once every event that was committed before the call is in the log.
func (s *Service) drain(ctx context.Context) error {
	target, err := s.store.Direct(domain.Hub()).OutboxLastID(ctx)
	for more := target > 0; more && err == nil; {
		err = db.Write(ctx, s.store.Pool(), func(queries *query.Queries) error {
			if err := queries.LockSequencer(ctx); err != nil {
				return err
			}
			batch, err := queries.OutboxSequence(ctx, sequenceBatch)
			more = batch.Moved == sequenceBatch && batch.LastID < target
			return err
		})
	}
	return err
}
