package verification_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/task/verification"
)

func TestEveryCheckMustLastHavePassedOnTheContentThatIsCompleted(t *testing.T) {
	w, builder := WithChecks(t, "one", "two")
	complete := func(fingerprint string) error {
		_, err := w.Lifecycle.Complete(t.Context(), builder, "T-1", lifecycle.FinishRequest{Message: Report, Fingerprint: fingerprint})
		return err
	}
	assert.Equal(t, []string{"one", "two"}, Refused(t, domain.ProofRequired, complete("a")).Details.Checks)

	w.Verify(builder, "a", proof.Run{Command: "one"}, proof.Run{Command: "two"})
	Refused(t, domain.ProofRequired, complete(""))
	Refused(t, domain.ProofRequired, complete("b"))

	for _, failure := range []proof.Run{{Command: "two", ExitStatus: 1}, {Command: "two", TimedOut: true}} {
		w.Verify(builder, "a", failure)
		assert.Equal(t, []string{"two"}, Refused(t, domain.ProofRequired, complete("a")).Details.Checks)
	}

	w.Verify(builder, "a", proof.Run{Command: "two"})
	require.NoError(t, complete("a"))
	assert.Equal(t, "done, proved", w.Show("T-1").Task.State())

	_, err := w.Lifecycle.Reopen(t.Context(), builder, "T-1")
	require.NoError(t, err)
	w.Claim(builder, "T-1")
	Refused(t, domain.ProofRequired, complete("a"))
}

func TestAReportMustBeOfTheTasksOwnChecksAndByItsOwner(t *testing.T) {
	w, builder := WithChecks(t, "one")
	for code, attempt := range map[domain.Code]struct {
		actor domain.Actor
		run   proof.Run
	}{domain.Invalid: {builder, proof.Run{Command: "true"}}, domain.NotOwner: {w.Agent("other"), proof.Run{Command: "one"}}} {
		_, err := w.Verification.Verify(t.Context(), attempt.actor, "T-1", proof.Report{Fingerprint: "a", Runs: []proof.Run{attempt.run}})
		Refused(t, code, err)
	}
	_, err := w.Verification.Verify(t.Context(), builder, "T-1", proof.Report{Fingerprint: "a", Commit: "--all", Runs: []proof.Run{{Command: "one"}}})
	Refused(t, domain.Invalid, err)

	w.Verify(w.Person, "a", proof.Run{Command: "one", Output: strings.Repeat("é", domain.MaxOutputBytes) + "\x00\xff!"})

	output := w.Show("T-1").Checks[0].Proof.Output
	assert.LessOrEqual(t, len(output), domain.MaxOutputBytes)
	assert.True(t, strings.HasSuffix(output, "é\uFFFD\uFFFD!"))
}

func TestOnlyAPersonWaivesAndTheWaiverShowsInPlaceOfTheProof(t *testing.T) {
	w, builder := WithChecks(t, "one", "two")
	_, err := w.Verification.Waive(t.Context(), builder, "T-1", verification.WaiveRequest{Reason: "I would like to"})
	Refused(t, domain.Forbidden, err)
	_, err = w.Lifecycle.Complete(t.Context(), builder, "T-1", lifecycle.FinishRequest{Message: Report, Waive: "I would like to"})
	Refused(t, domain.Forbidden, err)
	_, err = w.Verification.Waive(t.Context(), w.Person, "T-1", verification.WaiveRequest{Reason: " "})
	Refused(t, domain.Invalid, err)

	_, err = w.Verification.Waive(t.Context(), w.Person, "T-1", verification.WaiveRequest{Reason: "Needs a GPU", Checks: []string{"two"}})
	require.NoError(t, err)
	w.Verify(builder, "a", proof.Run{Command: "one"}, proof.Run{Command: "two", ExitStatus: 1})
	done, err := w.Lifecycle.Complete(t.Context(), builder, "T-1", lifecycle.FinishRequest{Message: Report, Fingerprint: "a"})

	require.NoError(t, err)
	assert.Equal(t, task.Waived, done.Task.Proof)
	assert.Equal(t, "Needs a GPU", w.Show("T-1").Checks[1].Proof.Waiver)
}

