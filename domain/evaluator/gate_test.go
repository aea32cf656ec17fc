package evaluator_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

type world struct {
	*World
	t *testing.T
}

func newWorld(t *testing.T, journeys ...document.File) world {
	t.Helper()
	t.Parallel()
	w := world{New(t), t}
	for _, journey := range journeys {
		w.SaveJourney(journey)
	}
	return w
}

// reasons returns the codes of all that keeps the gate closed.
func (w world) reasons(fingerprint, milestone string) []string {
	w.t.Helper()
	result, err := w.Evaluator.Pass(w.t.Context(), w.Person, evaluator.GateRequest{Content: evaluator.Content{Fingerprint: fingerprint}, Milestone: milestone})
	if err == nil {
		require.True(w.t, result.Gate.Open)
		return nil
	}
	return domain.Map(Refused(w.t, domain.GateFailed, err).Details.Reasons, func(o domain.Objection) string { return o.Code })
}

func TestTheGateGoesByTheLatestVerdictOnTheContentAndRevision(t *testing.T) {
	w := newWorld(t)
	assert.Equal(t, []string{"no_required_journey"}, w.reasons("v1", ""))
	w.SaveJourney(Journey("extra", "required: false", "b"))
	w.RunJourney("extra", "v1")
	assert.Equal(t, []string{"no_required_journey"}, w.reasons("v1", ""))

	w.SaveJourney(Journey("main", "", "a"))
	assert.Equal(t, []string{"journey_not_run"}, w.reasons("v1", ""))
	assert.False(t, w.RunJourney("main", "v1", "a").Flaky)
	assert.Equal(t, []string{"journey_failed"}, w.reasons("v1", ""))
	assert.False(t, w.RunJourney("main", "v2").Flaky)
	w.RunJourney("extra", "v2", "b")
	assert.Empty(t, w.reasons("v2", ""))
	assert.Equal(t, []string{"journey_stale"}, w.reasons("v3", ""))
	assert.Equal(t, []string{"journey_failed"}, w.reasons("v1", ""))

	w.StartRun(w.Person, "main", "v2")
	assert.Empty(t, w.reasons("v2", ""), "a run with no verdict yet takes nothing away")
	assert.True(t, w.RunJourney("main", "v2", "a").Flaky)
	assert.Equal(t, []string{"journey_failed"}, w.reasons("v2", ""))
	w.RunJourney("main", "v2")
	w.SaveJourney(Journey("main", "", "a", "c"))
	assert.Equal(t, []string{"journey_stale"}, w.reasons("v2", ""))
}

func TestAFailureCannotBeHiddenByLeavingOrCancellingItsRun(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a"))
	w.RunJourney("main", "v1")

	run := w.StartRun(w.Person, "main", "v1", "a")
	assert.Equal(t, []string{"journey_failed"}, w.reasons("v1", ""))
	cancelled, err := w.Evaluator.Cancel(t.Context(), w.Person, run)

	require.NoError(t, err)
	assert.Equal(t, evaluator.Failed, cancelled.Run.Status)
	assert.Equal(t, []string{"journey_failed"}, w.reasons("v1", ""))
}

func TestAMilestonesGateNeedsItsTasksDoneAndOnlyItsJourneys(t *testing.T) {
	w := newWorld(t, Journey("all", "", "a"))
	w.Milestone("one")
	w.Milestone("two")
	w.SaveJourney(Journey("later", "milestone: two", "b"))
	w.RunJourney("all", "v1")
	assert.Equal(t, []string{"journey_not_run"}, w.reasons("v1", ""))
	assert.Equal(t, []string{"no_design"}, w.reasons("v1", "one"))

	design := Design("core", "milestone: one", "first", "second")
	w.Save(design)
	w.Configure(workspace.SetRequest{Review: new(domain.PersonReview)})
	ann := w.Agent("ann")
	w.Claim(ann, "T-1")
	w.Complete(ann, "T-1")
	assert.Equal(t, []string{"review_needed", "task_unfinished"}, w.reasons("v1", "one"))

	_, err := w.Lifecycle.Approve(t.Context(), w.Person, "T-1", lifecycle.ReviewRequest{})
	require.NoError(t, err)
	_, err = w.Lifecycle.Cancel(t.Context(), w.Person, "T-2")
	require.NoError(t, err)
	assert.Empty(t, w.reasons("v1", "one"))

	w.Save(Edited(design, "first works", "first flies"))
	assert.Equal(t, []string{"task_flagged"}, w.reasons("v1", "one"))
}

