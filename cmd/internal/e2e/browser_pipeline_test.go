//go:build browser

package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/pipeline"
)

func TestBrowserFollowsARunCancelsItAndDecidesOnItsPatch(t *testing.T) {
	p, model := startScriptedProject(t)
	model.say("engineer", hang, calling(use("write", "path", "page.html", "content", "<script>alert(1)</script>\n")))
	b := p.openTab(t)
	b.click("#nav-pipelines")
	b.awaitWithin("#main", "No pipeline has run yet")

	cmd := p.command(t.Context(), "implement", "Add a <b>page</b>")
	require.NoError(t, cmd.Start())
	b.click("#RUN-1 a")
	b.await(`document.querySelector("#node-engineer a")?.dataset.status`, "running")
	b.awaitWithin("#step-planner", "openai scripted")
	b.click("#toolbar button")
	require.Error(t, cmd.Wait())
	b.awaitText("#status", "Cancelled")

	p.runs("pipeline", "resume", "RUN-1")
	b.awaitWithin("#patch", "+<script>alert(1)</script>")
	b.awaitWithin("#patch", "No test or check was run on it")
	b.write("#patch textarea", "Not yet")
	b.click("#patch button[value=reject]")
	b.awaitText("#status", "Rejected")
	b.click("#patch button[value=approve]")
	b.awaitText("#status", "Approved")
	assert.Equal(t, pipeline.Applied, p.runs("pipeline", "apply", "RUN-1").Status)
	b.awaitText("#status", "Applied")
}