func TestATaskWithNoCheckIsDoneUnprovedAndNoChangeHasNoCommit(t *testing.T) {
	w, builder := WithChecks(t)
	nothing := &task.ChangeReport{Work: task.Work{Branch: "main", Commit: "abc123"}}

	done, err := w.Lifecycle.Complete(t.Context(), builder, "T-1", lifecycle.FinishRequest{Message: Report, Change: nothing})

	require.NoError(t, err)
	assert.Equal(t, "done, unproved", done.Task.State())
	assert.Equal(t, &task.Change{Work: task.Work{Branch: "main"}, Empty: true}, w.Show("T-1").Attempts[0].Change)
}

func TestABrokenTaskGetsOneRepairAndStaysDone(t *testing.T) {
	w, builder := WithChecks(t, "one")
	w.Complete(builder, "T-1")
	_, err := w.Verification.Mend(t.Context(), w.Person, "T-1")
	Refused(t, domain.InvalidTransition, err)
	w.Verify(w.Agent("ci"), "later", proof.Run{Command: "one", ExitStatus: 2, Output: "```\nboom"})

	errs := AtOnce(4, func(int) error {
		_, err := w.Verification.Mend(t.Context(), w.Person, "T-1")
		return err
	})

	assert.Equal(t, map[domain.Code]int{"": 4}, Tally(errs))
	assert.Len(t, w.AllTasks(listing.ListRequest{}), 2)
	assert.Equal(t, "done, broken", w.Show("T-1").Task.State())
	assert.Equal(t, w.Show("T-1").Task.Criteria, w.Show("T-2").Task.Criteria)
	assert.Contains(t, w.Show("T-2").Task.Body, "``````\n$ one\n```\nboom\n``````")
}

func TestAnAgentThatSwapsItsCheckWaitsForAPerson(t *testing.T) {
	w, builder := WithChecks(t, "make test")
	swap := func(command string) error {
		_, err := w.Tasks.Update(t.Context(), builder, "T-1", task.UpdateRequest{Criteria: &[]task.Criterion{task.CriterionOf(command)}})
		return err
	}
	asked := Refused(t, domain.ApprovalRequired, swap("true")).Details.Decision
	assert.Equal(t, asked, Refused(t, domain.ApprovalRequired, swap("true")).Details.Decision, "it is asked once")
	_, err := w.Lifecycle.Answer(t.Context(), builder, asked.String(), decision.Reply{Allow: new(true)})
	Refused(t, domain.Forbidden, err)

	w.Answer(asked, decision.Reply{Allow: new(false), Answer: "Mend the test"})
	assert.Contains(t, Refused(t, domain.ApprovalRequired, swap("true")).Message, "Mend the test")

	w.Answer(Refused(t, domain.ApprovalRequired, swap("make quick")).Details.Decision, decision.Reply{Allow: new(true)})
	Refused(t, domain.ApprovalRequired, swap("make quicker"))
	require.NoError(t, swap("make quick"))

	_, err = w.Tasks.Update(t.Context(), builder, "T-1", task.UpdateRequest{Add: task.Items{Criteria: []task.Criterion{task.CriterionOf("more")}}})
	require.NoError(t, err, "a check may be added")
	_, err = w.Tasks.Update(t.Context(), builder, "T-1", task.UpdateRequest{Paths: &[]string{"src/nothing"}})
	Refused(t, domain.ApprovalRequired, err)
	_, err = w.Tasks.Update(t.Context(), builder, "T-1", task.UpdateRequest{Paths: &[]string{"docs", "src/**"}})
	require.NoError(t, err, "paths may grow")
	_, err = w.Lifecycle.Release(t.Context(), builder, "T-1", lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	Refused(t, domain.ApprovalRequired, swap("more"))
}
