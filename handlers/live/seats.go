package live

import (
	"sync"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
)

// seats counts the open sockets, so that no user can take all of a Hub's memory and descriptors.
type seats struct {
	mutex  sync.Mutex
	all    int
	byUser map[uuid.UUID]int
}

func (s *seats) take(user uuid.UUID) (leave func(), err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	limit, whose := domain.MaxSockets, "this Hub"
	if s.byUser[user] >= domain.MaxUserSockets {
		limit, whose = domain.MaxUserSockets, "one user"
	} else if s.all < limit {
		s.all, s.byUser[user] = s.all+1, s.byUser[user]+1
		return func() { s.leave(user) }, nil
	}
	return nil, domain.Errorf(domain.RateLimited, "the limit of open sockets for %s is %d", whose, limit).
		Next("close some, or try again later").With(domain.Details{Limit: limit})
}

func (s *seats) leave(user uuid.UUID) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.all, s.byUser[user] = s.all-1, s.byUser[user]-1; s.byUser[user] == 0 {
		delete(s.byUser, user)
	}
}
