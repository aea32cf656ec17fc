package handlers_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/handlers"
	"github.com/sinaris/sinaris/handlers/sso"
)

func newHubWithProvider(t *testing.T) (*hub, *mockoidc.MockOIDC) {
	t.Helper()
	provider, err := mockoidc.Run()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, provider.Server.Close()) })
	return newHub(t, func(config *handlers.Config) {
		config.IsHosted = true
		config.OIDC = sso.Config{Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret, Domains: []string{"corp.example"}}
	}), provider
}

func account(subject, email string) *mockoidc.MockUser {
	return &mockoidc.MockUser{Subject: subject, Email: email, EmailVerified: true}
}

// whoIsSignedIn is empty for no one.
func (c caller) whoIsSignedIn() string {
	_, rest, _ := strings.Cut(c.do("GET", "/workspaces", "").body, `action="/logout" data-native><span class="clip">`)
	name, _, _ := strings.Cut(rest, "<")
	return name
}

// forAnotherClient gets a token that the provider has signed, and meant for someone else.
type forAnotherClient struct{ *mockoidc.MockUser }

func (u forAnotherClient) Claims(scopes []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims.Audience = jwt.ClaimStrings{"another"}
	return u.MockUser.Claims(scopes, claims)
}

func TestASignInThatIsNotThisOneIsRefused(t *testing.T) {
	t.Parallel()
	ada := account("1", "ada@corp.example")
	for said, fault := range map[string]struct {
		user    mockoidc.User
		changed string
		late    time.Duration
	}{
		"not begun in this browser": {user: ada, changed: "state"},
		"nonce of another sign-in":  {user: ada, changed: "nonce"},
		"gave no token":             {user: ada, changed: "code_challenge"},
		"expected audience":         {user: forAnotherClient{ada}},
		"token is expired":          {user: ada, late: time.Hour},
		"has not verified":          {user: &mockoidc.MockUser{Subject: "1", Email: ada.Email}},
		"has no user":               {user: account("1", "ada@notcorp.example")},
	} {
		t.Run(said, func(t *testing.T) {
			t.Parallel()
			h, provider := newHubWithProvider(t)
			provider.QueueUser(fault.user)
			provider.FastForward(-fault.late)
			browser := h.anonymous()
			browser.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
				if query := next.URL.Query(); query.Has(fault.changed) && next.URL.Path == mockoidc.AuthorizationEndpoint {
					query.Set(fault.changed, "another")
					next.URL.RawQuery = query.Encode()
				}
				return nil
			}

			assert.Contains(t, browser.do("GET", "/sso", "").body, said)

			assert.Empty(t, browser.whoIsSignedIn())
			assert.Empty(t, h.Audited("user."))
		})
	}
}

func TestAnAccountIsItsSubjectAndNotItsAddress(t *testing.T) {
	t.Parallel()
	h, provider := newHubWithProvider(t)
	arrives := func(path string, user mockoidc.User) string {
		provider.QueueUser(user)
		browser := h.anonymous()
		browser.do("GET", path, "")
		return browser.whoIsSignedIn()
	}

	assert.Equal(t, "ada", arrives("/sso", account("1", "Ada@Corp.example")))
	assert.Equal(t, "ada", arrives("/sso", account("1", "lovelace@elsewhere.example")))
	assert.Empty(t, arrives("/sso", account("2", "ada@corp.example")))

	h.Member("mia")
	link := h.inviteMia()
	assert.Empty(t, arrives(link+"/sso", account("1", "mia@example.com")), "that account is ada's")
	assert.Equal(t, "mia", arrives(link+"/sso", &mockoidc.MockUser{Subject: "3"}))
	assert.Empty(t, arrives(link+"/sso", account("4", "mia@example.com")), "the link is spent")
	h.anonymous().join(h.inviteMia(), "", password)
	assert.Empty(t, arrives("/sso", &mockoidc.MockUser{Subject: "3"}), "a reset ends the earlier way in")
	assert.Equal(t, "Mia", arrives(h.inviteMia()+"/sso", &mockoidc.MockUser{Subject: "3"}))
	assert.Equal(t, http.StatusUnauthorized, h.anonymous().signIn("mia@example.com", password).status)
	h.must(h.Team.CreateUser(t.Context(), h.Person, team.UserRequest{Name: "ci", Email: "ci@corp.example", Service: true}))
	assert.Empty(t, arrives("/sso", account("5", "ci@corp.example")))
	h.must(h.Team.SetUser(t.Context(), h.Person, "mia", team.UserChange{Disabled: new(true)}))
	assert.Empty(t, arrives("/sso", &mockoidc.MockUser{Subject: "3"}))
}

func TestAnotherSiteCannotSpendAnInvitationOnItsVisitor(t *testing.T) {
	t.Parallel()
	h, _ := newHubWithProvider(t)
	h.Member("mia")
	browser := h.anonymous().with("Sec-Fetch-Site", "cross-site")

	assert.Contains(t, browser.do("GET", h.inviteMia()+"/sso", "").body, "Set up your sign-in")

	assert.Empty(t, browser.whoIsSignedIn())
}

func TestSigningInLeadsOnOnlyToTheHubsOwnPages(t *testing.T) {
	t.Parallel()
	h, _ := newHubWithProvider(t)
	h.Member("mia")
	h.anonymous().join(h.inviteMia(), "", password)
	assert.Contains(t, h.anonymous().do("GET", "/tokens?a=b", "").body, `action="/login?next=%2Ftokens%3Fa%3Db"`)

	for next, want := range map[string]string{
		"/users?a=b": "/users?a=b", "//other.example/x": "/x", "https://other.example": "/", `/\other.example`: "/%5Cother.example",
		"/.//other.example": "/other.example",
	} {
		browser := h.anonymous()
		browser.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		form := url.Values{"email": {"mia@example.com"}, "password": {password}}
		assert.Equal(t, want, browser.do("POST", "/login?next="+url.QueryEscape(next), form.Encode()).header.Get("Location"))
	}
}
