package verification_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/task/verification"
)

type codes = []proof.DoubtCode

func TestATaskHasEachDoubtOnceAndTheGravestFirst(t *testing.T) {
	w, builder := WithChecks(t, "one", "two")
	assert.Equal(t, proof.Doubts{}, w.Show("T-1").Task.Doubts)

	verified := w.Doubt(builder, "a", proof.ChangesTests, proof.PassesWithoutWork, proof.MasksFailure, proof.ChangesTests)

	assert.Equal(t, codes{proof.MasksFailure, proof.PassesWithoutWork, proof.ChangesTests}, verified.Doubts.Codes())
	sent := proof.Doubt{Code: proof.MasksFailure, Message: "found masks_failure", Hint: "lift masks_failure", Tests: []string{"TestCount"}}
	assert.Equal(t, sent, verified.Doubts[0])
	assert.Empty(t, verified.Proof, "it is still in progress")
	assert.Equal(t, verified.Doubts, w.AllTasks(listing.ListRequest{})[0].Doubts)
	assert.Empty(t, w.Doubt(builder, "b").Doubts, "a judged report replaces them")
}

func TestTheDatabaseWeighsEachDoubtAsItsCodeDoes(t *testing.T) {
	w, builder := WithChecks(t, "one")
	w.Complete(builder, "T-1")
	for _, code := range proof.DoubtCodes() {
		assert.Equal(t, code.Weakens(), w.Doubt(w.Person, "a", code).Proof == task.Weak, code)
		var holds bool
		require.NoError(t, w.Pool.QueryRow(t.Context(), "select doubts_hold(doubts) from task_summaries where workspace_id = $1", w.Person.Workspace.ID).Scan(&holds))
		assert.Equal(t, code.Holds(), holds, code)
	}
}

func TestADoubtIsCheckedAndKeptToOneShortLine(t *testing.T) {
	w, builder := WithChecks(t, "one")
	sound := proof.Doubt{Code: proof.NotCompared, Message: "found"}
	for name, attempt := range map[string]struct {
		code   domain.Code
		doubts proof.Doubts
	}{
		"unknown code": {domain.Invalid, proof.Doubts{{Code: "fine", Message: "found"}}},
		"no message":   {domain.Invalid, proof.Doubts{{Code: proof.NotCompared}}},
		"NUL":          {domain.Invalid, proof.Doubts{{Code: proof.NotCompared, Message: "found", Tests: []string{"\x00"}}}},
		"long hint":    {domain.TooLarge, proof.Doubts{{Code: proof.NotCompared, Message: "found", Hint: strings.Repeat("x", domain.MaxLineLength+1)}}},
		"many tests":   {domain.TooLarge, proof.Doubts{{Code: proof.NotCompared, Message: "found", Tests: make([]string, proof.MaxDoubtTests+1)}}},
		"many doubts":  {domain.TooLarge, slices.Repeat(proof.Doubts{sound}, proof.MaxDoubts+1)},
	} {
		report := proof.Report{Fingerprint: "a", Judged: true, Doubts: attempt.doubts, Runs: []proof.Run{{Command: "one"}}}
		_, err := w.Verification.Verify(t.Context(), builder, "T-1", report)
		assert.Equal(t, attempt.code, domain.CodeOf(err), name)
	}

	sound.Message = "two\nlines" + strings.Repeat(".", 2_000)
	stored := w.Pass(builder, proof.Report{Fingerprint: "a", Judged: true, Doubts: proof.Doubts{sound}}).Doubts[0].Message
	assert.Equal(t, "two lines"+strings.Repeat(".", 991), stored)
}

func TestAProofThatIsOnlyReportedIsWeakEvenBesideAWaiver(t *testing.T) {
	w, builder := WithChecks(t, "one", "two")
	waive := func(command string) task.Task {
		result, err := w.Verification.Waive(t.Context(), w.Person, "T-1", verification.WaiveRequest{Reason: "Needs a GPU", Checks: []string{command}})
		require.NoError(t, err)
		return result.Task
	}
	w.Pass(builder, proof.Report{Fingerprint: "a"})

	done := w.CompleteAt(builder, "a")

	assert.Equal(t, "done, weak", done.State())
	assert.Equal(t, codes{proof.ReportedOnly}, done.Doubts.Codes())
	assert.Equal(t, task.Weak, waive("one").Proof)
	waived := waive("two")
	assert.Equal(t, task.Waived, waived.Proof)
	assert.Empty(t, waived.Doubts)
}

func TestARerunCarriesOverTheDoubtsOfTheLastPass(t *testing.T) {
	w, builder := WithChecks(t, "one")
	fail := func() { w.Verify(w.Person, "bad", proof.Run{Command: "one", ExitStatus: 1}) }
	rerun := func(purpose proof.Purpose) task.Task {
		return w.Pass(w.Person, proof.Report{Purpose: purpose, Fingerprint: "later"})
	}
	fail()
	assert.Equal(t, codes{proof.ReportedOnly}, rerun(proof.Land).Doubts.Codes(), "there is no pass to carry over from")

	w.Complete(builder, "T-1")
	assert.Equal(t, task.Proved, rerun(proof.Land).Proof)

	w.Doubt(w.Person, "a", proof.PassesWithoutWork)
	fail()
	assert.Equal(t, task.Broken, w.Show("T-1").Task.Proof)
	rechecked := rerun(proof.Recheck)
	assert.Equal(t, task.Weak, rechecked.Proof)
	assert.Equal(t, codes{proof.PassesWithoutWork}, rechecked.Doubts.Codes())

	reopened, err := w.Lifecycle.Reopen(t.Context(), w.Person, "T-1")
	require.NoError(t, err)
	assert.Empty(t, reopened.Task.Doubts)
	assert.Equal(t, codes{proof.ReportedOnly}, rerun(proof.Recheck).Doubts.Codes(), "reopening ends its proofs")
}

func TestTheDoubtsOfACheckGoWithIt(t *testing.T) {
	w, builder := WithChecks(t, "one")
	w.Doubt(builder, "a", proof.NoTestRan)

	edited, err := w.Tasks.Update(t.Context(), w.Person, "T-1", task.UpdateRequest{Criteria: &[]task.Criterion{task.CriterionOf("two")}})

	require.NoError(t, err)
	assert.Empty(t, edited.Task.Doubts)
}
