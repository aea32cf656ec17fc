package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func TestAnAgentDoesTheWholeJobOverHTTP(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	agent := h.withToken(h.Person, access.TokenRequest{Agent: true})

	assert.Contains(t, agent.do("POST", h.api+"/sessions", `{"alias": "curl"}`).body, `"alias":"curl"`)
	agent = agent.with("Sinaris-Session", "curl")
	created := agent.do("POST", h.api+"/tasks", `{"title": "t", "criteria": [{"text": "works", "check": "true"}]}`)
	assert.Contains(t, created.body, `{"ok":true,"data":{"task":{"id":"T-1"`)
	assert.Contains(t, agent.do("POST", h.api+"/tasks/claim", "").body, `"status":"in_progress"`)
	assert.Equal(t, domain.EvidenceRequired, agent.do("POST", h.api+"/tasks/T-1/complete", `{"message": "done"}`).code(t))
	complete := func(fingerprint string) reply {
		return agent.do("POST", h.api+"/tasks/T-1/complete", `{"message": "Criteria: a\nRisk: b", "fingerprint": "`+fingerprint+`"}`)
	}
	assert.Equal(t, domain.ProofRequired, complete("v1").code(t))
	assert.Contains(t, agent.do("GET", h.api+"/tasks/current/context", "").body, `"checks":[{"command":"true","proof":null}]`)
	agent.do("POST", h.api+"/tasks/T-1/proofs", `{"fingerprint": "v1", "runs": [{"command": "true", "exit_status": 0}]}`)
	assert.Equal(t, domain.ProofRequired, complete("").code(t))
	assert.Equal(t, domain.ProofRequired, complete("v2").code(t))
	assert.Regexp(t, `"status":"done".*"proof":"weak","doubts":\[\{"code":"reported_only".*"unblocked":\[\]`, complete("v1").body)
	assert.Equal(t, domain.NoReadyTask, agent.do("POST", h.api+"/tasks/claim", "{}").code(t))
	assert.Regexp(t, `"seq":6,"type":"task.completed","task_id":"T-1".*"at":"[\d-]+T[\d:.]+Z"`, agent.do("GET", h.api+"/events?after=4", "").body)
}

func TestEveryOperationNeedsAToken(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	callers := []caller{h.anonymous(), h.anonymous().with("Authorization", "Bearer sxp_wrong"), h.browser(h.Person)}

	for _, op := range h.operations() {
		if op.path == "/api/logins" || op.path == "/api/logins/claim" {
			continue // They are how one is got.
		}
		for _, c := range callers {
			reply := c.do(op.method, op.in(h.Person.Workspace.ID.String(), "T-1"), "{}")
			assert.Equal(t, domain.Unauthenticated, reply.code(t), op)
			assert.Equal(t, http.StatusUnauthorized, reply.status)
		}
	}
}

func TestAWorkspaceThatMayNotBeSeenLooksLikeOneThatDoesNotExist(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	secret := h.OtherWorkspace()
	secret.Claim(secret.Agent("secret-alias"), secret.Create(task.CreateRequest{Title: "secret title"}))
	hidden, absent := secret.Person.Workspace.ID.String(), domain.NewID().String()
	scoped := h.withToken(h.Person, access.TokenRequest{Workspace: &h.Person.Workspace.ID})
	outsider := h.Outsider()
	eventsBefore := secret.Events("")

	routes := append(h.operations(), operation{"GET", "/api/workspaces/{workspaceId}/ws"})
	for _, c := range []caller{scoped, h.withToken(outsider, access.TokenRequest{})} {
		for _, op := range routes {
			if strings.Contains(op.path, "{workspaceId}") {
				reply := c.do(op.method, op.in(hidden, "T-1"), "{}")
				assert.Equal(t, http.StatusNotFound, reply.status, op)
				assert.Equal(t, c.do(op.method, op.in(absent, "T-1"), "{}").body, reply.body, op)
			}
		}
		assert.NotContains(t, c.do("GET", "/api/workspaces", "").body, hidden)
	}
	browser := h.browser(outsider)
	for _, page := range []string{"/board", "/activity", "/tasks/T-1", "/tasks/T-1/edit"} {
		reply := browser.do("GET", "/workspaces/"+hidden+page, "")
		assert.Equal(t, http.StatusNotFound, reply.status)
		assert.Equal(t, browser.do("GET", "/workspaces/"+absent+page, "").body, reply.body)
	}
	assert.NotContains(t, browser.do("GET", "/workspaces", "").body, hidden)
	assert.Equal(t, eventsBefore, secret.Events(""))

	// Its ids mean nothing in the workspace that the token may see.
	session := secret.As("secret-alias").Session.ID.String()
	for _, path := range []string{"/tasks/T-1", "/why/T-1", "/sessions/" + session, "/tasks?owner=" + session} {
		assert.Equal(t, domain.NotFound, scoped.do("GET", h.api+path, "").code(t), path)
	}
	assert.Equal(t, domain.NotFound, scoped.with("Sinaris-Session", session).do("POST", h.api+"/tasks/claim", "").code(t))
	assert.Equal(t, domain.NotFound, scoped.do("POST", h.api+"/tasks", `{"title": "t", "depends_on": ["T-1"]}`).code(t))
}

func TestARouteWithNoWorkspaceIsGoneAndNamesTheScopedOne(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	for path, scoped := range map[string]string{
		"/api/tasks": "/tasks", "/api/tasks/T-1/complete": "/tasks/T-1/complete", "/api/agents": "/sessions", "/api/events": "/events",
	} {
		for _, method := range []string{"GET", "POST"} {
			reply := h.anonymous().do(method, path, "")
			assert.Equal(t, http.StatusGone, reply.status)
			assert.Equal(t, domain.Gone, reply.code(t))
			assert.Contains(t, reply.body, "/api/workspaces/{workspaceId}"+scoped)
		}
	}
	assert.Equal(t, domain.NotFound, h.owner().do("GET", "/api/nonsense", "").code(t))
	assert.Equal(t, domain.Usage, h.owner().do("DELETE", h.api+"/tasks", "").code(t))
	for _, path := range []string{"/healthz", "/readyz"} {
		assert.Empty(t, h.anonymous().do("GET", path, "").code(t))
	}
}

func TestAnIdempotencyKeyGivesTheFirstAnswerAndOnlyToTheSameRequest(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	keyed := h.owner().with("Idempotency-Key", "one")

	first := keyed.do("POST", h.api+"/tasks", `{"title": "t"}`)

	assert.Equal(t, first.body, keyed.do("POST", h.api+"/tasks", `{ "title":"t" }`).body)
	assert.Equal(t, domain.IDConflict, keyed.do("POST", h.api+"/tasks", `{"title": "other"}`).code(t))
	assert.Len(t, h.AllTasks(listing.ListRequest{}), 1)
}

func TestARefusalNamesTheFieldOrTheLimit(t *testing.T) {
	t.Parallel()
	h := newHub(t)

	wrong := h.owner().do("POST", h.api+"/tasks", `{"title": "t", "priority": 9}`)
	require.Equal(t, domain.Invalid, wrong.code(t))
	assert.Contains(t, wrong.body, `"field":"priority"`)

	huge := h.owner().do("POST", h.api+"/tasks", `{"title": "`+strings.Repeat("x", domain.MaxRequestBytes)+`"}`)
	assert.Equal(t, domain.TooLarge, huge.code(t))
	assert.Equal(t, http.StatusRequestEntityTooLarge, huge.status)
}
