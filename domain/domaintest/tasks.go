package domaintest

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// PastTheLease is long enough for a lease of the default length to lapse.
const PastTheLease = 31 * time.Minute

// Reported completes or fails a task that has no checks.
var Reported = lifecycle.FinishRequest{Message: Report}

// WithChecks returns a world in which builder holds T-1, whose checks are the commands. It makes the test parallel.
func WithChecks(t *testing.T, commands ...string) (w *World, builder domain.Actor) {
	t.Helper()
	t.Parallel()
	w = New(t)
	builder = w.Agent("builder")
	w.Claim(builder, w.Create(task.CreateRequest{Title: "t", Criteria: domain.Map(commands, task.CriterionOf), Paths: []string{"src"}}))
	return w, builder
}

// Verify has an actor report runs of the checks of T-1, judged and with no doubt.
func (w *World) Verify(actor domain.Actor, fingerprint string, runs ...proof.Run) {
	w.tb.Helper()
	_, err := w.Verification.Verify(w.tb.Context(), actor, "T-1", proof.Report{Fingerprint: fingerprint, Runs: runs, Judged: true})
	require.NoError(w.tb, err)
}

// Doubt has an actor report that every check of T-1 passed, judged and with a doubt of each code.
func (w *World) Doubt(actor domain.Actor, fingerprint string, codes ...proof.DoubtCode) task.Task {
	w.tb.Helper()
	doubts := domain.Map(codes, func(code proof.DoubtCode) proof.Doubt {
		return proof.Doubt{Code: code, Message: "found " + string(code), Hint: "lift " + string(code), Tests: []string{"TestCount"}}
	})
	return w.Pass(actor, proof.Report{Fingerprint: fingerprint, Judged: true, Doubts: doubts})
}

// Pass sends a report in which every check of T-1 that is not waived passed.
func (w *World) Pass(actor domain.Actor, report proof.Report) task.Task {
	w.tb.Helper()
	report.Runs = domain.Map(w.Show("T-1").Checks.Unwaived(), func(command string) proof.Run { return proof.Run{Command: command} })
	result, err := w.Verification.Verify(w.tb.Context(), actor, "T-1", report)
	require.NoError(w.tb, err)
	return result.Task
}

// CompleteAt has the owner of T-1 complete it on a fingerprint, with the proofs that it has.
func (w *World) CompleteAt(owner domain.Actor, fingerprint string) task.Task {
	w.tb.Helper()
	result, err := w.Lifecycle.Complete(w.tb.Context(), owner, "T-1", lifecycle.FinishRequest{Message: Report, Fingerprint: fingerprint})
	require.NoError(w.tb, err)
	return result.Task
}

// Agents registers n sessions, from agent-0 on.
func (w *World) Agents(n int) []domain.Actor {
	w.tb.Helper()
	actors := make([]domain.Actor, n)
	for i := range actors {
		actors[i] = w.Agent(fmt.Sprintf("agent-%d", i))
	}
	return actors
}

// AddDependency has the person make a task depend on another.
func (w *World) AddDependency(id, blocker string) error {
	_, err := w.Tasks.Update(w.tb.Context(), w.Person, id, task.UpdateRequest{Add: task.Items{DependsOn: []string{blocker}}})
	return err
}

// IDsOf returns the ids of some tasks, as text.
func IDsOf(tasks []task.Summary) []string {
	return domain.Map(tasks, func(t task.Summary) string { return t.ID.String() })
}
