package activation_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestAWorkspaceIsNotArchivedWhileAWakeIsBeginning(t *testing.T) {
	m := newMachine(t, "a")
	m.message(m.Person, "a", "go")
	request := activation.BeginRequest{ID: domain.NewID(), Session: m.show("a").Session.ID, Runner: m.runner}
	commit := m.Holding(func(tx *store.Tx) error {
		_, err := tx.SessionLock(t.Context(), tx.Actor.Workspace.ID, request.Session)
		return err
	})
	begun := Start(func() error {
		_, err := m.Activation.Begin(t.Context(), m.Person, request)
		return err
	})
	dbtest.AwaitLockWaiters(t, m.Pool, 1)

	archived := Start(func() error {
		_, err := m.Workspaces.Archive(t.Context(), m.Person)
		return err
	})
	dbtest.AwaitLockWaiters(t, m.Pool, 2)
	commit()

	require.NoError(t, <-begun)
	assert.Contains(t, Refused(t, domain.InvalidTransition, <-archived).Message, "awake")
}

func TestNoWakeBeginsInAWorkspaceThatWasArchivedAfterItsRunnerEntered(t *testing.T) {
	m := newMachine(t, "a")
	m.message(m.Person, "a", "go")
	_, err := m.Workspaces.Archive(t.Context(), m.Person)
	require.NoError(t, err)

	_, err = m.tryBegin("a")

	assert.Contains(t, Refused(t, domain.Forbidden, err).Message, "archived")
}

// shown returns a request to mend the only trouble there is.
func (m machine) shown(remedy activation.Remedy) activation.MendRequest {
	m.t.Helper()
	troubles, err := m.Activation.Recovery(m.t.Context(), m.Person, domain.Page{})
	require.NoError(m.t, err)
	require.Len(m.t, troubles.Items, 1)
	trouble := troubles.Items[0]
	return activation.MendRequest{Trouble: trouble.ID(), Session: trouble.Session, Subject: trouble.Subject(), Remedy: remedy}
}

// mendDuring sends a request while another transaction, which it cannot see yet, is about to commit.
func (m machine) mendDuring(request activation.MendRequest, other func(*store.Tx) error) error {
	m.t.Helper()
	commit := m.Holding(other)
	mended := Start(func() error {
		_, err := m.Activation.Mend(m.t.Context(), m.Person, request)
		return err
	})
	dbtest.AwaitLockWaiters(m.t, m.Pool, 1)
	commit()
	return <-mended
}

func TestMendingALapsedClaimLeavesTheTaskToASessionThatHasJustTakenIt(t *testing.T) {
	m := newMachine(t)
	m.Claim(m.Agent("ann"), m.Task())
	m.Advance(PastTheLease)
	bob := m.Agent("bob").Session
	request := m.shown(activation.ReleaseTask)

	err := m.mendDuring(request, func(tx *store.Tx) error {
		_, err := lifecycle.Give(t.Context(), tx, "T-1", dispatch.Target{ID: bob.ID, Alias: bob.Alias}, dispatch.Draft{})
		return err
	})

	assert.Equal(t, domain.SettledMeanwhile(), err)
	assert.Equal(t, &bob.ID, m.Show("T-1").Task.Owner)
}

func TestMendingALapsedClaimLeavesTheTaskToAnOwnerThatHasJustComeBack(t *testing.T) {
	m := newMachine(t)
	ann := m.Agent("ann")
	m.Claim(ann, m.Task())
	m.Advance(PastTheLease)
	request := m.shown(activation.ReleaseTask)

	err := m.mendDuring(request, func(tx *store.Tx) error { return agent.Renew(t.Context(), tx, ann.Session.ID) })

	assert.Equal(t, domain.SettledMeanwhile(), err)
	assert.Equal(t, &ann.Session.ID, m.Show("T-1").Task.Owner)
}

func TestALimitMeantForOneBudgetIsNotSetOnceAnotherIsTheSpentOne(t *testing.T) {
	m := newMachine(t, "a")
	m.limit(workspace.WakeSettings{SessionWakes: new(int32(1))})
	m.message(m.Person, "a", "go")
	m.finish(m.begin("a"), wentWell)
	m.message(m.Person, "a", "again")
	request := m.shown(activation.RaiseBudget)
	request.Limit = 2

	err := m.mendDuring(request, func(tx *store.Tx) error {
		limits := workspace.WakeSettings{SessionWakes: new(int32(100)), WorkspaceWakes: new(int32(1))}
		_, err := workspace.Change(t.Context(), tx, workspace.SetRequest{WakeSettings: limits})
		return err
	})

	Refused(t, domain.RevisionConflict, err)
	budget := m.As("").Workspace.Budget
	assert.EqualValues(t, 100, budget.SessionWakes)
	assert.EqualValues(t, 1, budget.WorkspaceWakes)
}
