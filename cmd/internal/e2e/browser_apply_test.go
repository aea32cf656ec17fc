//go:build browser

package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/domaintest"
)

func TestBrowserOffersAWaiverWhenAnUnprovedCardIsDraggedToDone(t *testing.T) {
	p, agents := startGitProject(t, 1)
	for range 2 {
		p.must("task", "create", "--title", "t", "--check", "false")
	}
	p.must("task", "claim")
	agents[0].must("task", "claim")
	board := p.openTab(t)
	board.awaitCard("T-2", "in_progress")

	board.drag("T-1", "done")
	board.run(chromedp.SetValue(chromedp.CSS("#message"), domaintest.Report))
	board.write("#waive", "Checked by hand")
	board.click("#report-form button")
	board.awaitText("#card-T-1 .tag", "Waived")
	board.awaitText(".check p", "Checked by hand")
	board.click("#close-panel")
	board.await(`document.querySelector(".panel")`, "null")

	board.drag("T-2", "done")
	board.write("#waive", "It needs a GPU")
	board.click("#waiver-form button")
	board.awaitText(".check p", "It needs a GPU")
	agents[0].must("task", "complete", "--message", domaintest.Report)
	board.awaitCard("T-2", "done")
}

func TestBrowserAnswersAQuestionAndReviewsTheResult(t *testing.T) {
	p, agents := startGitProject(t, 1)
	p.must("workspace", "set", "review=person")
	p.must("task", "create", "--title", "t", "--check", "test -e file && echo '<b>fine</b>'")
	board := p.openTab(t)
	agents[0].must("task", "claim")
	agents[0].must("task", "decision-request", "--question", "Hyphens?", "--option", "Once", "--option", "<i>Twice</i>")

	board.awaitText("#card-T-1 .tag", "Needs you")
	board.click("#open-T-1")
	board.click(".options button:last-child")
	board.awaitText("#decisions .remark .prose", "<i>Twice</i>")
	board.awaitCard("T-1", "in_progress")

	require.NoError(t, p.sh("echo '<u>new</u>' >file"))
	agents[0].must("task", "complete", "--verify", "--message", domaintest.Report)
	board.awaitText(".check pre", "<b>fine</b>")
	board.awaitText("#diff ins", "+<u>new</u>")
	board.write("#review", "Once more")
	board.click("#request-changes")
	board.awaitCard("T-1", "in_progress")

	agents[0].must("task", "complete", "--message", domaintest.Report+" still")
	board.awaitText("#diff ins", "+<u>new</u>")
	board.click("#approve")
	board.awaitCard("T-1", "done")
	board.awaitText("#card-T-1 .tag", "Proved")
}
