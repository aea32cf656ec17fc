// Package activation decides which sessions are woken, and keeps the record of each wake.
//
// The Hub starts nothing. A runner asks for its machine's [Orders], begins a wake, runs the host, and reports how that
// ended. One set of rules says what stands in a wake's way, so the orders, a refused wake, `why` and the pages agree.
//
// Nothing is counted twice or kept in step: budgets are sums over wakes and usage, and backing off follows from the last
// wake alone. It ends when a person sends the session anything, or the session comes back by itself.
package activation

import (
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/store"
)

// Service carries out the use cases of waking sessions.
type Service struct {
	store *store.Store
	feed  *feed.Service
	plans *plan.Service
}

// NewService returns the service.
func NewService(store *store.Store, feed *feed.Service, plans *plan.Service) *Service {
	return &Service{store: store, feed: feed, plans: plans}
}
