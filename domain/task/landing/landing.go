// Package landing lets one task at a time land on its target branch, and records where its work went.
//
// The client does the merging. It holds the workspace's turn meanwhile, and a turn that is not renewed lapses.
package landing

import "github.com/sinaris/sinaris/domain/store"

// Service hands out the turn to land.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}
