//go:build browser

package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
)

func TestBrowserFollowsAChannelLiveAndAnswersInItsThread(t *testing.T) {
	p, agents := startGitProject(t, 1)
	const subject = "gh:owner/repo#12"
	me := run[domain.List[channel.Registration]](p.shell, "participant", "list").Items
	agents[0].must("entry", "append", subject, "--body", "Which cache, @"+me[0].ID.String()+" @"+me[1].ID.String()+"? <img src=x onerror=alert(1)>")
	agents[0].must("state", "set", subject, "cache")
	b := p.openTab(t)

	b.click(`#sidebar a[href$="/channels"]`)
	b.awaitText("#channel-list .unread", "2")
	b.click("#channel-list a")
	b.write("#entry-body", "A draft")
	agents[0].must("entry", "append", subject, "--body", "Still there?", "--tag", "nudge")
	b.awaitText("#channel-list .unread", "3")
	b.await(`document.querySelector("#entry-body").value + document.querySelectorAll("#entries img").length`, "A draft0")

	b.click("#mark-read button")
	b.await(`String(document.querySelectorAll(".unread, .is-unread").length)`, "0")
	b.click(`#channel-facts button[value="cache"]`)
	b.await(`String(document.querySelectorAll(".open-state").length)`, "0")
	b.click(".entry-actions a")
	b.await(`document.querySelector("#entry-body").placeholder`, "Reply to #2")
	b.write("#entry-body", "The small one")
	b.click(".send button")

	reply := run[channel.EntryResult](agents[0], "entry", "wait", subject, "--thread", "2", "--timeout", "30s").Entry
	assert.Equal(t, "The small one", reply.Body)
	b.awaitText(".is-reply .prose", "The small one")
}
