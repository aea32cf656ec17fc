// Package store is how a use case reaches Postgres: one transaction, one "now", and one answer
// however often the request is repeated.
package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
)

// Store is the database and the clock that all services share.
type Store struct {
	pool      *pgxpool.Pool
	clock     func() time.Time
	committed chan struct{}
	writers   writers
}

// Tx runs queries on behalf of one actor, at one moment. It offers every query, but a package may write only its own tables:
// domain/services/owners_test.go lists them, and fails on any other write.
type Tx struct {
	*query.Queries
	Actor domain.Actor
	Now   time.Time

	// last is nil outside [Write].
	last *[]func(context.Context) error
}

// BeforeCommit has [Write] do something once the use case has gone well.
func (tx *Tx) BeforeCommit(do func(context.Context) error) {
	*tx.last = append(*tx.last, do)
}

// AsHub returns the transaction with the Hub as its actor, for what the Hub does on its own account in the same workspace.
func (tx *Tx) AsHub() *Tx {
	hub := domain.Hub()
	hub.Workspace = tx.Actor.Workspace
	return tx.As(hub)
}

// As returns the transaction with another actor.
func (tx *Tx) As(actor domain.Actor) *Tx {
	return &Tx{Queries: tx.Queries, Actor: actor, Now: tx.Now, last: tx.last}
}

// New returns a store that tells the time by clock.
func New(pool *pgxpool.Pool, clock func() time.Time) *Store {
	return &Store{pool: pool, clock: clock, committed: make(chan struct{}, 1), writers: writers{share: pool.Config().MaxConns * 3 / 4}}
}

// Pool returns the connections, for what is not a use case, such as listening.
func (s *Store) Pool() *pgxpool.Pool {
	return s.pool
}

// Committed receives after writes have committed. It has one reader, and signals are merged.
func (s *Store) Committed() <-chan struct{} {
	return s.committed
}

// Direct returns a Tx in which each statement stands alone, for reads that need no common snapshot.
func (s *Store) Direct(actor domain.Actor) *Tx {
	return s.tx(query.New(s.pool), actor)
}

func (s *Store) tx(queries *query.Queries, actor domain.Actor) *Tx {
	// Postgres keeps microseconds, and a time must read back as it was answered.
	return &Tx{Queries: queries, Actor: actor, Now: s.clock().UTC().Truncate(time.Microsecond)}
}

// Read runs work against one snapshot.
func Read[T any](ctx context.Context, s *Store, actor domain.Actor, work func(*Tx) (T, error)) (T, error) {
	var result T
	err := db.Snapshot(ctx, s.pool, func(queries *query.Queries) (err error) {
		result, err = work(s.tx(queries, actor))
		return err
	})
	return result, err
}

// errRehearsed rolls back work that went well.
var errRehearsed = errors.New("it was only a rehearsal")

// Rehearse runs work as [Write] would, and then undoes it. So it refuses exactly what the real write would.
func Rehearse[T any](ctx context.Context, s *Store, actor domain.Actor, work func(*Tx) (T, error)) (T, error) {
	var result T
	_, err := Write(WithRequest(ctx, Request{}), s, actor, func(tx *Tx) (_ struct{}, err error) {
		result, err = work(tx)
		tx.BeforeCommit(func(ctx context.Context) error {
			_, err := tx.Conn().Exec(ctx, "select") // This sends the statements that were waiting for the commit.
			if err != nil {
				return err
			}
			return errRehearsed
		})
		return struct{}{}, err
	})
	if errors.Is(err, errRehearsed) {
		err = nil
	}
	return result, err
}

// Write runs work in one transaction. If ctx carries a [Request] that was already carried out,
// work leaves no trace and the first result is returned. Results must survive a trip through JSON.
func Write[T any](ctx context.Context, s *Store, actor domain.Actor, work func(*Tx) (T, error)) (T, error) {
	var result T
	leave, err := s.writers.enter(ctx, actor.Workspace)
	if err != nil {
		return result, err
	}
	defer leave()

	request, keyed := requestOf(ctx)
	err = db.Write(ctx, s.pool, func(queries *query.Queries) (err error) {
		tx := s.tx(queries, actor)
		tx.last = new([]func(context.Context) error)
		result, err = work(tx)
		for i := 0; i < len(*tx.last) && err == nil; i++ {
			err = (*tx.last)[i](ctx)
		}
		if err != nil || !keyed {
			return err
		}
		return request.keepReceipt(ctx, tx, result)
	})
	if err == nil {
		s.Signal()
		return result, nil
	}

	var first T
	if keyed {
		err = request.replay(ctx, s.Direct(actor), err, &first)
	}
	return first, err
}

// Signal says that events have been committed. Only a write that does not go through [Write] must call it.
func (s *Store) Signal() {
	select {
	case s.committed <- struct{}{}:
	default:
	}
}
