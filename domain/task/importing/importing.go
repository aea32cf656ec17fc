// Package importing stores another tool's backlog as tasks, all of it or none.
//
// It first works out a plan without writing, so a dry run gives the same answer. It remembers the record that each task came from,
// so importing again updates only the tasks that changed in the source and that no one has edited or moved here.
package importing

import "github.com/sinaris/sinaris/domain/store"

// Service imports backlogs.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}
