package lifecycle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func TestOfTasksWithOverlappingPathsThatAreClaimedAtOnceOneIsTaken(t *testing.T) {
	t.Parallel()
	hub := New(t)
	for range 10 {
		w := hub.OtherWorkspace()
		for _, glob := range []string{"src/**", "src/a.go", "**/*.go", "docs/a.md"} {
			w.Create(task.CreateRequest{Title: "t", Paths: []string{glob}})
		}
		sessions := w.Agents(4)

		errs := AtOnce(len(sessions), func(i int) error {
			_, err := w.Lifecycle.Claim(t.Context(), sessions[i], lifecycle.ClaimRequest{})
			return err
		})

		require.Equal(t, map[domain.Code]int{"": 2, domain.NoReadyTask: 2}, Tally(errs))
		require.Equal(t, task.InProgress, w.Show("T-4").Task.Status)
	}
}

func TestAnOverlapIsExplainedAndOnlyWarnsAClaimByID(t *testing.T) {
	w, _ := WithChecks(t)
	for range 250 {
		w.Create(task.CreateRequest{Title: "t", Paths: []string{"src/a.go"}})
	}
	free, other := w.Task(), w.Agent("other")

	offered, err := w.Lifecycle.Next(t.Context(), other)
	require.NoError(t, err)
	assert.Equal(t, free, offered.Task.ID.String())
	why, err := w.Lifecycle.Why(t.Context(), other, "T-2")
	require.NoError(t, err)
	assert.Equal(t, []any{"path_overlap", domain.TaskID(1)}, []any{why.Reasons[0].Code, why.Reasons[0].Blocker})

	claimed, err := w.Lifecycle.Claim(t.Context(), other, lifecycle.ClaimRequest{Task: "T-2"})
	require.NoError(t, err)
	assert.Equal(t, []string{why.Reasons[0].Message}, claimed.Warnings)

	w.Advance(PastTheLease)
	assert.Equal(t, "T-1", w.Claim(w.Agent("late"), "").ID.String(), "lapsed work holds no paths")
}
