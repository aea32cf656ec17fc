package plan

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// Service carries out the use cases of plans. Its methods take a proposal, milestone or phase by id or by key.
type Service struct {
	store     *store.Store
	lifecycle *lifecycle.Service
}

// NewService returns the service.
func NewService(store *store.Store, lifecycle *lifecycle.Service) *Service {
	return &Service{store: store, lifecycle: lifecycle}
}

// run is [store.Write] or [store.Rehearse].
type run[T any] func(context.Context, *store.Store, domain.Actor, func(*store.Tx) (T, error)) (T, error)

// change runs work in its turn, for an actor who may work.
func change[T any](ctx context.Context, s *Service, actor domain.Actor, how run[T], work func(*store.Tx) (T, error)) (result T, err error) {
	if err := actor.Require(domain.Work); err != nil {
		return result, err
	}
	return how(ctx, s.store, actor, func(tx *store.Tx) (T, error) {
		if err := tx.LockGraph(ctx, actor.Workspace.ID); err != nil {
			return result, err
		}
		return work(tx)
	})
}

// read runs work against one snapshot, for an actor who may read.
func read[T any](ctx context.Context, s *Service, actor domain.Actor, work func(*store.Tx) (T, error)) (result T, err error) {
	if err := actor.Require(domain.Read); err != nil {
		return result, err
	}
	return store.Read(ctx, s.store, actor, work)
}
