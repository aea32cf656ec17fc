//go:build browser

package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan/document"
)

func (p project) saveDesign(file document.File) {
	p.tb.Helper()
	path := filepath.Join(p.dir, filepath.Base(file.Path))
	require.NoError(p.tb, os.WriteFile(path, []byte(file.Content), 0o644))
	p.must("phase", "save", path)
}

func TestBrowserFollowsAPlanFromItsDesignToTheBoard(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	page := p.openTab(t)
	page.click(`a[href$="/plans"]`)
	page.click(`a[href$="/milestones/new"]`)
	page.write("#title", "First release")
	page.write("#key", "m\n")
	page.awaitText("#sheet-M-1 h2", "First release")

	design := Edited(Design("first", "milestone: m", "a", "b a", "c", "d b c"),
		"Some words.", `<img src=x onerror="window.ran = 1"> [link](javascript:window.ran=1)`)
	p.saveDesign(design)
	p.saveDesign(Design("second", "milestone: m", "e"))
	page.awaitText("#plan-PH-2 .readiness", "after PH-1")
	page.click("#plan-PH-1")
	page.await(`[...document.querySelectorAll(".node.critical")].map((node) => node.title)`, "Build a,Build b,Build d")
	page.await(`document.querySelectorAll(".edge.critical").length + "/" + document.querySelectorAll(".edge").length`, "2/3")
	page.await(`[window.ran, document.querySelector(".document img"), document.querySelector(".document a").getAttribute("href")]`, ",,")

	p.must("task", "claim")
	p.saveDesign(Edited(design, "a works", "a flies"))
	page.awaitText("#node-T-1 .owner", "changed")
	page.click("#node-T-1 a")
	page.awaitText("#change ins", "+Criterion: a flies.")
	page.click("#act-acknowledge button")
	page.await(`document.getElementById("change")`, "null")

	page.drag("T-5", "in_progress")
	page.await(`document.querySelector("#notice strong") !== null`, "true")
	page.awaitCard("T-5", "blocked")
	page.click(`#card-T-5 a[title="Only this phase"]`)
	page.await(`document.querySelectorAll(".card").length + document.getElementById("phase-filter").value`, "1PH-2")
}
