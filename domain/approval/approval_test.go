package approval_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

type world struct {
	*World
	t *testing.T
}

func newWorld(t *testing.T) world {
	t.Helper()
	t.Parallel()
	w := world{New(t), t}
	w.Milestone("one")
	return w
}

// ask has an agent save a design that must wait, and returns the request.
func (w world) ask(design document.File) string {
	w.t.Helper()
	_, err := w.Plans.SavePhase(w.t.Context(), w.Agent("author"), w.Over(design))
	return Refused(w.t, domain.ApprovalRequired, err).Details.Approval.String()
}

func (w world) approve(voter domain.Actor, id string) error {
	_, err := w.Approvals.Approve(w.t.Context(), voter, id, approval.VoteRequest{})
	return err
}

func TestADesignIsSavedOnlyAfterEachStageInTurn(t *testing.T) {
	w := newWorld(t)
	w.Guard(approval.Chain{Kind: approval.Design}, "member:2, admin")
	mia, moe, meg, ada := w.Member("mia"), w.Member("moe"), w.Member("meg"), w.WithRole("ada", domain.Admin)
	design := Design("core", "milestone: one", "first")
	id := w.ask(design)

	Refused(t, domain.Forbidden, w.approve(w.Person, id))
	Refused(t, domain.Forbidden, w.approve(w.WithRole("val", domain.Viewer), id))
	require.NoError(t, w.approve(mia, id))
	Refused(t, domain.InvalidTransition, w.approve(mia, id))
	require.NoError(t, w.approve(moe, id))
	require.NoError(t, w.approve(meg, id))
	assert.Equal(t, id, w.ask(design), "a third member is no admin")
	assert.Empty(t, w.AllTasks(listing.ListRequest{}))
	require.NoError(t, w.approve(ada, id))

	w.Save(design)
	assert.Len(t, w.AllTasks(listing.ListRequest{}), 1)
	assert.Len(t, w.Audited("approval.approved"), 4)
	assert.Len(t, w.Events(feed.DispatchQueued), 1, "the author is told once")
}

func TestOnePersonCountsInOneStage(t *testing.T) {
	w := newWorld(t)
	w.Guard(approval.Chain{Kind: approval.Design}, "member, admin")
	ada, design := w.WithRole("ada", domain.Admin), Design("core", "milestone: one", "first")
	id := w.ask(design)

	errs := AtOnce(4, func(int) error { return w.approve(ada, id) })

	assert.Equal(t, map[domain.Code]int{"": 1, domain.InvalidTransition: 3}, Tally(errs))
	w.ask(design)
	require.NoError(t, w.approve(w.Member("mia"), id))
	require.NoError(t, w.approve(ada, id), "mia has freed her for the second stage")
	w.Save(design)
}

func TestAnApprovalIsOfTheTextThatItSaw(t *testing.T) {
	w := newWorld(t)
	w.Guard(approval.Chain{Kind: approval.Design}, "member")
	mia, design := w.Member("mia"), Design("core", "milestone: one", "first")
	first := w.ask(design)
	require.NoError(t, w.approve(mia, first))

	edited := Edited(design, "first works", "first flies")
	second := w.ask(edited)

	assert.NotEqual(t, first, second)
	Refused(t, domain.RevisionConflict, w.approve(w.Member("moe"), first))
	shown, err := w.Approvals.Show(t.Context(), mia, second)
	require.NoError(t, err)
	assert.Contains(t, shown.Approval.Diff, "+- Criterion: first flies")
	assert.Empty(t, shown.Approval.Votes)
}

func TestARejectionStandsUntilItsVoterApproves(t *testing.T) {
	w := newWorld(t)
	w.Guard(approval.Chain{Kind: approval.Design}, "member")
	mia, design := w.Member("mia"), Design("core", "milestone: one", "first")
	id := w.ask(design)

	_, err := w.Approvals.Reject(t.Context(), mia, id, approval.VoteRequest{Message: "Too wide"})
	require.NoError(t, err)
	require.NoError(t, w.approve(w.Member("moe"), id))

	_, err = w.Plans.SavePhase(t.Context(), w.Person, w.Over(design))
	assert.Contains(t, Refused(t, domain.ApprovalRequired, err).Message, "rejected by mia: Too wide")
	require.NoError(t, w.approve(mia, id))
	w.Save(design)
}

