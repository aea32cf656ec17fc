//go:build browser

package e2e_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBrowserSaysWhomAnActWakesAndFollowsTheWake(t *testing.T) {
	t.Parallel()
	s := startStandIn(t, newShell(t).withOutsideDatabase())
	s.converse(asks + `; echo '{"type":"assistant","message":{"content":"<img src=x onerror=alert(1)>"}}' >>$transcript`)
	s.await("the runner", func() bool { return s.agent("claude").Activation.Resumable })
	b := s.openTab(t)
	const wakes = `/^This wakes claude on /.test(document.querySelector("%s .forecast.wakes")?.textContent)`

	b.click("#open-T-1")
	b.await(fmt.Sprintf(wakes, "#decision-D-1"), "true")
	b.write("#note", "What does @claude think?")
	b.await(fmt.Sprintf(wakes, "#note-form"), "true")
	s.does(hangs)
	b.write("#answer-D-1 textarea", "Once")
	b.click("#answer-D-1 button")
	pids := s.awaitHanging()
	b.awaitText("#card-T-1 .card-tags", "Event delivering")

	b.click(`#sidebar a[href$="/agents"]`)
	b.awaitText(".agent .session-state", "woken")
	b.await(`document.querySelectorAll("#timeline rect").length`, "3")
	b.click(".agent")
	b.click("#actions button")
	s.awaitEnded(pids...)
	b.awaitText("#wake-list .tag", "Stopped")

	b.click("#wakes button")
	b.awaitText("#message .forecast", "This wakes no one now: wakes are paused in this workspace.")
	s.does(completes)
	b.write("#message-body", "Carry on")
	b.click("#message button")
	b.awaitText(".agent .marks", "1 queued")
	b.click("#wakes button")
	b.awaitText("#wake-list .tag", "Worked")
	b.awaitText(".agent .usage", "110 tokens · $0.50")
	b.click("#set-auto_claim button")
	b.awaitText(".agent .marks", "Auto-claim")
	b.click("#set-auto_claim button")
	b.awaitText(".agent .marks", "")

	b.click(`#actions a[href$="/transcript"]`)
	b.awaitText("#line-2 p", "<img src=x onerror=alert(1)>")
}

func TestBrowserAssignsAndLaunchesFromTheBoard(t *testing.T) {
	t.Parallel()
	s := startStandIn(t, newShell(t).withOutsideDatabase())
	s.converse("sinaris task create --title One; sinaris task create --title Two")
	s.await("the runner", func() bool { return s.agent("claude").Activation.Resumable })
	s.does(completes)
	b := s.openTab(t)

	b.click("#card-T-1 .assign")
	b.awaitText("#to-claude .forecast", "wakes now")
	b.write("#assign-form textarea", "Start here")
	b.click("#to-claude")
	b.awaitCard("T-1", "done")
	b.click("#card-T-2 .assign")
	b.click(`#assign-form button[value^="claude "]`)
	b.awaitCard("T-2", "done")

	assert.Equal(t, []string{"Start here"}, s.runs()[0].payloads())
	assert.True(t, s.awaitWake("claude-2", 1).Launch)
	b.click(`#sidebar a[href$="/activity"]`)
	b.await(`(kind => (kind.value = "dispatch", kind.form.requestSubmit(), true))(document.querySelector("#kind-filter"))`, "true")
	b.await(`[...document.querySelectorAll(".event .summary")].map(e => e.dataset.type.slice(9)).join()`, "delivered,queued,delivered,queued")
}
