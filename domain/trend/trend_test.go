package trend_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/trend"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func trendsOf(t *testing.T, w *World) trend.Trends {
	t.Helper()
	trends, err := w.Trends.Show(t.Context(), w.Person)
	require.NoError(t, err)
	return trends
}

func TestTimeIsSplitAmongWorkWaitingAndReview(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Configure(workspace.SetRequest{Review: new(domain.PersonReview), Lease: new("100h")})
	id, agent := w.Task(), w.Agent("agent")
	w.Claim(agent, id)
	w.Advance(time.Hour)
	asked := w.Ask(agent, "Which?")
	w.Advance(5 * time.Hour)
	w.Answer(asked, decision.Reply{Answer: "That"})
	w.Advance(2 * time.Hour)
	w.Complete(agent, id)
	w.Advance(7 * time.Hour)
	_, err := w.Lifecycle.Approve(t.Context(), w.Person, id, lifecycle.ReviewRequest{})
	require.NoError(t, err)

	spent := trendsOf(t, w).Time

	const hour = 3600
	assert.Equal(t, []int64{3, 5, 7}, []int64{spent.Working / hour, spent.Waiting / hour, spent.InReview / hour})
}

func TestAFailedCheckCountsAgainstTheFirstTry(t *testing.T) {
	t.Parallel()
	w := New(t)
	checked := task.CreateRequest{Title: "t", Criteria: []task.Criterion{task.CriterionOf("make test")}}
	w.Finish(w.Create(checked))
	w.Finish(w.Task())
	id, agent := w.Create(checked), w.Agent("agent")
	w.Claim(agent, id)
	_, err := w.Verification.Verify(t.Context(), agent, id, proof.Report{Runs: []proof.Run{{Command: "make test", ExitStatus: 1}}, Fingerprint: "draft"})
	require.NoError(t, err)
	w.Complete(agent, id)

	trends := trendsOf(t, w)

	assert.Equal(t, []int64{3, 2, 1}, []int64{trends.Total(), trends.Checked, trends.FirstTry})
}

func TestWorkDoneIsARunningTotalOfTheLastDays(t *testing.T) {
	t.Parallel()
	w := New(t)
	assert.Empty(t, trendsOf(t, w).Done)
	const day = 24 * time.Hour
	for _, gap := range []time.Duration{25 * day, 9 * day, day} {
		w.Finish(w.Task())
		w.Advance(gap)
	}

	done := trendsOf(t, w).Done

	require.Len(t, done, 61)
	assert.Equal(t, []int64{0, 1, 2}, []int64{done[0].Tasks, done[30].Tasks, done[60].Tasks})
}
