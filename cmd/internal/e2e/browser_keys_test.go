//go:build browser

package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func TestBrowserFindsAnythingFromThePalette(t *testing.T) {
	t.Parallel()
	p := newProject(t, "Fix <b>login</b>", "Write docs")
	b := p.openTab(t)
	find := func(text string) {
		b.run(chromedp.KeyEvent("k", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
		b.awaitWithin("#palette[open]", "New task")
		b.run(chromedp.KeyEvent(text))
	}

	find("logi")
	b.awaitWithin("#palette a", "Fix <b>login</b>")
	b.run(chromedp.KeyEvent(kb.Enter))
	b.awaitText(".task-title", "Fix <b>login</b>")
	find("t-2" + kb.Enter)
	b.awaitText(".task-title", "Write docs")
	find("evalu" + kb.Enter)
	b.awaitText("#toolbar h1", "Evaluator")

	b.run(chromedp.KeyEvent("?"))
	b.awaitWithin("#shortcuts:popover-open", "Find anything")
	b.run(chromedp.KeyEvent(kb.Escape + "gp"))
	b.awaitText("#toolbar h1", "Plans")
}

func TestBrowserChangesTasksInBulkByKeyboard(t *testing.T) {
	t.Parallel()
	p := newProject(t, "First", "Second", "Third")
	b := p.openTab(t)
	const ticked = `[...document.querySelectorAll(".pick:checked")].map((box) => box.value).sort()`

	b.run(chromedp.KeyEvent("jxjjx"))
	b.await(ticked, "T-1,T-3")
	p.must("task", "claim", "T-1", "--session", "ann")
	b.awaitCard("T-1", "in_progress")
	b.await(ticked, "T-1,T-3")

	b.write("#bulk [name=label]", "soon")
	b.click("#bulk-reopen")
	b.awaitWithin("#notice", "Nothing was changed")
	b.await(ticked, "T-1,T-3")
	b.await(`document.querySelector("#bulk [name=label]").value`, "soon")

	b.write("#bulk [name=label]", kb.Enter)
	b.awaitWithin("#card-T-3", "soon")
	b.await(ticked, "")
	assert.Len(t, p.allTasks("--label", "soon"), 2)
}
