package agent_test

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func sessionA(t *testing.T, w *World) agent.Session {
	t.Helper()
	result, err := w.Sessions.Get(t.Context(), w.Person, "a")
	require.NoError(t, err)
	return result.Session
}

func TestAnyCallRenewsTheLeaseButAtMostOnceInATenthOfIt(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Agent("a")
	first := sessionA(t, w).LeaseExpiresAt

	w.Advance(2 * time.Minute)
	w.As("a")
	assert.Equal(t, first, sessionA(t, w).LeaseExpiresAt)

	w.Advance(time.Minute)
	w.As("a")
	assert.GreaterOrEqual(t, sessionA(t, w).LeaseExpiresAt.Sub(first), 3*time.Minute)
}

func TestStateFollowsTheTaskAndTheLease(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Agent("silent")
	w.Advance(time.Hour)
	w.Agent("free")
	w.Claim(w.Agent("working"), w.Task())

	list, err := w.Sessions.List(t.Context(), w.Person, domain.Page{})

	require.NoError(t, err)
	states := domain.Map(list.Items, func(session agent.Session) agent.State { return session.State })
	assert.Equal(t, []agent.State{agent.Offline, agent.Idle, agent.Busy}, states)
	assert.Equal(t, "T-1", list.Items[2].Task.String())
}

func TestAShorterLeaseAppliesToClaimsThatAreRunning(t *testing.T) {
	t.Parallel()
	w := New(t)
	id := w.Task()
	w.Claim(w.Agent("a"), id)
	w.Advance(time.Minute)

	_, err := w.Workspaces.Set(t.Context(), w.Person, workspace.SetRequest{Lease: new("30s")})

	require.NoError(t, err)
	assert.Equal(t, id, w.Claim(w.Agent("b"), "").ID.String())
}

func TestRegisteringAgainReturnsTheSessionUnlessItIsAnotherConversation(t *testing.T) {
	t.Parallel()
	w := New(t)
	register := func(alias, conversation string) (agent.Session, error) {
		result, err := w.Sessions.Register(t.Context(), w.Person, agent.RegisterRequest{Alias: alias, Host: agent.Codex, HostSessionID: conversation})
		return result.Session, err
	}
	first, err := register("builder", "one")
	require.NoError(t, err)

	for _, again := range [][2]string{{"BUILDER", ""}, {"renamed", "one"}} {
		session, err := register(again[0], again[1])
		require.NoError(t, err)
		assert.Equal(t, first.ID, session.ID)
	}
	_, err = register("renamed", "two")
	Refused(t, domain.IDConflict, err)
	for _, alias := range []string{"", "two words", "-flag", "a:b", "$(x)", uuid.NewString()} {
		_, err = register(alias, "")
		Refused(t, domain.Invalid, err)
	}
}

func TestAHostsConversationGetsOneSessionOnFirstUse(t *testing.T) {
	t.Parallel()
	w := New(t)

	errs := AtOnce(12, func(i int) error {
		actor, err := w.Sessions.Attach(t.Context(), w.Person, []string{"claude:one", "claude:two"}[i%2])
		assert.Equal(t, domain.Agent, actor.Kind)
		return err
	})

	require.NoError(t, errors.Join(errs...))
	list, err := w.Sessions.List(t.Context(), w.Person, domain.Page{})
	require.NoError(t, err)
	assert.Equal(t, []string{"claude", "claude-2"}, domain.Map(list.Items, func(session agent.Session) string { return session.Alias }))
}

func TestNoOneActsAsASessionThatIsNotTheirs(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Claim(w.Person, w.Task())
	own := w.Agent("own")
	colleague := w.Outsider()
	colleague.Workspace = w.Person.Workspace

	_, err := w.Sessions.Attach(t.Context(), own, "owner")
	Refused(t, domain.Forbidden, err)
	_, err = w.Sessions.Register(t.Context(), own, agent.RegisterRequest{Alias: "owner"})
	Refused(t, domain.IDConflict, err)
	_, err = w.Sessions.Attach(t.Context(), colleague, "own")
	Refused(t, domain.Forbidden, err)
	_, err = w.Sessions.Attach(t.Context(), w.OtherWorkspace().Person, own.Session.ID.String())
	Refused(t, domain.NotFound, err)
}

func TestAHeartbeatAndAClaimAlwaysRenewTheLease(t *testing.T) {
	t.Parallel()
	w := New(t)
	session := w.Agent("a")
	first := sessionA(t, w).LeaseExpiresAt

	w.Advance(time.Minute)
	_, err := w.Sessions.Heartbeat(t.Context(), session)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, sessionA(t, w).LeaseExpiresAt.Sub(first), time.Minute)

	w.Advance(time.Minute)
	assert.GreaterOrEqual(t, w.Claim(session, w.Task()).LeaseExpiresAt.Sub(first), 2*time.Minute)
}

func TestTwoLiveConversationsCannotShareAnAlias(t *testing.T) {
	t.Parallel()
	w := New(t)
	register := func(alias, from string) error {
		_, err := w.Sessions.Register(t.Context(), w.Person, agent.RegisterRequest{Alias: alias, Host: agent.Claude, From: from})
		return err
	}
	require.NoError(t, errors.Join(register("builder", "claude:1"), register("builder", "claude:1"), register("helper", "claude:1")))

	Refused(t, domain.IDConflict, register("builder", "claude:2"))

	w.Advance(time.Hour)
	require.NoError(t, register("builder", "claude:2"))
}
