// Package listing reads many tasks at once: filtered lists, the Board, counts by lane, and the tasks behind a report or an export.
// It writes nothing.
package listing

import "github.com/sinaris/sinaris/domain/store"

// Service lists and counts tasks.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}
