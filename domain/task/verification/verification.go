// Package verification holds the use cases around a task's checks: reporting runs, waiving, trusting commands,
// and opening a repair for a done task whose checks have broken. Package proof stores the runs, and judges what they show.
package verification

import "github.com/sinaris/sinaris/domain/store"

// Service records what became of tasks' checks.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}
