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

// Verify has an actor report runs of the checks of T-1.
func (w *World) Verify(actor domain.Actor, fingerprint string, runs ...proof.Run) {
	w.tb.Helper()
	_, err := w.Verification.Verify(w.tb.Context(), actor, "T-1", proof.Report{Fingerprint: fingerprint, Runs: runs})
	require.NoError(w.tb, err)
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
