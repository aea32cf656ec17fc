//go:build browser

package e2e_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

func newProject(t *testing.T, titles ...string) project {
	t.Helper()
	p := newShell(t).withOutsideDatabase().startProject()
	p.must("agent", "register", "--alias", "ann")
	for _, title := range titles {
		p.must("task", "create", "--title", title)
	}
	return p
}

func TestBrowserShowsAClaimMadeInTheCLIWithNoReload(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	board := p.openTab(t)
	board.awaitText("#no-tasks h2", "No tasks yet")

	p.must("task", "create", "--title", "First")
	p.must("task", "create", "--title", "Second", "--depends-on", "T-1")
	board.awaitCard("T-2", "blocked")
	p.must("task", "claim", "--session", "ann")
	board.awaitCard("T-1", "in_progress")
	board.awaitText("#card-T-1 .owner", "ann")

	p.must("task", "complete", "--session", "ann", "--message", domaintest.Report)
	board.awaitCard("T-1", "done")
	board.awaitCard("T-2", "ready")

	board.click(`a[href$="/activity"]`)
	board.awaitText(".event .summary", "unblocked")
	p.must("task", "claim", "--session", "ann")
	board.awaitText(".event .summary", "claimed")
}

func TestBrowserFollowsSixteenSessionsToTheEnd(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	board := p.openTab(t)
	p.must("import", "beads", writeBacklog(t, 100, false))

	p.drain(16)

	board.awaitText("#lane-of-done .count", "100")
	board.await(`document.querySelectorAll(".card").length`, "30")
	board.click("#more-done a")
	board.await(`document.querySelectorAll(".card").length`, "100")
}

func TestBrowserKeepsUsersTextAsText(t *testing.T) {
	t.Parallel()
	const title = `<script>window.ran = 1</script><img src=x onerror="window.ran = 1">` + "\x1b[31m"
	p := newProject(t)
	board := p.openTab(t)

	p.must("task", "create", "--title", title, "--label", `"><b id=bold>`, "--body", title+"\n\n[link](javascript:window.ran=1)")
	board.awaitText("#open-T-1", title)
	board.click("#open-T-1")

	board.awaitText(".task-title", title)
	board.await(`document.querySelector("#body a").getAttribute("href")`, "")
	board.await(`[window.ran, document.querySelector("body script, body img, #bold")].some(Boolean)`, "false")
}

func TestBrowserKeepsDraftFocusAndScrollThroughLiveUpdates(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.must("import", "beads", writeBacklog(t, 100, false))
	board := p.openTab(t)
	board.click("#open-T-11")
	board.write("#note", "half a thou")
	board.await(`document.querySelector("#lane-of-ready .cards").scrollTop = 300`, "300")
	board.await(`document.getElementById("card-T-11").marked = true`, "true")

	p.must("task", "note", "T-11", "--session", "ann", "--body", "from the CLI")
	board.awaitText("#notes .prose", "from the CLI")

	board.await(`document.querySelector("#lane-of-ready .cards").scrollTop`, "300")
	board.await(`document.getElementById("card-T-11").marked`, "true")
	board.run(chromedp.KeyEvent("ght"))
	board.await(`document.getElementById("note").value`, "half a thought")
	board.click("#note-form button")
	board.awaitText("#notes .entry:last-of-type .prose", "half a thought")
	board.await(`document.getElementById("note").value`, "")
}

func TestBrowserShowsALostConnectionAndCatchesUp(t *testing.T) {
	t.Parallel()
	p := newProject(t, "First")
	board := p.openTab(t)

	p.must("hub", "stop")
	board.awaitText("#connection", "Reconnecting…")
	// The claim is made through a Hub on another port, so no socket can have carried it.
	p.must("hub", "--detach")
	p.must("task", "claim", "--session", "ann")
	p.must("hub", "stop")
	p.must("hub", "--detach", "--listen", strings.TrimPrefix(p.hub.URL, "http://"))

	board.awaitText("#connection", "Live")
	board.awaitCard("T-1", "in_progress")
}

func TestBrowserShowsALapsedLeaseThoughNoEventSaysSo(t *testing.T) {
	t.Parallel()
	p := newProject(t, "First")
	board := p.openTab(t)
	p.must("workspace", "set", "lease=2s")

	p.must("task", "claim", "--session", "ann")

	board.awaitText("#lane-of-ready #card-T-1 .tag", "Lease lapsed")
}

func TestBrowserCreatesEditsAndMovesATask(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	board := p.openTab(t)

	board.run(chromedp.KeyEvent("c"))
	board.await("document.activeElement.id", "title")
	board.run(chromedp.KeyEvent("Typed" + kb.Enter))
	board.awaitText(".task-title", "Typed")
	board.click("#edit-task")
	board.await("document.activeElement.id", "title")
	board.run(chromedp.KeyEvent(" twice" + kb.Enter))
	board.awaitText("#open-T-1", "Typed twice")
	board.run(chromedp.KeyEvent(kb.Escape))
	board.await(`location.pathname.split("/").pop()`, "board")

	board.drag("T-1", "done")
	board.awaitText("#notice strong", "only its owner may complete T-1, and no one has claimed it")
	board.drag("T-1", "in_progress")
	board.awaitCard("T-1", "in_progress")
	board.drag("T-1", "done")
	board.await("document.activeElement.id", "message")
	board.run(chromedp.KeyEvent("seen" + kb.ArrowDown + kb.End + "none"))
	board.click("#report-form button")
	board.awaitCard("T-1", "done")

	assert.Equal(t, "Criteria: seen\nRisk: none", run[task.Detail](p.shell, "task", "show", "T-1").Attempts[0].Message)
}

func TestBrowserSearchesAsYouTypeAndKeepsItInTheURL(t *testing.T) {
	t.Parallel()
	p := newProject(t, "Fix login", "Write docs")
	board := p.openTab(t)

	board.run(chromedp.Focus(chromedp.CSS("#search")), chromedp.KeyEvent("login"))

	board.await("location.search", "?q=login")
	board.await(`[...document.querySelectorAll(".card")].map((card) => card.id)`, "card-T-1")
	board.await("history.back()", "undefined")
	board.awaitCard("T-2", "ready")
	board.await(`document.getElementById("search").value`, "")
}

func TestBrowserGivesADraftBackAfterALookElsewhere(t *testing.T) {
	t.Parallel()
	p := newProject(t, "First", "Second")
	board := p.openTab(t)
	board.click("#open-T-1")
	board.write("#note", "half a thought")

	board.click("#open-T-2")
	board.awaitText(".task-title", "Second")
	board.await(`document.getElementById("note").value`, "")
	board.click("#open-T-1")

	board.await(`document.getElementById("note").value`, "half a thought")
}

func TestBrowserSaysWhyItNoLongerUpdates(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	board := p.openTab(t)
	board.await(`fetch("/logout", {method: "POST", redirect: "manual"}).then(() => window.out = true) && true`, "true")
	board.await("window.out", "true")

	p.must("task", "create", "--title", "Unseen")

	board.await(`document.getElementById("notice").textContent.includes("not signed in")`, "true")
}

func TestBrowserListsAWorkspaceAsSoonAsItExists(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	board := p.openTab(t)
	board.click(".switcher")
	board.click(`#switcher a[href="/workspaces"]`)
	board.awaitText("#toolbar h1", "Workspaces")

	p.must("init", "--new", "--name", "second")

	board.awaitText("#workspaces li:last-child strong", "second")
}
