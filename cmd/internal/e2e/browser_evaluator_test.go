//go:build browser

package e2e_test

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/task"
)

func TestBrowserShowsEvidenceAndRunsNoneOfIt(t *testing.T) {
	p, _ := startGitProject(t, 0)
	folder := t.TempDir()
	const script = `<script>document.title = "ran"; localStorage.ran = "yes"</script>`
	files := map[string]string{
		"main.md":   domaintest.Journey("main", "", "person").Content,
		"page.html": "<!DOCTYPE html><html>" + script,
		"logo.svg":  `<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg">` + script + "</svg>",
	}
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	shot, err := os.Create(filepath.Join(folder, "shot.png"))
	require.NoError(t, err)
	require.NoError(t, png.Encode(shot, image.NewGray(image.Rect(0, 0, 7, 5))))
	require.NoError(t, shot.Close())
	b := p.openTab(t)
	b.click("#nav-evaluator")

	p.must("evaluator", "journey", "save", filepath.Join(folder, "main.md"))
	p.must("evaluator", "run", "J-1")
	attached := run[evaluator.RunResult](p.shell, "evaluator", "attach", "R-1", "--checkpoint", "1",
		filepath.Join(folder, "page.html"), filepath.Join(folder, "logo.svg"), shot.Name())
	b.click("#run-R-1")
	b.await(`document.querySelector(".evidence img")?.naturalWidth`, "7")
	b.click(`#sign-off-R-1 .primary`)
	b.awaitText("#gate h2", "The gate is open")

	root, err := b.evaluate(`document.querySelector("#nav-evaluator").href`)
	require.NoError(t, err)
	for _, file := range attached.Run.Checkpoints[0].Evidence[:2] {
		b.run(chromedp.Navigate(fmt.Sprintf("%s/evidence/%s", root, file.ID)))
		shown, err := b.evaluate(`[document.title, document.scripts.length, origin, document.body.textContent]`)
		require.NoError(t, err)
		assert.Equal(t, ",0,null,"+files[file.Name], shown)
	}
}

func TestBrowserSettlesTheInboxByKeyboard(t *testing.T) {
	t.Parallel()
	p := newProject(t, "Ask", "Review", "Again")
	p.must("workspace", "set", "review=person")
	b := p.openTab(t)
	p.must("task", "claim", "--session", "ann")
	p.must("task", "decision-request", "--session", "ann", "--question", "Which?", "--option", "Red", "--option", "Blue")
	for range 2 {
		p.must("task", "claim", "--session", "ann")
		p.must("task", "complete", "--session", "ann", "--message", domaintest.Report)
	}
	b.awaitText("#needs", "3")
	b.await(`document.title.startsWith("(3) ")`, "true")
	b.click("#nav-inbox")
	b.await(`document.querySelectorAll("[data-item]").length`, "3")
	press := func(keys string) { b.run(chromedp.KeyEvent(keys)) }

	press("jjk2")
	b.await("document.activeElement.id", "item-review-T-2")
	b.write("#item-review-T-2 textarea", "Good work")
	press(kb.Escape + "a")
	b.await("document.activeElement.id", "item-review-T-3")
	// The driver would type the letter too, whatever the page says.
	b.await(`!document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "r", bubbles: true, cancelable: true}))`, "true")
	press("It is ")
	p.must("task", "approve", "T-3")
	b.await(`document.querySelector("#item-review-T-3").hasAttribute("data-settled")`, "true")
	press("just a start")
	b.await("document.activeElement.value", "It is just a start")

	b.awaitText("#all-settled h2", "Nothing needs you")
	b.await(`document.title.startsWith("Needs you")`, "true")
	assert.Equal(t, "Blue", run[decision.Result](p.shell, "decision", "show", "D-1").Decision.Answer)
	assert.Equal(t, "Good work", run[task.Detail](p.shell, "task", "show", "T-2").Attempts[0].Review.Message)
}
