package lifecycle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/domain/workspace"
)

// keepsAgentsOut asserts that T-1 is neither offered to an agent, nor can be taken or judged by it.
func keepsAgentsOut(t *testing.T, w *World, agent domain.Actor) {
	t.Helper()
	_, err := w.Lifecycle.Next(t.Context(), agent)
	Refused(t, domain.NoReadyTask, err)
	_, err = w.Lifecycle.Claim(t.Context(), agent, lifecycle.ClaimRequest{})
	Refused(t, domain.NoReadyTask, err)
	_, err = w.Lifecycle.Claim(t.Context(), agent, lifecycle.ClaimRequest{Task: "T-1"})
	require.Error(t, err)
	_, err = w.Lifecycle.Approve(t.Context(), agent, "T-1", lifecycle.ReviewRequest{})
	assert.Contains(t, Refused(t, domain.Forbidden, err).Message, "found skips_tests")
	_, err = w.Lifecycle.RequestChanges(t.Context(), agent, "T-1", lifecycle.ReviewRequest{Message: "Again"})
	Refused(t, domain.Forbidden, err)
}

func TestAHoldingDoubtSendsAnAgentsWorkToAPersonUnderEveryPolicy(t *testing.T) {
	for _, policy := range []domain.ReviewPolicy{domain.NoReview, domain.AgentReview, domain.PersonReview} {
		t.Run(string(policy), func(t *testing.T) {
			w, _ := WithChecks(t, "one")
			w.Task("T-1")
			w.Configure(workspace.SetRequest{Review: &policy})
			builder := w.As("builder")
			w.Doubt(builder, "a", proof.SkipsTests)

			held := w.CompleteAt(builder, "a")

			assert.Equal(t, "in review, weak", held.State())
			assert.Equal(t, held, w.CompleteAt(builder, "a"), "a repeated completion gets the same answer")
			keepsAgentsOut(t, w, builder)
			keepsAgentsOut(t, w, w.Agent("other"))
			approved, err := w.Lifecycle.Approve(t.Context(), w.Member("mia"), "T-1", lifecycle.ReviewRequest{})
			require.NoError(t, err)
			assert.Equal(t, "done, weak", approved.Task.State())
			assert.Equal(t, []domain.TaskID{2}, approved.Unblocked)
		})
	}
}

func TestWhyAndStatusSayThatATaskIsHeld(t *testing.T) {
	w, builder := WithChecks(t, "one")
	w.Doubt(builder, "a", proof.SkipsTests, proof.ChangesTests)
	w.CompleteAt(builder, "a")

	why, err := w.Lifecycle.Why(t.Context(), builder, "T-1")
	require.NoError(t, err)
	messages := domain.Map(why.Reasons, func(reason diagnosis.Reason) string { return reason.Message })
	assert.Equal(t, []string{"T-1 is held for a person's review", "found skips_tests"}, messages)
	status, err := w.Plans.Status(t.Context(), builder)
	require.NoError(t, err)
	assert.Equal(t, []string{"T-1"}, IDsOf(status.Doubted))
	assert.Contains(t, status.Next.Reason, "only a person")
}

func TestAPersonWhoCompletesItFinishesItAsWeak(t *testing.T) {
	w, builder := WithChecks(t, "one")
	_, err := w.Lifecycle.Release(t.Context(), builder, "T-1", lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	w.Claim(w.Person, "T-1")
	w.Doubt(w.As(""), "a", proof.ChangedNothing)

	assert.Equal(t, "done, weak", w.CompleteAt(w.As(""), "a").State())
}

func TestOnlyAJudgedPassLiftsAHold(t *testing.T) {
	w, builder := WithChecks(t, "one", "two")
	isHeldAfter := func(report proof.Report) bool { return w.Pass(builder, report).Doubts.AreHolding() }
	w.Doubt(builder, "a", proof.SkipsTests)

	assert.True(t, isHeldAfter(proof.Report{Fingerprint: "a"}), "the same fingerprint")
	assert.True(t, isHeldAfter(proof.Report{Fingerprint: "made up", Purpose: proof.Recheck}), "another fingerprint")
	w.Verify(builder, "b", proof.Run{Command: "one"}, proof.Run{Command: "two", ExitStatus: 1})
	w.Verify(builder, "b", proof.Run{Command: "one", ExitStatus: 1}, proof.Run{Command: "two", ExitStatus: 1})
	assert.True(t, isHeldAfter(proof.Report{Fingerprint: "b"}), "after failures")

	assert.False(t, isHeldAfter(proof.Report{Fingerprint: "mended", Judged: true}))
	assert.False(t, isHeldAfter(proof.Report{Fingerprint: "mended"}))

	_, err := w.Lifecycle.Release(t.Context(), builder, "T-1", lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	builder = w.Agent("next")
	w.Claim(builder, "T-1")
	assert.True(t, isHeldAfter(proof.Report{Fingerprint: "a"}), "back on the content that was held")
	assert.Equal(t, task.InReview, w.CompleteAt(builder, "a").Status)
}

func TestNothingThatAnAgentSendsLiftsAHoldInReview(t *testing.T) {
	w, _ := WithChecks(t, "one")
	w.Configure(workspace.SetRequest{Review: new(domain.AgentReview)})
	builder, other := w.As("builder"), w.Agent("other")
	w.Doubt(builder, "a", proof.SkipsTests, proof.ChangesTests)
	w.CompleteAt(builder, "a")

	assert.True(t, w.Pass(builder, proof.Report{Fingerprint: "b"}).Doubts.Has(proof.ChangesTests), "the reviewer still sees what was found")
	w.Verify(builder, "b", proof.Run{Command: "one", ExitStatus: 1})
	keepsAgentsOut(t, w, other)
	w.Doubt(builder, "c")
	_, err := w.Verification.Waive(t.Context(), builder, "T-1", verification.WaiveRequest{Reason: "I would like to"})
	Refused(t, domain.Forbidden, err)
	_, err = w.Lifecycle.Bulk(t.Context(), builder, lifecycle.BulkRequest{Tasks: []string{"T-1"}, Action: task.Approve})
	Refused(t, domain.Invalid, err)
	keepsAgentsOut(t, w, other)

	_, err = w.Lifecycle.RequestChanges(t.Context(), w.Person, "T-1", lifecycle.ReviewRequest{Message: "Run the test"})
	require.NoError(t, err)
	assert.False(t, w.Complete(builder, "T-1").Task.AwaitsPerson(), "the next attempt is judged afresh")
}

func TestAHoldThatAReviewerFindsTakesTheReviewFromIt(t *testing.T) {
	w, _ := inReview(t, domain.AgentReview)
	reviewer := w.Agent("reviewer")
	w.Claim(reviewer, "")

	assert.Empty(t, w.Doubt(reviewer, "a", proof.SkipsTests).ReservedFor)

	keepsAgentsOut(t, w, reviewer)
}
