//go:build browser

package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/memory"
)

func TestBrowserKeepsAMemoryMarksItAndTracesItsFile(t *testing.T) {
	p, agents := startGitProject(t, 1)
	b := p.openTab(t)
	b.click("#nav-memory")
	b.write("#add-memory textarea", "It streams <b>slowly</b>")
	b.write("#add-memory [name=files]", "../a.go")
	b.click("#add-memory button")
	b.awaitWithin("#notice", "not a path inside the checkout")
	b.run(chromedp.SetValue(chromedp.CSS("#add-memory [name=files]"), "a.go"))
	b.click("#add-memory button")
	b.awaitWithin("#MEM-1", "It streams <b>slowly</b>")
	b.await(`document.querySelector("#add-memory textarea").value === "" ? "empty" : "full"`, "empty")

	p.must("task", "create", "--title", "Stream faster")
	agents[0].must("task", "claim")
	require.NoError(t, p.sh("echo x > a.go"))
	agents[0].must("task", "complete", "--message", domaintest.Report)
	b.awaitWithin("#MEM-1 .warning", "a.go has changed since")
	b.click("#MEM-1 .warning")
	b.awaitWithin("#causes", "Stream faster")

	b.click("#tab-Search")
	b.run(chromedp.WaitVisible(chromedp.CSS("#kind-filter")))
	b.write("#search", "slowly")
	b.click("#matches a")
	b.click("#MEM-1 button")
	b.awaitWithin("#main", "Nothing is remembered yet")
	assert.Empty(t, run[domain.List[memory.Memory]](p.shell, "memory", "list").Items)
}
