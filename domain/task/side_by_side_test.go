package task_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

func TestOfTasksWithOverlappingPathsThatAreClaimedAtOnceOneIsTaken(t *testing.T) {
	t.Parallel()
	hub := New(t)
	for range 10 {
		w := hub.OtherWorkspace()
		for _, glob := range []string{"src/**", "src/a.go", "**/*.go", "docs/a.md"} {
			w.Create(task.CreateRequest{Title: "t", Paths: []string{glob}})
		}
		sessions := agents(w, 4)

		errs := AtOnce(len(sessions), func(i int) error {
			_, err := w.Tasks.Claim(t.Context(), sessions[i], task.ClaimRequest{})
			return err
		})

		require.Equal(t, map[domain.Code]int{"": 2, domain.NoReadyTask: 2}, Tally(errs))
		require.Equal(t, task.InProgress, w.Show("T-4").Task.Status)
	}
}

func TestAnOverlapIsExplainedAndOnlyWarnsAClaimByID(t *testing.T) {
	w, _ := withChecks(t)
	for range 250 {
		w.Create(task.CreateRequest{Title: "t", Paths: []string{"src/a.go"}})
	}
	free, other := w.Task(), w.Agent("other")

	offered, err := w.Tasks.Next(t.Context(), other)
	require.NoError(t, err)
	assert.Equal(t, free, offered.Task.ID.String())
	why, err := w.Tasks.Why(t.Context(), other, "T-2")
	require.NoError(t, err)
	assert.Equal(t, []any{"path_overlap", domain.TaskID(1)}, []any{why.Reasons[0].Code, why.Reasons[0].Blocker})

	claimed, err := w.Tasks.Claim(t.Context(), other, task.ClaimRequest{Task: "T-2"})
	require.NoError(t, err)
	assert.Equal(t, []string{why.Reasons[0].Message}, claimed.Warnings)

	w.Advance(pastTheLease)
	assert.Equal(t, "T-1", w.Claim(w.Agent("late"), "").ID.String(), "lapsed work holds no paths")
}

func TestAWorkspaceLandsOneTaskAtATime(t *testing.T) {
	w, builder := withChecks(t)
	w.Finish(w.Task())
	first, second := task.TurnRequest{Turn: domain.NewID()}, task.TurnRequest{Turn: domain.NewID()}
	take := func(id string, turn task.TurnRequest) error {
		_, err := w.Tasks.TakeTurn(t.Context(), builder, id, turn)
		return err
	}

	require.NoError(t, take("T-1", first))
	Refused(t, domain.AlreadyClaimed, take("T-2", second))
	require.NoError(t, take("T-1", first))

	w.Advance(task.TurnLength)
	require.NoError(t, take("T-2", second))
	_, err := w.Tasks.EndTurn(t.Context(), builder, "T-1", task.EndTurnRequest{TurnRequest: first})
	require.NoError(t, err)
	Refused(t, domain.AlreadyClaimed, take("T-1", first))
	Refused(t, domain.InvalidTransition, take(w.Task(), second))
}
