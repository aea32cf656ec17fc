package audit_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func makeTokens(t *testing.T, w *World, count int) {
	t.Helper()
	require.Equal(t, map[domain.Code]int{"": count}, Tally(AtOnce(count, func(int) error {
		_, err := w.Access.CreateToken(t.Context(), w.Person, access.TokenRequest{Name: "a token"})
		return err
	})))
}

func TestVerifyFindsEachWayOfTampering(t *testing.T) {
	t.Parallel()
	for want, tampering := range map[string]dbtest.Tampering{
		"has been edited": dbtest.EditEntry, "has been removed": dbtest.RemoveEntry, "or moved": dbtest.SwapEntries, "cut short": dbtest.CutChain,
	} {
		w := New(t)
		makeTokens(t, w, 16)
		kept, err := w.Audit.Verify(t.Context(), w.Person, audit.VerifyRequest{})
		require.NoError(t, err)
		require.EqualValues(t, 17, kept.Entries)

		tampering.Do(t, w.Pool)
		_, err = w.Audit.Verify(t.Context(), w.Person, audit.VerifyRequest{Head: kept.Head})

		refusal := Refused(t, domain.GateFailed, err)
		assert.Contains(t, refusal.Message, want)
		assert.EqualValues(t, 2, refusal.Details.Seq)
	}
}

func TestOnlyAHeadThatWasKeptShowsAChainThatWasMadeAnew(t *testing.T) {
	t.Parallel()
	w := New(t)
	makeTokens(t, w, 2)
	kept, err := w.Audit.Verify(t.Context(), w.Person, audit.VerifyRequest{})
	require.NoError(t, err)
	makeTokens(t, w, 1)
	_, err = w.Audit.Verify(t.Context(), w.Person, audit.VerifyRequest{Head: kept.Head})
	require.NoError(t, err, "a chain may grow")

	dbtest.CutChain.Do(t, w.Pool)
	makeTokens(t, w, 3)

	_, err = w.Audit.Verify(t.Context(), w.Person, audit.VerifyRequest{})
	require.NoError(t, err)
	_, err = w.Audit.Verify(t.Context(), w.Person, audit.VerifyRequest{Head: kept.Head})
	assert.Contains(t, Refused(t, domain.GateFailed, err).Message, "rewritten")
}

func TestActsOfAuthorityAreOnTheRecordAndRefusedOnesAreNot(t *testing.T) {
	t.Parallel()
	w := New(t)
	ctx := t.Context()
	must := func(_ any, err error) { require.NoError(t, err) }
	w.Configure(workspace.SetRequest{Review: new(domain.PersonReview)})
	w.Member("mia")
	ann, id := w.Agent("ann"), w.Create(task.CreateRequest{Title: "checked", Criteria: []task.Criterion{{Text: "works", Check: "true"}}})
	w.Claim(ann, id)
	must(w.Lifecycle.Release(ctx, w.Person, id, lifecycle.ReleaseRequest{Force: true}))
	w.Claim(ann, id)
	must(w.Verification.Waive(ctx, w.Person, id, verification.WaiveRequest{Reason: "by hand"}))
	must(w.Lifecycle.Complete(ctx, ann, id, lifecycle.FinishRequest{Message: Report}))
	must(w.Lifecycle.Approve(ctx, w.Person, id, lifecycle.ReviewRequest{}))
	_, err := w.Evaluator.DisableJourney(ctx, ann, w.SaveJourney(Journey("main", "", "a")))
	w.Answer(Refused(t, domain.ApprovalRequired, err).Details.Decision, decision.Reply{Allow: new(true)})
	_, err = w.Team.RemoveMember(ctx, w.Person, "owner")
	Refused(t, domain.InvalidTransition, err)

	chain, err := w.Audit.Export(ctx, w.Person, domain.Page{})

	require.NoError(t, err)
	assert.Equal(t, []string{
		"workspace.created", "workspace.updated", "user.created", "member.added", "task.released", "task.waived", "task.approved", "decision.answered",
	}, domain.Map(chain.Items, func(e audit.Entry) string { return e.Action }))
	elsewhere, err := w.Audit.List(ctx, w.OtherWorkspace().Person, audit.ListRequest{})
	require.NoError(t, err)
	assert.Len(t, elsewhere.Items, 1)
}
