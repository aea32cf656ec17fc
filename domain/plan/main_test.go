package plan_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func TestMain(m *testing.M) {
	SeedProperties("8")
	os.Exit(dbtest.Main(m))
}

// inM is the front matter of a design in the milestone that newWorld makes.
const inM = "milestone: m"

var report = lifecycle.FinishRequest{Message: Report}

func newWorld(t *testing.T) *World {
	t.Helper()
	t.Parallel()
	w := New(t)
	w.Milestone("m")
	return w
}

// refusedDesign saves a design that must fail its gate, after a check that must say the same.
func refusedDesign(t *testing.T, w *World, file document.File) []domain.Finding {
	t.Helper()
	before := len(w.Events(""))
	_, checked := w.Plans.CheckPhase(t.Context(), w.Person, w.Over(file))
	_, saved := w.Plans.SavePhase(t.Context(), w.Person, w.Over(file))
	require.Equal(t, checked, saved)
	require.Len(t, w.Events(""), before)
	return Refused(t, domain.GateFailed, saved).Details.Findings
}

func codes(findings []domain.Finding) []string {
	return domain.Map(findings, func(finding domain.Finding) string { return finding.Code })
}

func names[ID fmt.Stringer](ids []ID) []string {
	return domain.Map(ids, ID.String)
}

func ready(w *World) []string {
	return domain.Map(w.AllTasks(listing.ListRequest{Ready: true}), func(t task.Summary) string { return t.Key })
}

func phase(t *testing.T, w *World, reference string) plan.PhaseDetail {
	t.Helper()
	detail, err := w.Plans.ShowPhase(t.Context(), w.Person, reference, plan.ShowRequest{})
	require.NoError(t, err)
	return detail
}

func proposal(t *testing.T, w *World, reference string) plan.Proposal {
	t.Helper()
	detail, err := w.Plans.ShowProposal(t.Context(), w.Person, reference, plan.ShowRequest{})
	require.NoError(t, err)
	return detail.Proposal
}

func milestone(t *testing.T, w *World, reference string) plan.Milestone {
	t.Helper()
	result, err := w.Plans.ShowMilestone(t.Context(), w.Person, reference)
	require.NoError(t, err)
	return result.Milestone
}

func why(t *testing.T, w *World, reference string) []string {
	t.Helper()
	explanation, err := w.Plans.Why(t.Context(), w.Person, reference)
	require.NoError(t, err)
	return domain.Map(explanation.Reasons, func(reason diagnosis.Reason) string { return reason.Code })
}
