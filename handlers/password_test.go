package handlers_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/handlers/wire"
)

const password = "café horse battery" //nolint:gosec // It is of no one.

func (h *hub) inviteMia() string {
	h.t.Helper()
	var answer wire.Success[wire.Invitation]
	require.NoError(
		h.t, json.Unmarshal([]byte(h.owner().with("Idempotency-Key", domain.NewID().String()).do("POST", "/api/users/mia@example.com/invitation", "").body), &answer),
	)
	return strings.TrimPrefix(answer.Data.URL, h.url)
}

func (c caller) join(link, email, password string) reply {
	return c.do("POST", link, url.Values{"email": {email}, "name": {"Mia"}, "password": {password}}.Encode())
}

func (c caller) signIn(email, password string) reply {
	return c.do("POST", "/login", url.Values{"email": {email}, "password": {password}}.Encode())
}

func TestAnInvitationSetsAPasswordOnceAndAResetSignsOtherBrowsersOut(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Member("mia")
	voided, link, first := h.inviteMia(), h.inviteMia(), h.anonymous()

	assert.Equal(t, http.StatusGone, first.do("GET", voided, "").status)
	assert.Contains(t, first.do("GET", link, "").body, "mia@example.com")
	assert.False(t, dbtest.Holds(t, h.Pool, strings.TrimPrefix(link, access.JoinPath)))
	assert.Contains(t, first.join(link, "", "short").body, "from 12 to")
	first.join(link, "boss@example.com", password)
	first.page("/board")
	assert.Equal(t, http.StatusGone, h.anonymous().join(link, "", "another long password").status)
	assert.False(t, dbtest.Holds(t, h.Pool, password))

	second := h.anonymous()
	assert.Equal(t, http.StatusUnauthorized, second.signIn("boss@example.com", password).status)
	assert.Equal(t, http.StatusOK, second.signIn(" Mia@Example.com", strings.Replace(password, "é", "e\u0301", 1)).status)

	h.anonymous().join(h.inviteMia(), "", "another long password")
	for _, browser := range []caller{first, second} {
		assert.Equal(t, http.StatusUnauthorized, browser.do("GET", h.pages+"/board", "").status)
	}
	assert.Equal(t, http.StatusUnauthorized, second.signIn("mia@example.com", password).status)
	h.must(h.Team.SetUser(t.Context(), h.Person, "mia@example.com", team.UserChange{Disabled: new(true)}))
	assert.Equal(t, http.StatusUnauthorized, second.signIn("mia@example.com", "another long password").status)
}

func TestGuessingIsThrottledAlikeForAnyAddress(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Member("mia")
	h.anonymous().join(h.inviteMia(), "", password)

	for _, email := range []string{"mia@example.com", "nobody@example.com"} {
		outcomes := domaintest.Tally(domaintest.AtOnce(12, func(int) error {
			_, err := h.Access.SignInWithPassword(t.Context(), email, "a wrong guess")
			return err
		}))
		assert.Equal(t, map[domain.Code]int{domain.Unauthenticated: access.PasswordTries, domain.RateLimited: 12 - access.PasswordTries}, outcomes)
	}

	assert.Equal(t, http.StatusTooManyRequests, h.anonymous().signIn("mia@example.com", password).status)
	h.Advance(access.PasswordWindow)
	assert.Equal(t, http.StatusOK, h.anonymous().signIn("mia@example.com", password).status)
}

func TestTheFirstAdminsLinkIsOfferedUntilItIsUsed(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	moe := h.Member("moe")
	offer := func() string {
		link, err := h.Access.InviteFirstAdmin(t.Context(), domain.Hub(), h.Person)
		require.NoError(t, err)
		return link
	}
	earlier, link, admin := offer(), offer(), h.anonymous()

	assert.Equal(t, http.StatusConflict, admin.join(link, "moe@example.com", password).status)
	admin.join(link, "boss@example.com", password)

	assert.Contains(t, admin.do("POST", "/users/"+moe.UserID.String()+"/invite", "").body, h.url+access.JoinPath)
	assert.Equal(t, http.StatusGone, h.anonymous().do("GET", earlier, "").status)
	assert.Empty(t, offer())
	_, err := h.Access.Invite(t.Context(), moe, "boss@example.com")
	domaintest.Refused(t, domain.Forbidden, err)
}

func TestACLIGetsItsTokensOnceAndOnlyAfterAPersonConfirms(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	begin := func() access.Device {
		device, err := h.Access.BeginDevice(t.Context(), access.DeviceRequest{Machine: "<laptop>"})
		require.NoError(t, err)
		return device
	}
	claim := func(secret string) reply {
		return h.anonymous().do("POST", "/api/logins/claim", `{"secret":"`+secret+`"}`)
	}
	device, late, mia := begin(), begin(), h.browser(h.Member("mia"))
	page := access.DevicePath + "?code=" + strings.ToLower(device.Code)

	assert.Contains(t, mia.do("GET", page, "").body, "&lt;laptop&gt;")
	assert.Equal(t, http.StatusUnauthorized, h.anonymous().do("POST", page, "").status)
	assert.JSONEq(t, `{"ok":true,"data":{}}`, claim(device.Secret).body)
	assert.Equal(t, http.StatusOK, mia.do("POST", page, "").status)
	assert.Equal(t, http.StatusGone, h.browser(h.Person).do("POST", page, "").status)

	assert.Equal(t, domain.Gone, claim(device.Code).code(t))
	assert.Regexp(t, `"user":"mia@example.com","personal":"sxp_\w+","agent":"sxa_`, claim(device.Secret).body)
	assert.Equal(t, domain.Gone, claim(device.Secret).code(t))
	h.Advance(access.DeviceLifetime)
	assert.Equal(t, domain.Gone, claim(late.Secret).code(t))
}
