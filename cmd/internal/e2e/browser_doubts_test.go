//go:build browser

package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

func TestBrowserPagesWithDoubts(t *testing.T) {
	const check = "go test ./count -run TestCount"
	p, agents := startGitProject(t, 1)
	api := p.api("agent-0")
	report := func(id string, run proof.Run, doubts ...proof.Doubt) {
		run.Command = check
		_, err := ops.TaskVerify.Call(t.Context(), api, id, proof.Report{Runs: []proof.Run{run}, Fingerprint: "a", Judged: true, Doubts: doubts})
		require.NoError(t, err)
	}
	complete := func(id string, doubts ...proof.Doubt) {
		agents[0].must("task", "claim", id)
		report(id, proof.Run{Output: "ok  count  0.01s\n"}, doubts...)
		_, err := ops.TaskComplete.Call(t.Context(), api, id, lifecycle.FinishRequest{Message: domaintest.Report, Fingerprint: "a"})
		require.NoError(t, err)
	}
	for _, title := range []string{"Count hyphenated words once", "Tidy the counter", "Read standard input", "Count lines"} {
		p.must("task", "create", "--title", title, "--check", check)
	}
	failure := proof.Run{ExitStatus: 1, Output: "--- FAIL: TestCount\n    count_test.go:12: want 3, got 4\nFAIL\n"}
	changed := proof.Doubt{Code: proof.ChangesTests, Message: "the work changes what 2 tests expect", Tests: []string{"TestCount/empty", "TestCount/tabs"}}
	complete("T-1", changed, proof.Doubt{
		Code: proof.SkipsTests, Message: "1 test that failed before the work is now skipped", Hint: "put `count_test.go` back, and make it pass",
		Tests: []string{"TestCount/a_name_that_is_too_long_for_a_phone_and_has_no_place_at_which_it_could_be_broken"},
	})
	complete("T-2", proof.Doubt{Code: proof.PassesWithoutWork, Message: "the check passes without the work", Hint: "add a test that fails without it"})
	complete("T-3")
	report("T-3", failure)
	agents[0].must("task", "claim", "T-4")
	report("T-4", failure)
	agents[0].must("task", "dispute", "--reason", "It counts words, and this task is about lines", "--instead", "go test ./count -run TestLines")

	b := p.openPage(t)
	visit := func(path string) {
		b.run(chromedp.Navigate(p.hub.URL + "/workspaces/" + p.workspace + "/" + path))
		b.await("window.neverReloaded = true", "true")
	}
	for _, path := range []string{"board", "tasks/T-1", "tasks/T-4", "evaluator/report", "inbox"} {
		visit(path)
		b.inspect(path)
	}

	b.awaitWithin("#item-review-T-1 .doubt.holding", "is now skipped")
	b.awaitWithin("#item-D-1 .check pre", "want 3, got 4")
	b.click("#item-D-1 button[value=replace]")
	b.await(`document.querySelector("#item-D-1")`, "null")
	visit("tasks/T-4")
	b.awaitText("#criteria .check code", "go test ./count -run TestLines")
}
