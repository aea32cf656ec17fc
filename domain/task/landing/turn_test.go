package landing_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task/landing"
)

func TestAWorkspaceLandsOneTaskAtATime(t *testing.T) {
	w, builder := WithChecks(t)
	w.Finish(w.Task())
	first, second := landing.TurnRequest{Turn: domain.NewID()}, landing.TurnRequest{Turn: domain.NewID()}
	take := func(id string, turn landing.TurnRequest) error {
		_, err := w.Landing.TakeTurn(t.Context(), builder, id, turn)
		return err
	}

	require.NoError(t, take("T-1", first))
	Refused(t, domain.AlreadyClaimed, take("T-2", second))
	require.NoError(t, take("T-1", first))

	w.Advance(landing.TurnLength)
	require.NoError(t, take("T-2", second))
	_, err := w.Landing.EndTurn(t.Context(), builder, "T-1", landing.EndTurnRequest{TurnRequest: first})
	require.NoError(t, err)
	Refused(t, domain.AlreadyClaimed, take("T-1", first))
	Refused(t, domain.InvalidTransition, take(w.Task(), second))
}
