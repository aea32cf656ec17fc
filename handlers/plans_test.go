package handlers_test

import (
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func (c caller) postJSON(path string, body any) reply {
	content, err := json.Marshal(body)
	require.NoError(c.hub.t, err)
	return c.do("POST", c.hub.api+path, string(content))
}

func (c caller) page(path string) string {
	c.hub.t.Helper()
	page := c.do("GET", c.hub.pages+path, "")
	require.Equal(c.hub.t, http.StatusOK, page.status, path)
	return page.body
}

func TestSkippingAStageGetsTheSameRefusalByEveryRoute(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Milestone("m")
	h.Save(Design("first", "milestone: m", "a"))
	h.Save(Design("second", "milestone: m", "b"))
	_, err := h.Lifecycle.Claim(t.Context(), h.Person, lifecycle.ClaimRequest{Task: "T-2"})
	refusal := Refused(t, domain.NotReady, err)

	byAPI := h.owner().postJSON("/tasks/claim", lifecycle.ClaimRequest{Task: "T-2"})
	byDrag := h.browser(h.Person).submit("/tasks/T-2/claim", url.Values{"dragged": {""}})

	assert.Equal(t, domain.NotReady, byAPI.code(t))
	assert.Equal(t, byAPI.status, byDrag.status)
	assert.Contains(t, byAPI.body, refusal.Message)
	assert.Contains(t, byDrag.body, html.EscapeString(refusal.Message))
	assert.Equal(t, task.Open, h.Show("T-2").Task.Status)
}

func TestTheAPIRunsTheSameGates(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	owner := h.owner()
	unready := plan.PublishRequest{File: SampleFile("phases/json-output")}

	saved := owner.postJSON("/phases", unready)
	assert.Equal(t, domain.GateFailed, saved.code(t))
	assert.Equal(t, owner.postJSON("/phases/check", unready).body, saved.body)

	unready.Content = strings.Repeat("x", domain.MaxDocumentBytes+1)
	assert.Equal(t, domain.TooLarge, owner.postJSON("/phases", unready).code(t))
}

func TestADocumentIsInertOnEveryPageThatShowsIt(t *testing.T) {
	t.Parallel()
	const tag = `<img src=x onerror=alert(1)>`
	const hostile = "<script>alert(1)</script>\n\n" + tag + " [a](javascript:alert(1)) [b](JaVaScRiPt&#58;alert(1)) <javascript:alert(1)>\n\n<!-- --> " + tag
	h := newHub(t)
	guide := Edited(SampleFile("context/project"), "Writers who", hostile, "# Tally", "# "+tag, "Count words from", tag)
	_, err := h.Plans.PublishGuide(t.Context(), h.Person, plan.GuideRequest{Files: document.Files{guide}})
	require.NoError(t, err)
	h.Propose(Edited(Proposal("p", "context_action: record_decision\nnote: </pre>"+tag), "Some words.", hostile, "Proposal of", tag))
	h.Save(Edited(Design("d", "milestone: first-release", "a", "b a"), "Some words.", hostile, "Build", tag, "Design of", tag))
	browser := h.browser(h.Person)

	for _, path := range []string{"/plans", "/plans/guide", "/plans/P-1", "/plans/M-1", "/plans/PH-1", "/plans/PH-1?diff=true", "/board", "/activity"} {
		page := browser.page(path)
		assert.Contains(t, page, "&lt;img", path)
		assert.NotRegexp(t, `(?i)<img|<script>|href="javascript`, page, path)
	}
}

func TestAPlanPageShowsEachRevisionAndItsDifference(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	browser := h.browser(h.Person)
	assert.Contains(t, browser.page("/plans"), "sinaris guide new")
	h.Milestone("m")
	h.Save(Design("d", "milestone: m", "a"))
	h.Save(Edited(Design("d", "milestone: m", "a"), "a works", "a flies"))

	assert.Contains(t, browser.page("/plans/PH-1"), "a flies")
	assert.NotContains(t, browser.page("/plans/PH-1?revision=1"), "a flies")
	assert.Contains(t, browser.page("/plans/PH-1?diff=true"), "<del>-- Criterion: a works.\n</del><ins>+- Criterion: a flies.\n</ins>")
	for _, path := range []string{"/plans/PH-1?revision=3", "/plans/PH-1?revision=x", "/plans/PH-2", "/plans/guide", "/plans/nothing/edit"} {
		assert.Equal(t, http.StatusNotFound, browser.do("GET", h.pages+path, "").status, path)
	}
}

func TestTheBoardFiltersByMilestoneAndPhase(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Milestone("m")
	h.Save(Design("first", "milestone: m", "a"))
	h.Save(Design("second", "milestone: m", "b"))
	h.Task()
	browser := h.browser(h.Person)

	for query, cards := range map[string]int{"": 3, "milestone=M-1": 2, "milestone=m&phase=PH-2": 1, "phase=first": 1} {
		assert.Equal(t, cards, strings.Count(browser.page("/board?"+query), `class="card"`), query)
	}
}

func TestAPersonCarriesOutAndRejectsProposalsWithForms(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Propose(Proposal("p", "milestone: m\ncontext_action: [create_milestone, update_milestone, record_decision]"))
	browser := h.browser(h.Person)
	assert.Equal(t, 3, strings.Count(browser.page("/plans/P-1"), "Do it here"))

	refused := browser.submit("/plans/milestones/new", url.Values{"key": {"!"}, "title": {"Typed with care"}})
	assert.Equal(t, http.StatusUnprocessableEntity, refused.status)
	assert.Contains(t, refused.body, `value="Typed with care"`)

	browser.submit("/plans/milestones/new", url.Values{"key": {"m"}, "title": {"First"}, "proposal": {"P-1"}})
	stale := browser.submit("/plans/M-1/edit", url.Values{"title": {"Second"}, "revision": {"7"}})
	assert.Contains(t, stale.body, `name="revision" value="1"`)
	browser.submit("/plans/M-1/edit", url.Values{"title": {"Second"}, "revision": {"1"}, "proposal": {"P-1"}})
	browser.submit("/plans/decisions/new", url.Values{"question": {"Which shell?"}, "answer": {"POSIX"}, "proposal": {"P-1"}})
	assert.NotContains(t, browser.page("/plans/P-1"), "still owes")
	assert.Contains(t, browser.page("/plans/decisions"), "Which shell?")

	assert.Contains(t, browser.submit("/plans/P-1/reject", url.Values{"reason": {"Not this year"}}).body, "Not this year")
	assert.Contains(t, browser.page("/plans/proposals?status=rejected"), "Proposal of p")
}
