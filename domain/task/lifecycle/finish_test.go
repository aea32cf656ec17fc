package lifecycle_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestOnlyTheOwnerCompletesOrFails(t *testing.T) {
	t.Parallel()
	w := New(t)
	held, unclaimed, other := w.Task(), w.Task(), w.Agent("other")
	w.Claim(w.Agent("owner-of-it"), held)

	for _, actor := range []domain.Actor{other, w.Person} {
		for _, id := range []string{held, unclaimed} {
			_, err := w.Lifecycle.Complete(t.Context(), actor, id, Reported)
			Refused(t, domain.NotOwner, err)
			_, err = w.Lifecycle.Fail(t.Context(), actor, id, Reported)
			Refused(t, domain.NotOwner, err)
		}
	}
}

func TestAReportNeedsEvidenceUnlessTheWorkspaceTurnsThatOff(t *testing.T) {
	t.Parallel()
	w := New(t)
	id := w.Task()
	w.Claim(w.Agent("a"), id)

	_, err := w.Lifecycle.Fail(t.Context(), w.As("a"), id, lifecycle.FinishRequest{Message: "Criteria: none met"})
	assert.Equal(t, []string{"Risk:"}, Refused(t, domain.EvidenceRequired, err).Details.Missing)

	_, err = w.Workspaces.Set(t.Context(), w.Person, workspace.SetRequest{ContextSnapshots: new(false)})
	require.NoError(t, err)
	_, err = w.Lifecycle.Complete(t.Context(), w.As("a"), id, lifecycle.FinishRequest{Message: " \n"})
	Refused(t, domain.EvidenceRequired, err)
	_, err = w.Lifecycle.Complete(t.Context(), w.As("a"), id, lifecycle.FinishRequest{Message: "done"})
	require.NoError(t, err)
}

func TestARepeatedCompletionHappensOnceAndGetsTheSameAnswer(t *testing.T) {
	t.Parallel()
	for name, request := range map[string]store.Request{
		"under one idempotency key": {Key: "key", Digest: []byte("digest")},
		"as a new command":          {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			id, session := w.Task(), w.Agent("a")
			dependant := w.Task(id)
			w.Claim(session, id)

			answers := make([]lifecycle.FinishResult, 8)
			errs := AtOnce(len(answers), func(i int) (err error) {
				answers[i], err = w.Lifecycle.Complete(store.WithRequest(t.Context(), request), session, id, Reported)
				return err
			})

			require.NoError(t, errors.Join(errs...))
			for _, answer := range answers {
				assert.Equal(t, answers[0], answer)
			}
			assert.Equal(t, dependant, domain.JoinIDs(answers[0].Unblocked, ","))
			assert.Len(t, w.Events(feed.TaskCompleted), 1)

			_, err := w.Lifecycle.Complete(t.Context(), session, id, lifecycle.FinishRequest{Message: Report + ", said otherwise"})
			Refused(t, domain.InvalidTransition, err)
		})
	}
}

func TestThreeBlockersThatFinishTogetherAnnounceTheirDependantOnce(t *testing.T) {
	t.Parallel()
	w := New(t)
	sessions := w.Agents(3)
	const rounds = 15
	for range rounds {
		blockers := []string{w.Task(), w.Task(), w.Task()}
		dependant := w.Task(blockers...)
		for i, blocker := range blockers {
			w.Claim(sessions[i], blocker)
		}

		announced := make([][]domain.TaskID, 3)
		errs := AtOnce(3, func(i int) error {
			result, err := w.Lifecycle.Complete(t.Context(), sessions[i], blockers[i], Reported)
			announced[i] = result.Unblocked
			return err
		})

		require.NoError(t, errors.Join(errs...))
		assert.True(t, w.Show(dependant).Task.Ready)
		assert.Equal(t, 1, len(announced[0])+len(announced[1])+len(announced[2]))
	}
	assert.Len(t, w.Events(feed.TaskReady), rounds)
}

func TestWhenTheLastBlockerIsCancelledOrFailsItsDependantsSaySo(t *testing.T) {
	t.Parallel()
	w := New(t)
	cancelled, failed, session := w.Task(), w.Task(), w.Agent("a")
	dependants := map[string]string{"dependency_cancelled": w.Task(cancelled), "dependency_failed": w.Task(failed)}

	_, err := w.Lifecycle.Cancel(t.Context(), w.Person, cancelled)
	require.NoError(t, err)
	w.Claim(session, failed)
	_, err = w.Lifecycle.Fail(t.Context(), session, failed, Reported)
	require.NoError(t, err)

	for code, id := range dependants {
		why, err := w.Lifecycle.Why(t.Context(), w.Person, id)
		require.NoError(t, err)
		require.Len(t, why.Reasons, 1)
		assert.Equal(t, code, why.Reasons[0].Code)
		assert.Contains(t, why.Reasons[0].Hint, "a person should decide")
	}
	assert.Len(t, w.Events(feed.TaskStranded), 2)
	board, err := w.Listing.Board(t.Context(), w.Person, listing.BoardRequest{})
	require.NoError(t, err)
	require.Len(t, board.Columns[0].Cards, 2)
	for _, card := range board.Columns[0].Cards {
		assert.True(t, card.Stranded)
	}
}

func TestReopeningABlockerBlocksWhatWaitsForIt(t *testing.T) {
	t.Parallel()
	w := New(t)
	blocker := w.Task()
	child := w.Child(w.Task(blocker))
	assert.Equal(t, child, domain.JoinIDs(w.Finish(blocker).Unblocked, ","))

	_, err := w.Lifecycle.Reopen(t.Context(), w.Person, blocker)

	require.NoError(t, err)
	assert.Equal(t, []string{blocker}, IDsOf(w.AllTasks(listing.ListRequest{Ready: true})))
	_, err = w.Lifecycle.Reopen(t.Context(), w.Person, blocker)
	Refused(t, domain.InvalidTransition, err)
}

func TestAFailedChildAsksForADecisionOnItsParent(t *testing.T) {
	t.Parallel()
	w := New(t)
	parent, session := w.Task(), w.Agent("a")
	w.Claim(session, w.Child(parent))

	_, err := w.Lifecycle.Fail(t.Context(), session, task.Current, Reported)

	require.NoError(t, err)
	assert.Equal(t, parent, w.Events(feed.TaskStranded)[0].TaskID.String())
	why, err := w.Lifecycle.Why(t.Context(), w.Person, parent)
	require.NoError(t, err)
	assert.True(t, why.Reasons[0].NeedsDecision())
	assert.Contains(t, why.Reasons[0].Hint, "sinaris task cancel T-2")
	board, err := w.Listing.Board(t.Context(), w.Person, listing.BoardRequest{})
	require.NoError(t, err)
	assert.True(t, board.Columns[0].Cards[0].Stranded)
}
