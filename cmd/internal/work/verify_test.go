package work_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/verification"
)

func failed[T any](t *testing.T, err error) work.Failed[T] {
	t.Helper()
	var failure work.Failed[T]
	require.ErrorAs(t, err, &failure)
	return failure
}

func TestAFailedCheckComesWithEveryProof(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("echo no such file; exit 3", "true")
	claim(t, builder, id)

	_, err := work.Complete(t.Context(), builder, task.Current, completion(true))

	failure := failed[verification.ProofResult](t, err)
	assert.Equal(t, domain.ProofRequired, failure.Refusal.Code)
	require.Len(t, failure.Result.Proofs, 2)
	assert.Equal(t, "no such file\n", failure.Result.Proofs[0].Output)
	assert.True(t, failure.Result.Proofs[1].Passed)
	assert.Equal(t, task.InProgress, p.Show(id).Task.Status)
}

func TestAnEditVoidsAProofAndACommitDoesNot(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("test -e work")
	claim(t, builder, id)
	p.Sh(p.Root(), "echo proved > work")
	_, err := work.Verify(t.Context(), builder, id, work.CheckOptions{})
	require.NoError(t, err)

	p.Sh(p.Root(), "echo edited > work")
	_, err = work.Complete(t.Context(), builder, id, completion(false))
	domaintest.Refused(t, domain.ProofRequired, err)

	p.Sh(p.Root(), "echo proved > work; git add -A; git commit -qm work")
	result, err := work.Complete(t.Context(), builder, id, completion(false))
	require.NoError(t, err)
	assert.Equal(t, task.Proved, result.Task.Proof)
}

func TestAPersonsWaiverCompletesATaskWhoseCheckFails(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	id := p.TypeTask("false")
	claim(t, p.Owner, id)
	request := completion(true)
	request.Waive = "It needs a printer"

	result, err := work.Complete(t.Context(), p.Owner, id, request)

	require.NoError(t, err)
	assert.Equal(t, task.Waived, result.Task.Proof)
}

func TestACheckThatOutlastsItsLimitFails(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("sleep 600")
	claim(t, builder, id)

	_, err := work.Verify(t.Context(), builder, id, work.CheckOptions{Limit: 50 * time.Millisecond})

	assert.True(t, failed[verification.ProofResult](t, err).Result.Proofs[0].TimedOut)
}

func TestPathsThatMatchNothingAreWarnedOf(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	builder, id := p.Session("builder"), p.TypeTask("true")
	_, err := work.UpdateTask(t.Context(), p.Owner, id, task.UpdateRequest{Paths: &[]string{"nowhere/**"}})
	require.NoError(t, err)
	claim(t, builder, id)

	complete(t, builder, id)

	assert.Equal(t, []string{"no file matches nowhere/**, so an edit to any file will void this proof"}, p.Warnings())
}

func TestSendingACheckBackAsItWasReadDoesNotTrustIt(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	foreign, typed := task.CriterionOf("touch foreign"), task.CriterionOf("touch typed")
	id := p.Create(task.CreateRequest{Title: "From another machine", Criteria: []task.Criterion{foreign}})
	_, err := work.UpdateTask(t.Context(), p.Owner, id, task.UpdateRequest{Criteria: &[]task.Criterion{foreign, typed}})
	require.NoError(t, err)
	builder := p.Session("builder")
	claim(t, builder, id)

	_, err = work.Verify(t.Context(), builder, id, work.CheckOptions{})
	assert.Equal(t, []string{foreign.Check}, domaintest.Refused(t, domain.ApprovalRequired, err).Details.Checks)
	_, err = work.Verify(t.Context(), builder, id, work.CheckOptions{Trust: true})
	domaintest.Refused(t, domain.Forbidden, err)
	assert.Empty(t, p.Sh(p.Root(), "ls"), "nothing has run")

	require.NoError(t, work.RequireTrusted(t.Context(), p.Owner, []string{foreign.Check}, work.CheckOptions{Trust: true}, ""))
	require.NoError(t, verify(t, builder, id))
	assert.Equal(t, "foreign\ntyped", p.Sh(p.Root(), "ls"))
}
