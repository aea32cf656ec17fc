package live

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
)

func TestSocketsAreLimitedForEachUserAndForTheHub(t *testing.T) {
	t.Parallel()
	s, greedy := &seats{byUser: map[uuid.UUID]int{}}, uuid.New()
	var leave func()
	for i := range domain.MaxSockets {
		user, err := greedy, error(nil)
		if i >= domain.MaxUserSockets {
			user = uuid.New()
		}
		leave, err = s.take(user)
		require.NoError(t, err)
	}

	_, err := s.take(uuid.New())
	require.ErrorContains(t, err, "for this Hub is 10000")
	leave()
	_, err = s.take(greedy)
	require.ErrorContains(t, err, "for one user is 2000")
	_, err = s.take(uuid.New())
	require.NoError(t, err)
}
