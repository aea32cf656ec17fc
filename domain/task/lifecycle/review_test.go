package lifecycle_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

// inReview returns a world in which builder has put T-1 in review, and T-2 waits for that.
func inReview(t *testing.T, policy domain.ReviewPolicy) (w *World, builder domain.Actor) {
	t.Helper()
	w, _ = WithChecks(t, "one")
	w.Task("T-1")
	w.Configure(workspace.SetRequest{Review: &policy})
	builder = w.As("builder")
	require.Equal(t, "in review, proved", w.Complete(builder, "T-1").Task.State())
	return w, builder
}

func TestUnderReviewByAPersonNoAgentApproves(t *testing.T) {
	w, builder := inReview(t, domain.PersonReview)
	for _, actor := range []domain.Actor{builder, w.Agent("other")} {
		_, err := w.Lifecycle.Approve(t.Context(), actor, "T-1", lifecycle.ReviewRequest{})
		Refused(t, domain.Forbidden, err)
		_, err = w.Lifecycle.Claim(t.Context(), actor, lifecycle.ClaimRequest{})
		Refused(t, domain.NoReadyTask, err)
	}

	returned, err := w.Lifecycle.RequestChanges(t.Context(), w.Person, "T-1", lifecycle.ReviewRequest{Message: "Handle an empty file"})
	require.NoError(t, err)
	assert.True(t, returned.Task.IsHeldBy(builder))
	assert.Equal(t, "Handle an empty file", w.Show("T-1").Attempts[0].Review.Message)

	w.Complete(builder, "T-1")
	_, err = w.Lifecycle.Approve(t.Context(), w.Person, "T-1", lifecycle.ReviewRequest{Attempt: new(int32(1))})
	Refused(t, domain.ClaimLost, err)
	approved, err := w.Lifecycle.Approve(t.Context(), w.Person, "T-1", lifecycle.ReviewRequest{})
	require.NoError(t, err)
	assert.Equal(t, []domain.TaskID{2}, approved.Unblocked)
}

func TestAReviewIsOfferedFirstAndToOneOtherConversation(t *testing.T) {
	w, builder := inReview(t, domain.AgentReview)
	work := w.Create(task.CreateRequest{Title: "urgent", Priority: new(int32(0))})
	_, err := w.Lifecycle.Approve(t.Context(), builder, "T-1", lifecycle.ReviewRequest{})
	Refused(t, domain.Forbidden, err)
	offered, err := w.Lifecycle.Next(t.Context(), builder)
	require.NoError(t, err)
	assert.Equal(t, work, offered.Task.ID.String())

	reviewers, claims := w.Agents(2), make([]lifecycle.ClaimResult, 2)
	require.NoError(t, errors.Join(AtOnce(2, func(i int) (err error) {
		claims[i], err = w.Lifecycle.Claim(t.Context(), reviewers[i], lifecycle.ClaimRequest{})
		return err
	})...))
	require.NotEqual(t, claims[0].Review, claims[1].Review)
	if claims[1].Review {
		reviewers[0], reviewers[1] = reviewers[1], reviewers[0]
	}

	_, err = w.Lifecycle.Approve(t.Context(), reviewers[1], "T-1", lifecycle.ReviewRequest{})
	Refused(t, domain.AlreadyClaimed, err)
	approved, err := w.Lifecycle.Approve(t.Context(), reviewers[0], task.Current, lifecycle.ReviewRequest{})
	require.NoError(t, err)
	assert.Equal(t, task.Done, approved.Task.Status)
}

func TestASecondAliasOfTheSameConversationMayNotReview(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Configure(workspace.SetRequest{Review: new(domain.AgentReview)})
	author := w.As("claude:one")
	w.Claim(author, w.Task())
	w.Complete(author, "T-1")
	_, err := w.Sessions.Register(t.Context(), w.Person, agent.RegisterRequest{Alias: "disguise", From: "claude:one"})
	require.NoError(t, err)

	_, err = w.Lifecycle.Approve(t.Context(), w.As("disguise"), "T-1", lifecycle.ReviewRequest{})
	Refused(t, domain.Forbidden, err)
	_, err = w.Lifecycle.Approve(t.Context(), w.As("claude:two"), "T-1", lifecycle.ReviewRequest{From: "claude:one"})
	Refused(t, domain.Forbidden, err)
	_, err = w.Lifecycle.Approve(t.Context(), w.As("claude:two"), "T-1", lifecycle.ReviewRequest{})
	require.NoError(t, err)
}

func TestACheckThatFailsInReviewStopsApproval(t *testing.T) {
	w, _ := inReview(t, domain.PersonReview)
	w.Verify(w.Person, "mine", proof.Run{Command: "one", ExitStatus: 1})

	_, err := w.Lifecycle.Approve(t.Context(), w.Person, "T-1", lifecycle.ReviewRequest{})

	Refused(t, domain.ProofRequired, err)
	assert.Nil(t, w.Show("T-1").Attempts[0].Review)
}

func TestAtTheReviewLimitNewClaimsAreRefusedAndToldWhy(t *testing.T) {
	w, _ := inReview(t, domain.PersonReview)
	w.Configure(workspace.SetRequest{ReviewLimit: new(int32(1))})
	builder, other := w.As("builder"), w.Task()

	for code, request := range map[domain.Code]lifecycle.ClaimRequest{domain.NoReadyTask: {}, domain.NotReady: {Task: other}} {
		_, err := w.Lifecycle.Claim(t.Context(), builder, request)
		assert.Contains(t, Refused(t, code, err).Message, "review_limit")
	}
	why, err := w.Lifecycle.Why(t.Context(), builder, other)
	require.NoError(t, err)
	assert.Equal(t, "review_limit", why.Reasons[0].Code)

	_, err = w.Lifecycle.Approve(t.Context(), w.Person, "T-1", lifecycle.ReviewRequest{})
	require.NoError(t, err)
	w.Claim(builder, other)
}
