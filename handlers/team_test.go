package handlers_test

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/team"
)

func TestLosingAccessClosesSocketsAtOnceAndFreesClaims(t *testing.T) {
	t.Parallel()
	for name, cutOff := range map[string]func(*hub, access.Token){
		"removed": func(h *hub, _ access.Token) { h.must(h.Team.RemoveMember(h.t.Context(), h.Person, "Mia@Example.com")) },
		"revoked": func(h *hub, token access.Token) {
			h.must(h.Access.RevokeToken(h.t.Context(), h.Person, token.ID.String()))
		},
		"disabled": func(h *hub, _ access.Token) {
			h.must(h.Team.SetUser(h.t.Context(), h.Person, "mia@example.com", team.UserChange{Disabled: new(true)}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHub(t)
			h.working()
			token, err := h.Access.CreateToken(t.Context(), h.Member("mia"), access.TokenRequest{Name: "laptop", Agent: true})
			require.NoError(t, err)
			mia := h.anonymous().with("Authorization", "Bearer "+token.Secret).with("Sinaris-Session", "claude:1")
			id := h.Task()
			require.Empty(t, mia.do("POST", h.api+"/tasks/claim", "").code(t))
			socket, _ := mia.dial("0")

			cutOff(h, token.Token)
			h.Create(task.CreateRequest{Title: "made afterwards"})

			for err == nil {
				var event []byte
				_, event, err = socket.ReadMessage()
				assert.NotContains(t, string(event), "made afterwards")
			}
			assert.True(t, websocket.IsCloseError(err, websocket.ClosePolicyViolation), err)
			assert.NotEmpty(t, mia.do("GET", h.api+"/tasks", "").code(t))
			assert.Equal(t, task.Open, h.Show(id).Task.Status)
			assert.Equal(t, task.InProgress, h.Show("T-1").Task.Status)
		})
	}
}

func TestNeitherABrowserNorAWaitOutlivesItsToken(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	token, err := h.Access.CreateToken(t.Context(), h.WithRole("mia", domain.Viewer), access.TokenRequest{Name: "laptop"})
	require.NoError(t, err)
	mia, browser, id := h.anonymous().with("Authorization", "Bearer "+token.Secret), h.anonymous(), h.Task()
	browser.do("GET", regexp.MustCompile(`/login/\w+`).FindString(mia.do("POST", "/api/login-links", "").body), "")
	browser.page("/board")
	waited := make(chan reply, 1)
	go func() { waited <- mia.do("GET", h.api+"/channels/"+id+"/wait?after=0&timeout_ms=20000", "") }()
	for range 20 { // Long enough for the wait to begin; if it has not, it is refused all the same.
		browser.page("/board")
	}

	h.must(h.Access.RevokeToken(t.Context(), h.Person, token.ID.String()))
	h.must(h.Channels.Append(t.Context(), h.Person, id, channel.AppendRequest{Body: "written afterwards"}))

	assert.Equal(t, domain.Unauthenticated, (<-waited).code(t))
	assert.Equal(t, http.StatusUnauthorized, browser.do("GET", h.pages+"/board", "").status)
}

func TestNoWorkGoesBackToARemovedMember(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	bob, err := h.Sessions.Attach(t.Context(), h.Member("bob"), "claude:1")
	require.NoError(t, err)
	h.Claim(bob, h.Task())
	asked := h.Ask(bob, "Which?")
	h.Claim(bob, h.Task())
	h.must(h.Lifecycle.Assign(t.Context(), h.Person, h.Task(), lifecycle.AssignRequest{To: bob.Session.Alias}))

	h.must(h.Team.RemoveMember(t.Context(), h.Person, "bob@example.com"))
	h.Answer(asked, decision.Reply{Answer: "This"})

	assert.Len(t, h.AllTasks(listing.ListRequest{Ready: true}), 3)
	_, err = h.Lifecycle.Assign(t.Context(), h.Person, "T-1", lifecycle.AssignRequest{To: bob.Session.Alias})
	domaintest.Refused(t, domain.InvalidTransition, err)
}

func TestTwoAdminsCannotRemoveEachOther(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	admins := []domain.Actor{h.Person, h.WithRole("mia", domain.Admin)}

	outcomes := domaintest.Tally(domaintest.AtOnce(2, func(i int) error {
		_, err := h.Team.RemoveMember(t.Context(), admins[i], admins[1-i].UserID.String())
		return err
	}))

	assert.Equal(t, map[domain.Code]int{"": 1, domain.InvalidTransition: 1}, outcomes)
	_, err := h.Team.SetUser(t.Context(), h.Person, "owner", team.UserChange{Admin: new(false)})
	domaintest.Refused(t, domain.InvalidTransition, err)
}

func TestAMemberNeedsAMaintainerToWeakenAGateOrTakeAClaim(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.working()
	mia, lead, journey := h.Member("mia"), h.WithRole("lead", domain.Maintainer), h.SaveJourney(domaintest.Journey("main", "", "a"))

	_, err := h.Evaluator.DisableJourney(t.Context(), mia, journey)
	domaintest.Refused(t, domain.ApprovalRequired, err)
	for count, actor := range []domain.Actor{mia, lead} {
		waiting, err := h.Inbox.Count(t.Context(), actor)
		require.NoError(t, err)
		assert.Equal(t, count, waiting)
	}
	_, err = h.Lifecycle.Release(t.Context(), mia, "T-1", lifecycle.ReleaseRequest{Force: true})
	domaintest.Refused(t, domain.Forbidden, err)
	_, err = h.Access.CreateToken(t.Context(), lead, access.TokenRequest{Name: "hers", User: "mia@example.com"})
	domaintest.Refused(t, domain.Forbidden, err)

	h.must(h.Evaluator.DisableJourney(t.Context(), lead, journey))
	h.must(h.Lifecycle.Release(t.Context(), lead, "T-1", lifecycle.ReleaseRequest{Force: true}))
}

func TestAnAdminSetsUpAServiceAccountWithFormsAlone(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	admin := h.browser(h.Person)

	assert.Contains(t, admin.do("POST", "/users", "name=ci&service=true").body, "Service account")
	assert.Contains(t, admin.submit("/members", url.Values{"email": {"nobody@example.com"}}).body, `value="nobody@example.com"`)
	assert.Equal(t, http.StatusOK, admin.submit("/members", url.Values{"email": {"ci"}, "role": {"viewer"}}).status)
	secret := regexp.MustCompile(`sxa_\w+`).FindString(admin.do("POST", "/tokens?user=ci", "name=gate&kind=personal&days=90").body)
	ci := h.anonymous().with("Authorization", "Bearer "+secret)
	assert.Empty(t, ci.do("GET", h.api+"/tasks", "").code(t))
	assert.Equal(t, domain.Forbidden, ci.do("POST", h.api+"/tasks", `{"title":"t"}`).code(t))
	assert.Contains(t, admin.do("GET", "/tokens?user=ci", "").body, "used just now")

	h.Advance(91 * 24 * time.Hour)
	assert.Equal(t, domain.Unauthenticated, ci.do("GET", h.api+"/tasks", "").code(t))
	log := admin.do("GET", "/audit?verify=true", "").body
	assert.Contains(t, log, "The audit log is whole")
	assert.Contains(t, log, "signed in by a link")
	assert.NotContains(t, log, secret)
}

func TestTheSettingsFormSavesOnlyWhatWasEditedAndAViewerSeesEveryPage(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	form := url.Values{"name": {"stale"}, "was_name": {"stale"}, "review": {"person"}, "was_review": {"none"}}
	viewer := h.browser(h.WithRole("vic", domain.Viewer))

	assert.Equal(t, http.StatusForbidden, viewer.submit("/settings", form).status)
	assert.Equal(t, http.StatusOK, h.browser(h.Person).submit("/settings", form).status)

	assert.Equal(t, "project", h.As("").Workspace.Name)
	assert.Equal(t, domain.PersonReview, h.As("").Workspace.Review)
	for _, page := range []string{"/inbox", "/plans", "/board", "/tasks/" + h.Task(), "/agents", "/channels/T-1", "/evaluator", "/activity", "/members"} {
		viewer.page(page)
	}
	assert.Equal(t, http.StatusForbidden, viewer.do("GET", h.pages+"/audit", "").status)
}

func TestAViewersAgentReadsWithNoSession(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	inHost := h.withToken(h.WithRole("val", domain.Viewer), access.TokenRequest{}).with("Sinaris-Session", "claude:new")

	assert.Empty(t, inHost.do("GET", h.api+"/tasks", "").code(t))
	assert.Equal(t, domain.Forbidden, inHost.do("POST", h.api+"/tasks/claim", "").code(t))
	assert.Empty(t, h.Events("session.registered"))
}
