package services_test

import (
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func TestEveryServiceMethodTakesAnActorAndChecksIt(t *testing.T) {
	t.Parallel()
	w := New(t)
	turnSecretsIntoActors := []string{
		"Access.Authenticate", "Access.SignedIn", "Access.RedeemLoginLink", "Access.SignInWithPassword", "Access.Invited", "Access.Join",
		"Access.BeginDevice", "Access.ClaimDevice", "Access.SignInWithIdentity",
	}

	checked := 0
	for field, service := range reflect.ValueOf(w.Set).Fields() {
		if !field.IsExported() {
			continue
		}
		for declared, method := range service.Methods() {
			name := field.Name + "." + declared.Name
			if slices.Contains(turnSecretsIntoActors, name) {
				continue
			}
			require.Equal(t, reflect.TypeFor[domain.Actor](), method.Type().In(1), name)
			arguments := domain.Map(slices.Collect(method.Type().Ins()), reflect.Zero)
			arguments[0] = reflect.ValueOf(t.Context())

			results := method.Call(arguments)

			err, _ := reflect.TypeAssert[error](results[len(results)-1])
			assert.Equal(t, domain.Unauthenticated, domain.CodeOf(err), name)
			checked++
		}
	}
	assert.Greater(t, checked, 30)
}

func TestOnlyAPersonWithNoScopeAdministers(t *testing.T) {
	t.Parallel()
	w := New(t)
	agent, scoped := w.Agent("a"), w.Person
	scoped.Scope = &w.Person.Workspace.ID

	for _, actor := range []domain.Actor{agent, scoped} {
		_, err := w.Access.CreateToken(t.Context(), actor, access.TokenRequest{Name: "wider"})
		Refused(t, domain.Forbidden, err)
		_, err = w.Access.CreateLoginLink(t.Context(), actor)
		Refused(t, domain.Forbidden, err)
	}
	_, err := w.Workspaces.Set(t.Context(), agent, workspace.SetRequest{ContextSnapshots: new(false)})
	Refused(t, domain.Forbidden, err)
	_, err = w.Workspaces.Create(t.Context(), scoped, workspace.CreateRequest{Name: "other"})
	Refused(t, domain.Forbidden, err)
}

func TestAWorkspaceIsEnteredOnlyByItsMembers(t *testing.T) {
	t.Parallel()
	w := New(t)
	outsider, id := w.Outsider(), w.Person.Workspace.ID

	_, err := w.Workspaces.Enter(t.Context(), outsider, id.String())
	assert.Equal(t, domain.NoSuchWorkspace(), err)
	_, err = w.Access.CreateToken(t.Context(), outsider, access.TokenRequest{Name: "in", Workspace: &id})
	assert.Equal(t, domain.NoSuchWorkspace(), err)
	list, err := w.Workspaces.List(t.Context(), outsider, domain.Page{})
	require.NoError(t, err)
	assert.Empty(t, list.Items)
}

func TestATokenIsStoredHashedAndWorksUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	w := New(t)
	ctx := store.WithRequest(t.Context(), store.Request{Key: "key", Digest: []byte("digest")})
	lost, err := w.Access.CreateToken(ctx, w.Person, access.TokenRequest{Name: "findable name", Agent: true})
	require.NoError(t, err)

	token, err := w.Access.CreateToken(ctx, w.Person, access.TokenRequest{Name: "findable name", Agent: true})
	require.NoError(t, err)

	assert.Equal(t, lost.ID, token.ID, "a repeated request makes one token")
	assert.True(t, dbtest.Holds(t, w.Pool, token.Name))
	assert.False(t, dbtest.Holds(t, w.Pool, token.Secret) || dbtest.Holds(t, w.Pool, lost.Secret))
	actor, err := w.Access.Authenticate(t.Context(), token.Secret)
	require.NoError(t, err)
	assert.Equal(t, domain.Agent, actor.Kind)

	_, err = w.Access.RevokeToken(t.Context(), w.Outsider(), token.ID.String())
	Refused(t, domain.NotFound, err)
	_, err = w.Access.RevokeToken(t.Context(), w.Person, token.ID.String())
	require.NoError(t, err)
	for _, secret := range []string{token.Secret, lost.Secret} {
		_, err = w.Access.Authenticate(t.Context(), secret)
		Refused(t, domain.Unauthenticated, err)
	}
}

func TestASignInLinkWorksOnceAndExpires(t *testing.T) {
	t.Parallel()
	w := New(t)
	newSecret := func() string {
		path, err := w.Access.CreateLoginLink(t.Context(), w.Person)
		require.NoError(t, err)
		return path[len("/login/"):]
	}
	used, late := newSecret(), newSecret()

	errs := AtOnce(8, func(int) error {
		_, err := w.Access.RedeemLoginLink(t.Context(), used)
		return err
	})
	assert.Equal(t, map[domain.Code]int{"": 1, domain.Unauthenticated: 7}, Tally(errs))

	w.Advance(access.LoginLinkLifetime + time.Second)
	_, err := w.Access.RedeemLoginLink(t.Context(), late)
	Refused(t, domain.Unauthenticated, err)
}

func TestAReceiptIsPrunedAfterItsDay(t *testing.T) {
	t.Parallel()
	w := New(t)
	ctx := store.WithRequest(t.Context(), store.Request{Key: "key", Digest: []byte("digest")})
	create := func() workspace.Result {
		require.NoError(t, w.Prune(t.Context()))
		result, err := w.Workspaces.Create(ctx, w.Person, workspace.CreateRequest{Name: "n"})
		require.NoError(t, err)
		return result
	}
	first := create()

	w.Advance(store.ReceiptLifetime - time.Minute)
	assert.Equal(t, first, create())
	w.Advance(2 * time.Minute)
	assert.NotEqual(t, first, create())
}

func TestALeaseIsADurationFromOneSecond(t *testing.T) {
	t.Parallel()
	w := New(t)
	for typed, shown := range map[string]string{"1s": "1s", "90s": "1m30s", "10m": "10m", "120m": "2h", "1h10m": "1h10m"} {
		result, err := w.Workspaces.Set(t.Context(), w.Person, workspace.SetRequest{Lease: &typed})
		require.NoError(t, err)
		assert.Equal(t, shown, result.Workspace.Settings.Lease)
	}
	for _, typed := range []string{"999ms", "0", "-1m", "30", "soon", "99999h"} {
		_, err := w.Workspaces.Set(t.Context(), w.Person, workspace.SetRequest{Lease: &typed})
		Refused(t, domain.Invalid, err)
	}
}
