package lifecycle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
)

var answer = lifecycle.AnswerRequest{Answer: "Once"}

func TestAnAnswerGivesTheTaskBackAtOnceToAFreeSessionHoweverLongItSlept(t *testing.T) {
	w, builder := WithChecks(t)
	w.Ask(builder, "Hyphens?")
	assert.Equal(t, task.Waiting, w.Show("T-1").Task.Status)
	_, err := w.Lifecycle.Complete(t.Context(), builder, "T-1", Reported)
	Refused(t, domain.InvalidTransition, err)
	w.Advance(PastTheLease)

	resumed, err := w.Lifecycle.Resume(t.Context(), w.Agent("relay"), "T-1", answer)

	require.NoError(t, err)
	assert.True(t, resumed.Task.IsHeldBy(builder))
	assert.True(t, resumed.Decision.Relayed)
	_, err = w.Lifecycle.Claim(t.Context(), w.Agent("other"), lifecycle.ClaimRequest{})
	Refused(t, domain.NoReadyTask, err)
	_, err = w.Lifecycle.Resume(t.Context(), w.Person, "T-1", answer)
	Refused(t, domain.InvalidTransition, err)

	w.Advance(PastTheLease)
	assert.Equal(t, "T-1", w.Claim(w.As("other"), "").ID.String())
}

func TestAnAnswerReservesTheTaskForABusySessionsNextClaim(t *testing.T) {
	w, builder := WithChecks(t)
	asked := w.Ask(builder, "Hyphens?")
	second := w.Claim(builder, w.Task()).ID.String()
	urgent := w.Create(task.CreateRequest{Title: "urgent", Priority: new(int32(0))})

	reserved := w.Answer(asked, decision.Reply{Answer: "Once"}).Task

	assert.Equal(t, []any{task.Open, "builder", false}, []any{reserved.Status, reserved.ReservedFor, reserved.Ready})
	assert.Equal(t, []string{urgent}, IDsOf(w.AllTasks(listing.ListRequest{Ready: true})))
	_, err := w.Lifecycle.Claim(t.Context(), w.Agent("other"), lifecycle.ClaimRequest{Task: "T-1"})
	Refused(t, domain.AlreadyClaimed, err)
	w.Complete(builder, second)
	assert.Equal(t, "T-1", w.Claim(builder, "").ID.String())
}

func TestAnAnswerThatRacesWithTheAskersClaimLeavesItOneTask(t *testing.T) {
	t.Parallel()
	hub := New(t)
	for range 20 {
		w := hub.OtherWorkspace()
		builder := w.Agent("builder")
		w.Claim(builder, w.Task())
		w.Ask(builder, "Hyphens?")
		w.Task()

		errs := AtOnce(3, func(i int) (err error) {
			if i == 0 {
				_, err = w.Lifecycle.Claim(t.Context(), builder, lifecycle.ClaimRequest{})
			} else {
				_, err = w.Lifecycle.Resume(t.Context(), w.Person, "T-1", answer)
			}
			return err
		})

		require.Equal(t, map[domain.Code]int{"": 2, domain.InvalidTransition: 1}, Tally(errs), errs)
		require.Len(t, w.AllTasks(listing.ListRequest{Status: task.InProgress}), 1)
	}
}

func TestAQuestionIsWithdrawnWithItsTaskAndAnswersAreSearchable(t *testing.T) {
	w, builder := WithChecks(t)
	w.Answer(w.Ask(builder, "Hyphens?"), decision.Reply{Answer: "As in 100% of word processors"})
	withdrawn := w.Ask(builder, "Numbers?")

	_, err := w.Lifecycle.Release(t.Context(), builder, "T-1", lifecycle.ReleaseRequest{})
	require.NoError(t, err)

	_, err = w.Lifecycle.Answer(t.Context(), w.Person, withdrawn.String(), decision.Reply{Answer: "Late"})
	Refused(t, domain.InvalidTransition, err)
	for request, want := range map[decision.ListRequest]int{{Search: "0% OF"}: 1, {Search: "%_"}: 0, {Status: decision.Open}: 0, {}: 2} {
		found, err := w.Decisions.List(t.Context(), w.Person, request)
		require.NoError(t, err)
		assert.Len(t, found.Items, want, request)
	}
}

func TestAfterThreeFailedAttemptsAPersonIsAsked(t *testing.T) {
	w, builder := WithChecks(t)
	failAndReopen := func() (domain.DecisionID, error) {
		w.Claim(builder, "T-1")
		failed, err := w.Lifecycle.Fail(t.Context(), builder, "T-1", Reported)
		require.NoError(t, err)
		_, err = w.Lifecycle.Reopen(t.Context(), builder, "T-1")
		return failed.Decision, err
	}
	for range 2 {
		for range 2 {
			asked, err := failAndReopen()
			require.NoError(t, err)
			require.Zero(t, asked)
		}
		asked, err := failAndReopen()
		assert.Equal(t, asked, Refused(t, domain.ApprovalRequired, err).Details.Decision)
		_, err = w.Lifecycle.Resume(t.Context(), builder, "T-1", answer)
		Refused(t, domain.Forbidden, err)

		assert.True(t, w.Answer(asked, decision.Reply{Allow: new(true)}).Task.Ready)
	}
}
