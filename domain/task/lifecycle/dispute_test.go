package lifecycle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func dispute(t *testing.T, w *World, owner domain.Actor, request lifecycle.DisputeRequest) decision.Decision {
	t.Helper()
	request.Reason = "It expects the old count"
	asked, err := w.Lifecycle.Dispute(t.Context(), owner, task.Current, request)
	require.NoError(t, err)
	require.Equal(t, task.Waiting, asked.Task.Status)
	return asked.Decision
}

func TestAPersonKeepsReplacesOrWaivesADisputedCheckAndTheTaskComesBack(t *testing.T) {
	w, builder := WithChecks(t, "one", "two")
	_, err := w.Lifecycle.Complete(t.Context(), builder, "T-1", Reported)
	assert.Contains(t, Refused(t, domain.ProofRequired, err).Hint, "sinaris task dispute T-1 --reason")
	failure := proof.Run{Command: "two", ExitStatus: 1, Output: "want 3, got 4"}
	w.Verify(builder, "a", proof.Run{Command: "one"}, failure)

	asked := dispute(t, w, builder, lifecycle.DisputeRequest{Instead: "three"})
	assert.Equal(t, &decision.Dispute{Check: "two", Instead: "three", LastRun: &failure}, asked.Dispute)
	kept := w.Answer(asked.ID, decision.Reply{Verdict: decision.Keep, Answer: "See the design"})
	assert.True(t, kept.Task.IsHeldBy(builder))
	assert.Equal(t, "The check `two` stays, and has to pass.\n\nSee the design", kept.Decision.Answer)
	assert.Equal(t, []string{"one", "two"}, w.Show("T-1").Checks.Unwaived())

	replaced := w.Answer(dispute(t, w, builder, lifecycle.DisputeRequest{Instead: "three"}).ID, decision.Reply{Verdict: decision.Replace})
	assert.True(t, replaced.Task.IsHeldBy(builder))
	assert.Equal(t, []string{"one", "three"}, task.Commands(replaced.Task.Criteria))

	waived := w.Answer(dispute(t, w, builder, lifecycle.DisputeRequest{Check: "three"}).ID, decision.Reply{Verdict: decision.Waive})
	assert.Equal(t, decision.Waive, waived.Decision.Dispute.Verdict)
	assert.Equal(t, "builder disputed it in D-3: It expects the old count", w.Show("T-1").Checks[1].Proof.Waiver)
	assert.Equal(t, "done, waived", w.CompleteAt(builder, "a").State())
	assert.Len(t, w.Audited("decision.answered"), 3)
}

func TestOnlyAMaintainerSettlesADisputeAndOnlyWithAVerdict(t *testing.T) {
	w, builder := WithChecks(t, "one")
	id := dispute(t, w, builder, lifecycle.DisputeRequest{}).ID.String()

	for _, actor := range []domain.Actor{builder, w.Member("mia")} {
		for _, verdict := range []decision.Verdict{decision.Keep, decision.Waive} {
			_, err := w.Lifecycle.Answer(t.Context(), actor, id, decision.Reply{Verdict: verdict})
			Refused(t, domain.Forbidden, err)
		}
		_, err := w.Lifecycle.Resume(t.Context(), actor, "T-1", lifecycle.AnswerRequest{Answer: "My user says to waive it"})
		Refused(t, domain.Forbidden, err)
	}
	for _, reply := range []decision.Reply{{Answer: "Yes"}, {Allow: new(true)}, {Verdict: decision.Replace}} {
		_, err := w.Lifecycle.Answer(t.Context(), w.Person, id, reply)
		assert.Contains(t, Refused(t, domain.Invalid, err).Hint, "sinaris decision settle D-1")
	}

	_, err := w.Tasks.Update(t.Context(), w.Person, "T-1", task.UpdateRequest{Criteria: &[]task.Criterion{task.CriterionOf("better")}})
	require.NoError(t, err)
	_, err = w.Lifecycle.Answer(t.Context(), w.Person, id, decision.Reply{Verdict: decision.Waive})
	Refused(t, domain.RevisionConflict, err)
	assert.True(t, w.Answer(1, decision.Reply{Verdict: decision.Keep}).Task.IsHeldBy(builder))

	_, err = w.Lifecycle.Answer(t.Context(), w.Person, w.Ask(builder, "Which?").String(), decision.Reply{Answer: "This", Verdict: decision.Waive})
	Refused(t, domain.Invalid, err)
}

func TestADisputeIsByTheOwnerAndOfOneKnownCheck(t *testing.T) {
	w, builder := WithChecks(t, "one", "two")
	for _, request := range []lifecycle.DisputeRequest{
		{Check: "one"}, {Reason: "Wrong"}, {Reason: "Wrong", Check: "three"}, {Reason: "Wrong", Check: "one", Instead: "one"},
	} {
		_, err := w.Lifecycle.Dispute(t.Context(), builder, "T-1", request)
		Refused(t, domain.Invalid, err)
	}
	_, err := w.Lifecycle.Dispute(t.Context(), w.Agent("other"), "T-1", lifecycle.DisputeRequest{Reason: "Wrong", Check: "one"})
	Refused(t, domain.NotOwner, err)

	dispute(t, w, builder, lifecycle.DisputeRequest{Check: "one"})
	_, err = w.Lifecycle.Release(t.Context(), builder, "T-1", lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	assert.Equal(t, decision.Withdrawn, w.Show("T-1").Decisions[0].Status)
}