func TestAReviewNeedsItsWholeChainOnOneRevision(t *testing.T) {
	w := newWorld(t)
	w.Guard(approval.Chain{Kind: approval.Review}, "member:2")
	mia, moe, id := w.Member("mia"), w.Member("moe"), w.Task()
	w.Finish(id)
	review := func(reviewer domain.Actor) (task.Status, error) {
		result, err := w.Lifecycle.Approve(t.Context(), reviewer, id, lifecycle.ReviewRequest{})
		return result.Task.Status, err
	}
	stands := func(reviewer domain.Actor) task.Status {
		status, err := review(reviewer)
		require.NoError(t, err)
		return status
	}

	_, err := review(w.Person)
	Refused(t, domain.Forbidden, err)
	_, err = w.Workspaces.Set(t.Context(), w.Person, workspace.SetRequest{Review: new(domain.AgentReview)})
	Refused(t, domain.InvalidTransition, err)
	assert.Equal(t, task.InReview, stands(mia))
	_, err = w.Tasks.Update(t.Context(), w.Person, id, task.UpdateRequest{Body: new("Something else")})
	require.NoError(t, err)
	assert.Equal(t, task.InReview, stands(moe))
	assert.Equal(t, task.Done, stands(mia))
}

func TestAuthorsCountWhereTheChainSaysSo(t *testing.T) {
	w := newWorld(t)
	assert.Contains(t, w.Guard(approval.Chain{Kind: approval.Review}, "admin").Warning, "their own work cannot pass")
	assert.Empty(t, w.Guard(approval.Chain{Kind: approval.Review, AuthorsCount: true}, "admin").Warning)
	w.Finish(w.Task())

	_, err := w.Lifecycle.Approve(t.Context(), w.Agent("other"), "T-1", lifecycle.ReviewRequest{})
	Refused(t, domain.Forbidden, err)
	result, err := w.Lifecycle.Approve(t.Context(), w.Person, "T-1", lifecycle.ReviewRequest{})

	require.NoError(t, err)
	assert.Equal(t, task.Done, result.Task.Status)
}

func TestAReleaseIsAskedForLastAndApprovedForOneContent(t *testing.T) {
	w := newWorld(t)
	w.Guard(approval.Chain{Kind: approval.Release}, "maintainer")
	journey := w.SaveJourney(Journey("main", "", "a"))
	pass := func(fingerprint string) error {
		_, err := w.Evaluator.Pass(t.Context(), w.Person, evaluator.GateRequest{Content: evaluator.Content{Fingerprint: fingerprint}})
		return err
	}

	Refused(t, domain.GateFailed, pass("v1"))
	assert.Empty(t, w.Events(feed.ApprovalRequested))
	w.RunJourney(journey, "v1")
	Refused(t, domain.GateFailed, pass("v1"))
	require.NoError(t, w.approve(w.WithRole("max", domain.Maintainer), "A-1"))
	require.NoError(t, pass("v1"))

	w.RunJourney(journey, "v2")
	assert.Contains(t, Refused(t, domain.GateFailed, pass("v2")).Details.Reasons[0].Message, "A-2 waits for 1 maintainer")
}

func TestAStageIsARoleAndANumber(t *testing.T) {
	w := newWorld(t)
	assert.Equal(t, "2 maintainers, then 1 admin", w.Guard(approval.Chain{Kind: approval.Design}, " Maintainer:2,ADMIN ").Chain.String())
	for _, typed := range []string{"viewer", "boss", "admin:0", "admin:21", "admin:two"} {
		stages, err := approval.ParseStages(typed)
		if err == nil {
			_, err = w.Approvals.SetChain(t.Context(), w.Person, approval.Chain{Kind: approval.Design, Stages: stages})
		}
		Refused(t, domain.Invalid, err)
	}
}

func TestSomeoneWhoHasLeftHasNoSayAndAnEarlierTextCanBeAskedForAgain(t *testing.T) {
	w := newWorld(t)
	w.Guard(approval.Chain{Kind: approval.Design}, "member")
	design := Design("core", "milestone: one", "first")
	id := w.ask(design)
	_, err := w.Approvals.Reject(t.Context(), w.Member("mia"), id, approval.VoteRequest{Message: "No"})
	require.NoError(t, err)
	w.ask(Edited(design, "first works", "first flies"))
	_, err = w.Team.RemoveMember(t.Context(), w.Person, "mia")
	require.NoError(t, err)

	require.Equal(t, id, w.ask(design))

	require.NoError(t, w.approve(w.Member("moe"), id))
	w.Save(design)
}

func TestAnImportDoesNotGetATaskRoundItsReviewChain(t *testing.T) {
	w := newWorld(t)
	w.Guard(approval.Chain{Kind: approval.Review}, "admin:2")
	imports := func(actor domain.Actor, status task.Status) task.Status {
		records := []importing.Record{{ExternalID: "b-1", Title: "One", Status: status}}
		_, err := w.Imports.Import(t.Context(), actor, importing.ImportRequest{Format: "beads", Records: records})
		require.NoError(t, err)
		return w.Show("T-1").Task.Status
	}
	imports(w.Person, task.Open)

	assert.Equal(t, task.Open, imports(w.Agent("ann"), task.Done))
	assert.Equal(t, task.Done, imports(w.Person, task.Done))
}