func TestAWaiverIsAPersonsAndLapsesWithTheContentOrTheJourney(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a"))
	waive := func(actor domain.Actor, request evaluator.WaiveRequest) error {
		request.Fingerprint = "v1"
		_, err := w.Evaluator.Waive(t.Context(), actor, "main", request)
		return err
	}
	Refused(t, domain.Forbidden, waive(w.Agent("ann"), evaluator.WaiveRequest{Reason: "trust me"}))
	Refused(t, domain.Invalid, waive(w.Person, evaluator.WaiveRequest{Reason: " "}))

	require.NoError(t, waive(w.Person, evaluator.WaiveRequest{Reason: "tried by hand"}))
	assert.Empty(t, w.reasons("v1", ""))
	assert.NotEmpty(t, w.reasons("v2", ""))
	require.NoError(t, waive(w.Person, evaluator.WaiveRequest{Withdraw: true}))
	assert.NotEmpty(t, w.reasons("v1", ""))
	require.NoError(t, waive(w.Person, evaluator.WaiveRequest{Reason: "again"}))
	w.SaveJourney(Journey("main", "", "a", "b"))
	assert.NotEmpty(t, w.reasons("v1", ""))
}

func TestAnAgentWeakensARequiredJourneyOnlyWithConsent(t *testing.T) {
	t.Parallel()
	for name, weaker := range map[string]document.File{
		"a check swapped for true": Journey("main", "", "true", "person"),
		"a checkpoint dropped":     Journey("main", "", "a"),
		"a person replaced":        Edited(Journey("main", "", "a", "person"), "Judge: person", "Judge: agent"),
		"other words for a person": Edited(Journey("main", "", "a", "person"), "It suits person", "It exists"),
		"optional":                 Journey("main", "required: false", "a", "person"),
		"for a later milestone":    Journey("main", "milestone: later", "a", "person"),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Journey("main", "", "a", "person"))
			w.Milestone("later")
			ann, request := w.Agent("ann"), w.OverJourney(weaker)

			_, err := w.Evaluator.SaveJourney(t.Context(), ann, request)
			asked := Refused(t, domain.ApprovalRequired, err).Details.Decision
			_, err = w.Lifecycle.Answer(t.Context(), ann, asked.String(), decision.Reply{Allow: new(true)})
			Refused(t, domain.Forbidden, err)
			w.Answer(asked, decision.Reply{Allow: new(true)})
			saved, err := w.Evaluator.SaveJourney(t.Context(), ann, request)

			require.NoError(t, err)
			assert.EqualValues(t, 2, saved.Journey.Revision)
		})
	}
}

func TestAnAgentStrengthensAJourneyFreelyAndDisablesOneWithConsentOnce(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a", "agent"))
	ann := w.Agent("ann")
	stronger := Edited(Journey("main", "", "a", "agent", "b"), "It suits a.", "Reworded.", "Judge: agent", "Judge: person")
	_, err := w.Evaluator.SaveJourney(t.Context(), ann, w.OverJourney(stronger))
	require.NoError(t, err)

	w.SaveJourney(Journey("main", "", "person", "person"))
	_, err = w.Evaluator.SaveJourney(t.Context(), ann, w.OverJourney(Journey("main", "", "person")))
	Refused(t, domain.ApprovalRequired, err)

	_, err = w.Evaluator.DisableJourney(t.Context(), ann, "main")
	w.Answer(Refused(t, domain.ApprovalRequired, err).Details.Decision, decision.Reply{Allow: new(true)})
	_, err = w.Evaluator.DisableJourney(t.Context(), ann, "main")
	require.NoError(t, err)
	assert.Equal(t, []string{"no_required_journey"}, w.reasons("v1", ""))
	_, err = w.Evaluator.Start(t.Context(), ann, "main", evaluator.Content{Fingerprint: "v1"})
	Refused(t, domain.InvalidTransition, err)

	_, err = w.Evaluator.EnableJourney(t.Context(), ann, "main")
	require.NoError(t, err)
	_, err = w.Evaluator.DisableJourney(t.Context(), ann, "main")
	Refused(t, domain.ApprovalRequired, err)
}
