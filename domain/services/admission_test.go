package services_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/services"
)

func TestReadingAheadChangesNoAdmission(t *testing.T) {
	t.Parallel()
	w, ctx := New(t), t.Context()
	other, colleague := w.OtherWorkspace(), w.Member("colleague")
	issue := func(owner domain.Actor, request access.TokenRequest) access.IssuedToken {
		request.Name = "token"
		token, err := w.Access.CreateToken(ctx, owner, request)
		require.NoError(t, err)
		return token
	}
	tokens := map[string]access.IssuedToken{
		"personal": issue(w.Person, access.TokenRequest{}), "agent": issue(w.Person, access.TokenRequest{Agent: true}),
		"scoped here":      issue(w.Person, access.TokenRequest{Workspace: &w.Person.Workspace.ID}),
		"scoped elsewhere": issue(w.Person, access.TokenRequest{Workspace: &other.Person.Workspace.ID}),
		"a colleague's":    issue(colleague, access.TokenRequest{}), "an outsider's": issue(w.Outsider(), access.TokenRequest{}),
		"expired": issue(w.Person, access.TokenRequest{Days: 1}), "revoked": issue(w.Person, access.TokenRequest{}),
	}
	_, err := w.Access.RevokeToken(ctx, w.Person, tokens["revoked"].ID.String())
	require.NoError(t, err)
	_, err = w.Sessions.Heartbeat(ctx, w.Person)
	require.NoError(t, err)
	sessions := []string{"", "ann", "ANN", w.Agent("ann").Session.ID.String(), w.As("").Session.Alias, "claude:one", "nobody"}
	w.Advance(48 * time.Hour)

	admit := func(admission *services.Admission, secret string) (domain.Actor, error) {
		actor, err := admission.Authenticate(ctx, secret)
		if err != nil {
			return domain.Actor{}, err
		}
		if actor, err = admission.Enter(ctx, actor); err != nil {
			return domain.Actor{}, err
		}
		return admission.Attach(ctx, actor)
	}
	var outcomes []error
	for name, token := range tokens {
		for _, session := range sessions {
			want, wantErr := admit(w.Admission(w.Person.Workspace.ID.String(), session), token.Secret)
			quick := w.Admission(w.Person.Workspace.ID.String(), session)
			quick.ReadAhead(ctx, token.Secret)
			got, err := admit(quick, token.Secret)

			assert.Equal(t, want, got, "the token %q as %q", name, session)
			assert.Equal(t, wantErr, err, "the token %q as %q", name, session)
			outcomes = append(outcomes, err)
		}
	}
	assert.ElementsMatch(t, []domain.Code{"", domain.Unauthenticated, domain.Forbidden, domain.NotFound}, slices.Collect(maps.Keys(Tally(outcomes))))
}
