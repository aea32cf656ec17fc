// Package evaluator answers "can we ship?": it keeps journeys and their runs, and holds the delivery gate.
//
// The Hub runs nothing and has no checkout. A client says what content it has, by a fingerprint, and a run or a waiver
// counts only for that fingerprint and for the journey's revision at the time. So an edit closes the gate, undoing
// the edit opens it again, and a commit changes nothing. The gate is never stored: it is worked out from the runs.
package evaluator

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Service carries out the use cases of the Evaluator. Its methods take a journey or a milestone by id or by key.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

func read[T any](ctx context.Context, s *Service, actor domain.Actor, work func(*store.Tx) (T, error)) (result T, err error) {
	if err := actor.Require(domain.Read); err != nil {
		return result, err
	}
	return store.Read(ctx, s.store, actor, work)
}
