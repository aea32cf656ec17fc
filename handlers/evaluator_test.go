package handlers_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/evaluator"
)

func TestNoRouteLetsAnAgentOpenTheGateOnWhatWaitsForAPerson(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.RunJourney(h.SaveJourney(domaintest.Journey("main", "", "person")), "v1")
	h.StartRun(h.Agent("ann"), "main", "v1")
	bodies := []string{`{}`, `{"reason":"x","fingerprint":"v1"}`, `{"checkpoint":1,"passed":true,"note":"x","fingerprint":"v1"}`, `{"allow":true}`}

	for _, agent := range []caller{
		h.withToken(h.Person, access.TokenRequest{Agent: true}), h.owner().with("Sinaris-Session", "ann"), h.owner().with("Sinaris-Host", "claude"),
	} {
		for _, path := range []string{"/evaluator/runs/R-1/approve", "/evaluator/runs/R-1/reject", "/journeys/J-1/waive", "/evaluator/runs/R-2/record"} {
			body := map[string]string{"/journeys/J-1/waive": bodies[1], "/evaluator/runs/R-2/record": bodies[2]}[path]
			assert.Equal(t, domain.Forbidden, agent.do("POST", h.api+path, body).code(t), path)
		}
		for _, path := range []string{"/evaluator/R-1/review", "/evaluator/J-1/waive", "/inbox/R-1"} {
			form := url.Values{"act": {"sign-off"}, "reason": {"x"}, "fingerprint": {"v1"}}
			assert.Equal(t, http.StatusUnauthorized, agent.submit(path, form).status, path)
		}
	}
	agent := h.withToken(h.Person, access.TokenRequest{Agent: true}).with("Sinaris-Session", "ann")
	for _, op := range h.operations() {
		for _, id := range []string{"R-1", "R-2", "J-1", "D-1"} {
			for _, body := range bodies {
				agent.do(op.method, op.in(h.Person.Workspace.ID.String(), id), body)
			}
		}
	}

	assert.Equal(t, domain.GateFailed, agent.do("POST", h.api+"/evaluator/gate", `{"fingerprint":"v1"}`).code(t))
}

func TestAPersonWaivesSignsOffAndOpensTasksOnTheEvaluatorPage(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	person, root := h.browser(h.Person), "/evaluator"
	assert.Contains(t, person.page(root), "No journeys yet")
	h.RunJourney(h.SaveJourney(domaintest.Journey("main", "", "echo <b>", "person")), "v1", "echo <b>")
	assert.Contains(t, person.page(root), "failed on this content, in R-1")
	for _, path := range []string{"/R-1", "/J-1", "/J-1?diff=true", "/report"} {
		assert.NotContains(t, person.page(root+path), "<b>", path)
	}

	assert.Contains(t, person.submit(root+"/R-1/tasks", nil).body, "T-1</a> is to mend it")
	assert.Contains(t, person.submit(root+"/J-1/waive", url.Values{"reason": {"Tried"}, "fingerprint": {"v1"}}).body, "The gate is open")
	assert.Contains(t, person.page(root+"/report.md"), "Waived by owner: Tried")
	h.RunJourney("main", "v2")
	assert.Contains(t, person.page(root), "The gate is closed")
	assert.Contains(t, person.submit(root+"/R-2/review", url.Values{"act": {"sign-off"}}).body, "The gate is open")
	assert.Contains(t, person.submit(root+"/J-1/disable", nil).body, "no required journey")
}

func TestEvidenceAtItsLimitArrivesWholeAndOnlyForMembers(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	run := h.StartRun(h.Person, h.SaveJourney(domaintest.Journey("main", "", "agent")), "v1")
	attach := func(size int) domain.Code {
		body := `{"checkpoint":1,"name":"a\"b.bin","content":"` + base64.StdEncoding.EncodeToString(make([]byte, size)) + `"}`
		return h.owner().do("POST", h.api+"/evaluator/runs/"+run+"/evidence", body).code(t)
	}

	assert.Equal(t, domain.TooLarge, attach(domain.MaxEvidenceBytes+1))
	require.Empty(t, attach(domain.MaxEvidenceBytes))

	result, err := h.Evaluator.ShowRun(t.Context(), h.Person, run)
	require.NoError(t, err)
	path := h.pages + "/evaluator/evidence/" + result.Run.Checkpoints[0].Evidence[0].ID.String()
	served := h.browser(h.Person).do("GET", path, "")
	assert.Len(t, served.body, domain.MaxEvidenceBytes)
	assert.Equal(t, evaluator.BinaryType, served.header.Get("Content-Type"))
	assert.Equal(t, `attachment; filename="a\"b.bin"`, served.header.Get("Content-Disposition"))
	assert.Contains(t, served.header.Get("Content-Security-Policy"), "sandbox")
	assert.Equal(t, http.StatusNotFound, h.browser(h.Outsider()).do("GET", path, "").status)
}
