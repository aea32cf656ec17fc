package handlers_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/web/taskpage"
)

func (c caller) submit(path string, form url.Values) reply {
	return c.do("POST", c.hub.pages+path, form.Encode())
}

func TestPagesNeedASignInAndALinkGivesOneOnce(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	link, err := h.Access.CreateLoginLink(t.Context(), h.Person)
	require.NoError(t, err)
	browser := h.anonymous()

	for _, c := range []caller{browser, h.owner()} {
		before := c.do("GET", h.pages+"/board", "")
		assert.Equal(t, http.StatusUnauthorized, before.status)
		assert.Contains(t, before.body, "sinaris hub login")
	}

	board := browser.do("GET", link, "")
	assert.Contains(t, board.body, "No tasks yet")
	assert.Contains(t, board.header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self'")
	assert.NotContains(t, board.header.Get("Content-Security-Policy"), "unsafe")
	assert.Equal(t, http.StatusUnauthorized, h.anonymous().do("GET", link, "").status)

	address, err := url.Parse(h.url)
	require.NoError(t, err)
	copied := h.anonymous().with("Cookie", browser.client.Jar.Cookies(address)[0].String())
	require.Equal(t, http.StatusOK, copied.do("GET", "/workspaces", "").status)
	browser.do("POST", "/logout", "")
	assert.Equal(t, http.StatusUnauthorized, copied.do("GET", "/workspaces", "").status)
}

func TestAFormFromAnotherSiteOrPortIsRefused(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	browser, form := h.browser(h.Person), url.Values{"title": {"forged"}, "priority": {"2"}}

	for name, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "http://127.0.0.1:1"} {
		assert.Equal(t, http.StatusForbidden, browser.with(name, value).submit("/tasks/new", form).status)
	}

	assert.Empty(t, h.AllTasks(listing.ListRequest{}))
}

func TestAPersonWorksATaskWithFormsAlone(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	browser := h.browser(h.Person)
	h.Task()

	refused := browser.submit("/tasks/new", url.Values{"title": {"Typed"}, "body": {"at length"}, "priority": {"1"}, "depends_on": {"T-9"}})
	assert.Equal(t, http.StatusNotFound, refused.status)
	assert.Contains(t, refused.body, "has no task T-9")
	assert.Contains(t, refused.body, ">at length</textarea>")

	browser.submit("/tasks/new", url.Values{"title": {"Typed"}, "priority": {"1"}, "labels": {"a b, c"}, "criteria": {"Works\r\n$ make test"}})
	assert.Contains(t, browser.submit("/tasks/T-2/notes", url.Values{"body": {"**bold**"}}).body, "<strong>bold</strong>")
	browser.submit("/tasks/T-2/claim", nil)
	assert.Contains(t, browser.submit("/tasks/T-1/claim", nil).body, "already holds T-2")
	assert.Contains(t, browser.submit("/tasks/T-2/complete", url.Values{"message": {"too little"}}).body, ">too little</textarea>")
	browser.submit("/tasks/T-2/complete", url.Values{"message": {"Criteria: yes\r\nRisk: no"}, "waive": {"Run by hand"}})

	done := h.Show("T-2").Task
	assert.Equal(t, task.Done, done.Status)
	assert.Equal(t, []string{"a b", "c"}, done.Labels)
	assert.Equal(t, []task.Criterion{{Text: "Works", Check: "make test"}}, done.Criteria)
}

func TestAPersonFreesAStuckClaimFromTheHub(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Claim(h.Agent("stuck"), h.Task())
	browser := h.browser(h.Person)

	dragged := browser.submit("/tasks/T-1/release", url.Values{"dragged": {"true"}})
	assert.Contains(t, dragged.body, "only its owner, stuck, may release T-1")
	assert.Contains(t, dragged.body, "Force release")

	browser.submit("/tasks/T-1/release", url.Values{"force": {"true"}, "attempt": {"1"}})
	assert.True(t, h.Show("T-1").Task.Ready)
}

func TestSavingAgainAfterAConflictKeepsTheOtherEdit(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	browser := h.browser(h.Person)
	form := taskpage.EditForm(h.Show(h.Create(task.CreateRequest{Title: "t", Body: "a\nb", Labels: []string{"with, comma"}})).Task).Values
	_, err := h.Tasks.Update(t.Context(), h.Person, "T-1", task.UpdateRequest{Body: new("theirs")})
	require.NoError(t, err)
	form.Set("title", "mine")
	form.Set("body", "a\r\nb")

	conflict := browser.submit("/tasks/T-1/edit", form)
	require.Equal(t, http.StatusConflict, conflict.status)
	assert.Contains(t, conflict.body, `value="mine"`)
	form.Set("revision", regexp.MustCompile(`name="revision" value="(\d+)"`).FindStringSubmatch(conflict.body)[1])
	browser.submit("/tasks/T-1/edit", form)

	saved := h.Show("T-1").Task
	assert.Equal(t, "mine", saved.Title)
	assert.Equal(t, "theirs", saved.Body)
	assert.Equal(t, []string{"with, comma"}, saved.Labels)
}

func TestTheBoardsFiltersAreInItsURL(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Create(task.CreateRequest{Title: "Epic"})
	h.Create(task.CreateRequest{Title: "Fix login", Parent: "T-1", Labels: []string{"bug & more"}, Priority: new(int32(0))})
	h.Claim(h.Agent("ann"), h.Create(task.CreateRequest{Title: "Other"}))
	browser := h.browser(h.Person)

	for query, want := range map[string][]string{
		"": {"T-1", "T-2", "T-3"}, "q=LOGIN": {"T-2"}, "label=bug+%26+more": {"T-2"}, "priority=0": {"T-2"},
		"parent=T-1": {"T-2"}, "owner=ann": {"T-3"}, "q=login&owner=ann": nil,
	} {
		var cards []string
		for _, match := range regexp.MustCompile(`id="card-(T-\d+)"`).FindAllStringSubmatch(browser.do("GET", h.pages+"/board?"+query, "").body, -1) {
			cards = append(cards, match[1])
		}
		assert.Equal(t, want, cards, query)
	}
	assert.Contains(t, html.UnescapeString(browser.do("GET", h.pages+"/board?q=login", "").body), "/tasks/T-2?q=login")
}

func TestAFormThatIsSentAgainActsOnce(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	browser := h.browser(h.Person)
	once := regexp.MustCompile(`name="once" value="(\w+)"`).FindStringSubmatch(browser.do("GET", h.pages+"/tasks/new", "").body)[1]

	for range 2 {
		assert.Contains(t, browser.submit("/tasks/new", url.Values{"title": {"t"}, "priority": {"2"}, "once": {once}}).body, `data-task="T-1"`)
	}

	assert.Len(t, h.AllTasks(listing.ListRequest{}), 1)
}

func TestTheWorkspacesPageAndSwitcherShowEachCheckoutsAssets(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	report := `{"machine":"desk","root":"/src/<b>shop","assets":"upgrade_available","version":"0.0.9","hosts":["codex"]}`
	require.Empty(t, h.owner().do("POST", h.api+"/checkouts", report).code(t))

	page := h.browser(h.Person).do("GET", "/workspaces", "").body

	assert.Equal(t, 2, strings.Count(page, ">upgrade available<"))
	assert.Contains(t, page, ">0.0.9 /src/&lt;b&gt;shop<")
	assert.Contains(t, page, "desk · 0.0.9 · codex")
}
