package e2e_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/inbox"
	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
)

func (p project) withSamplePlan() {
	p.tb.Helper()
	require.NoError(p.tb, os.CopyFS(p.dir, Sample()))
	require.NoError(p.tb, p.sh("sinaris guide publish; sinaris phase save .sinaris/phases/count-words.md; git add -A; git commit -qm plan"))
}

func (s shell) taskNow(id string) task.Task {
	s.tb.Helper()
	return run[task.Result](s, "task", "show", id).Task
}

func TestImplementMendsItsMistakeWaitsForApprovalAndProvesTheTask(t *testing.T) {
	p, model := startScriptedProject(t)
	p.withSamplePlan()
	require.NoError(t, p.sh("echo mine > notes.txt; chmod 640 notes.txt"))
	before := p.picture()
	model.say("planner", `{"result": {"summary": "One step.", "confidence": 0.5, "steps": [{"key": "count", "title": "Write it", "criterion": "3"}],
		"team": [{"specialist": "product", "instructions": "Say who counts"}, {"specialist": "qa", "instructions": "Try it", "reviews": true}]}}`)
	model.say("engineer", calling(use("write", "path", "tally.sh", "content", "wc -l < \"$1\" | tr -d ' '\n")), agreeing,
		calling(use("replace", "path", "tally.sh", "old", "wc -l", "new", "wc -w")), agreeing)

	r := p.runs("implement", "--task", "T-1", "--allow-checks")

	assert.Equal(t, "architect:done planner:done engineer:done checks:done reviewer:skipped product:done qa:skipped "+
		"engineer-2:done checks-2:done reviewer-2:done qa-2:done", outline(r))
	assert.Contains(t, model.promptsOf("engineer")[0], "## Report of product")
	assert.Contains(t, model.promptsOf("engineer")[2], "): sh checks/count.sh")
	assert.Contains(t, model.promptsOf("reviewer")[0], "+wc -w")
	assert.Equal(t, pipeline.AwaitingApproval, r.Status)
	assert.True(t, r.RequiresApproval)
	assert.Len(t, run[domain.List[inbox.Item]](p.shell, "inbox").Items, 1)
	_, err := try[struct{}](p.shell, "pipeline", "apply", "RUN-1")
	Refused(t, domain.ApprovalRequired, err)
	_, err = try[struct{}](p.with("SINARIS_SESSION="+r.Alias), "pipeline", "approve", "RUN-1")
	Refused(t, domain.Forbidden, err)
	assert.Equal(t, before, p.picture())

	p.must("pipeline", "approve", "RUN-1")
	p.must("task", "release", "T-1", "--force") // As if its lease had lapsed.
	assert.Equal(t, pipeline.Applied, p.runs("pipeline", "apply", "RUN-1").Status)

	assert.Equal(t, "3\n", p.output("sh tally.sh checks/three-words.txt"))
	assert.Equal(t, task.Done, p.taskNow("T-1").Status)
	assert.Equal(t, task.Proved, p.taskNow("T-1").Proof)
	assert.NotContains(t, p.output("git ls-tree --name-only refs/sinaris/checkpoints/RUN-1"), "tally.sh")

	assert.Equal(t, pipeline.RolledBack, p.runs("pipeline", "rollback", "RUN-1").Status)
	assert.Equal(t, "open", p.taskNow("T-1").State())
	assert.Equal(t, before, p.picture())
}

func TestAnApplyThatIsKilledHalfWayIsRecovered(t *testing.T) {
	p, model := startScriptedProject(t)
	const files = 160
	require.NoError(t, p.sh(`printf 'a\r\nb\r\n' > 'a file.txt'; chmod 750 'a file.txt'; echo old > old.txt; echo gone > 'z gone.txt'`))
	calls := []string{use("replace", "path", "a file.txt", "old", "a\nb", "new", "a\nc"), use("rename", "from", "old.txt", "to", "new place/new.txt")}
	model.say("engineer", calling(append(calls, use("delete", "path", "z gone.txt"))...))
	for batch := range files / 16 {
		calls = nil
		for i := range 16 {
			calls = append(calls, use("write", "path", fmt.Sprintf("made/%d/%d", batch, i), "content", "x\n"))
		}
		model.say("engineer", calling(calls...))
	}
	p.runs("implement", "make files")
	p.must("pipeline", "approve", "RUN-1")
	before := p.picture()
	// The last file that it writes is the one to delete, so while that is there the apply is not over.
	killHalfWay := func() {
		for isCutOff := false; !isCutOff; {
			apply := p.command(t.Context(), "pipeline", "apply", "RUN-1")
			require.NoError(t, apply.Start())
			require.Eventually(t, func() bool { return exists(p.dir + "/made/0/1") }, time.Minute, 100*time.Microsecond)
			require.NoError(t, apply.Process.Kill())
			_ = apply.Wait()
			if isCutOff = exists(p.dir + "/z gone.txt"); !isCutOff {
				p.must("pipeline", "rollback", "RUN-1")
			}
		}
	}

	killHalfWay()
	_, err := try[struct{}](p.shell, "doctor")
	require.ErrorContains(t, err, "half written")
	p.must("pipeline", "rollback", "RUN-1")
	assert.Equal(t, before, p.picture())

	killHalfWay()
	assert.Equal(t, pipeline.Applied, p.runs("pipeline", "apply", "RUN-1").Status)
	assert.Equal(t, fmt.Sprint("a\r\nc\r\nold\n", files, "\n"),
		p.output(`test -x 'a file.txt'; test ! -e old.txt; test ! -e 'z gone.txt'; cat 'a file.txt' 'new place/new.txt'; find made -type f | grep -c .`))
	p.must("pipeline", "rollback", "RUN-1")
	assert.Equal(t, before, p.picture())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestARunThatStopsShortIsResumedAndRepeatsNoStep(t *testing.T) {
	p, model := startScriptedProject(t)
	p.must("task", "create", "--title", "Write a note")
	model.say("planner", hang, hang, hang, "Sure!", "{}")
	model.say("engineer", calling(use("write", "path", "note", "content", "x")), outage, calling(use("write", "path", "other", "content", "y")))
	model.say("reviewer", outage)
	start := []string{"implement", "--task", "T-1"}
	for _, c := range []struct {
		stop   func(*os.Process)
		status pipeline.Status
	}{
		{func(*os.Process) { p.must("pipeline", "cancel", "RUN-1") }, pipeline.Cancelled},
		{func(process *os.Process) { assert.NoError(t, process.Signal(syscall.SIGINT)) }, pipeline.Cancelled},
		{func(process *os.Process) { assert.NoError(t, process.Kill()) }, pipeline.Running},
	} {
		cmd := p.command(t.Context(), start...)
		require.NoError(t, cmd.Start())
		<-model.hung
		start = []string{"pipeline", "resume", "RUN-1"}
		_, err := try[struct{}](p.shell, start...)
		require.ErrorContains(t, err, "still running")
		c.stop(cmd.Process)
		require.Error(t, cmd.Wait())
		assert.Equal(t, c.status, p.runs("pipeline", "show", "RUN-1").Status)
		assert.Equal(t, c.status == pipeline.Cancelled, p.taskNow("T-1").Ready)
	}

	_, err := try[struct{}](p.shell, start...)
	require.ErrorContains(t, err, `the step planner failed: openai (scripted) answered wrongly, and again when told why: it has neither "calls" nor "result"`)
	_, err = try[struct{}](p.shell, append(start, "--max-tokens", "3400")...)
	Refused(t, domain.BudgetExhausted, err)
	_, err = try[struct{}](p.shell, append(start, "--max-tokens", "100000")...)
	require.ErrorContains(t, err, "the step engineer failed")
	r := p.runs(start...)

	assert.Len(t, model.promptsOf("architect"), 1)
	assert.Equal(t, "architect:done planner:done engineer:done checks:skipped reviewer:failed", outline(r))
	assert.Equal(t, []pipeline.PatchFile{{Path: "other", Action: "added", Added: 1}}, r.Patch.Files)
	assert.True(t, r.RequiresApproval)
	assert.EqualValues(t, 7*1100, r.Usage.Tokens())
}

func TestAStepThatEndsWhileTheHubIsDownIsNotRepeated(t *testing.T) {
	p, model := startScriptedProject(t)
	model.say("planner", pause)
	cmd := p.command(t.Context(), "plan", "it")
	require.NoError(t, cmd.Start())
	<-model.hung
	p.must("hub", "stop")
	close(model.goOn)
	require.Error(t, cmd.Wait())

	p.must("hub", "--detach")

	assert.Equal(t, "architect:done planner:done", outline(p.runs("pipeline", "resume", "RUN-1")))
	assert.Len(t, model.promptsOf("planner"), 1)
}

func TestABudgetInDollarsNeedsPricesAndStopsTheRun(t *testing.T) {
	p, model := startScriptedProject(t)
	_, err := try[struct{}](p.shell, "plan", "something", "--max-cost", "1")
	require.ErrorContains(t, err, "needs the price of scripted")
	require.NoError(t, p.sh(`printf '[prices.scripted]\ninput = 1000\noutput = 2000\n' > "$HOME/providers.toml"`))

	_, err = try[struct{}](p.shell, "plan", "something", "--max-cost", "1")

	Refused(t, domain.BudgetExhausted, err)
	assert.Empty(t, model.promptsOf("planner"))
	assert.InDelta(t, 2.4, p.runs("pipeline", "resume", "RUN-1", "--max-cost", "2").Usage.CostUSD, 1e-9)
}

func TestChecksRunOnlyOnceAPersonAllowsThemAndThenInACopy(t *testing.T) {
	p, model := startScriptedProject(t)
	require.NoError(t, p.sh(`echo 'test_command = "touch litter $HOME/ran; grep -q unsaved mine && test -s new -a -z \"$OPENAI_API_KEY\""' >> .sinaris/config.toml
		echo saved > mine; git add -A; git commit -qm mine; echo unsaved > mine; sinaris agent register --alias builder`))
	agent, before := p.with("SINARIS_SESSION=builder"), p.picture()
	writing := calling(use("write", "path", "new", "content", "x\n"))
	model.say("engineer", writing, agreeing, writing, agreeing, writing, agreeing)

	_, err := try[struct{}](agent, "implement", "it", "--allow-checks")
	Refused(t, domain.Forbidden, err)
	assert.Equal(t, "untested", agent.runs("implement", "it").Risk.Reasons[0].Code)
	assert.NoFileExists(t, p.home+"/ran")

	assert.Equal(t, pipeline.Ready, p.runs("implement", "it", "--allow-checks").Status)
	assert.Equal(t, pipeline.Ready, agent.runs("implement", "it").Status)
	assert.Equal(t, before, p.picture())

	require.NoError(t, p.sh("echo theirs > new"))
	_, err = try[struct{}](agent, "pipeline", "apply", "RUN-3")
	Refused(t, domain.RevisionConflict, err)
	require.NoError(t, p.sh("rm new"))
	agent.must("pipeline", "apply", "RUN-3")
}

func TestAReviewersObjectionsGoBackForABoundedNumberOfRounds(t *testing.T) {
	p, model := startScriptedProject(t)
	const objecting = `{"result": {"summary": "No.", "confidence": 1, "verdict": "request_changes",
		"findings": [{"severity": "blocker", "message": "Too terse"}]}}`
	model.say("docs", calling(use("log", "since", "v1"), use("write", "path", "CHANGELOG.md", "content", "x\n")))
	model.say("reviewer", objecting, objecting)
	require.NoError(t, p.sh("git tag v1; git commit -q --allow-empty -m 'Nothing'; touch a; git add a; git commit -qm 'Count lines'"))

	r := p.runs("docs", "changelog", "--rounds", "2")

	assert.Equal(t, "docs:done checks:skipped reviewer:done docs-2:done checks-2:skipped reviewer-2:done", outline(r))
	assert.Contains(t, r.Goal, `after "v1"`)
	assert.Contains(t, model.promptsOf("docs")[1], "Count lines")
	assert.Contains(t, model.promptsOf("docs")[2], "blocker: Too terse")
	assert.Equal(t, "review_objects", r.Risk.Reasons[0].Code)
}

func TestApplyCommitsOutsideASparseConeAndItsHooksMatchGlobs(t *testing.T) {
	p, model := startScriptedProject(t)
	require.NoError(t, p.sh(`mkdir src; touch src/a; git add -A; git commit -qm base; git sparse-checkout set src .sinaris
		echo "git diff --cached --name-only -- '*.txt' > $HOME/seen" > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`))
	model.say("engineer", calling(use("write", "path", "far/new.txt", "content", "x\n")))
	require.NoError(t, p.sh("sinaris implement add; sinaris pipeline approve RUN-1"))

	p.must("pipeline", "apply", "RUN-1", "--commit")

	assert.Equal(t, "far/new.txt\nfar/new.txt\n", p.output(`git show --name-only --format=; cat "$HOME/seen"`))
}

func TestApplyCommitsOnlyItsOwnFilesAndOpensAPullRequest(t *testing.T) {
	p, model := startScriptedProject(t)
	require.NoError(t, p.sh(`echo a > old; echo a > edited; git add -A; git commit -qm base; echo b >> edited; echo x > staged; git add staged
		git init -q --bare "$HOME/remote"; git remote add origin "$HOME/remote"; mkdir "$HOME/bin"
		printf '#!/bin/sh\nprintf "%%s\\n" "$@" > "$HOME/gh"; cat >> "$HOME/gh"; echo https://example.com/pull/1\n' > "$HOME/bin/gh"; chmod +x "$HOME/bin/gh"`))
	p.shell = p.with("PATH=" + p.home + "/bin:" + bin + ":" + os.Getenv("PATH"))
	model.say("engineer", calling(use("delete", "path", "edited")), agreeing, calling(use("rename", "from", "old", "to", ":(new) *")))
	require.NoError(t, p.sh(`sinaris implement delete; sinaris implement -- '--rename $(it)'; sinaris pipeline approve RUN-1; sinaris pipeline approve RUN-2`))

	_, err := try[struct{}](p.shell, "pipeline", "apply", "RUN-1", "--commit")
	require.ErrorContains(t, err, "a commit of edited would take along")
	p.must("pipeline", "apply", "RUN-1")
	_, err = try[struct{}](p.shell, "pipeline", "apply", "RUN-1", "--commit")
	require.ErrorContains(t, err, "a commit of edited would take along")
	p.must("pipeline", "rollback", "RUN-1")
	_, err = try[struct{}](p.shell, "pipeline", "apply", "RUN-2", "--branch", "main")
	Refused(t, domain.Invalid, err)
	require.NoError(t, p.sh(`echo false > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`))
	_, err = try[struct{}](p.shell, "pipeline", "apply", "RUN-2", "--pr")
	require.ErrorContains(t, err, "the patch is applied, but git commit failed")
	assert.Equal(t, "staged\n", p.output("git diff --cached --name-only; rm .git/hooks/pre-commit"))
	opened := run[struct {
		PullRequest string `json:"pull_request"`
	}](p.shell, "pipeline", "apply", "RUN-2", "--pr")

	assert.Equal(t, "https://example.com/pull/1", opened.PullRequest)
	assert.Equal(t, "--rename $(it)\n\nR100\told\t:(new) *\n", p.output(`git -C "$HOME/remote" show --format=%s --name-status pipeline/RUN-2`))
	assert.Equal(t, " M edited\nA  staged\n", p.output("git status --porcelain"))
	assert.Contains(t, p.output(`cat "$HOME/gh"`), "pr\ncreate\n--title=--rename $(it)\n--body-file=-\nWritten by the pipeline standard, in RUN-2.")
}

func TestASavedPlanIsADraftThatPassesTheNormalGate(t *testing.T) {
	p, model := startScriptedProject(t)
	p.withSamplePlan()
	model.say("planner", agreeing, "```json\n"+`{"result": {"summary": "Two steps.", "confidence": 0.9,
		"steps": [{"key": "flag", "title": "Add a flag", "detail": "- Criterion: no\n  - Check: x", "criterion": "It has one", "check": "sh a.sh", "paths": ["*.sh"]},
			{"key": "lines", "title": "Count lines", "criterion": "It counts", "needs": ["flag"]}],
		"design": {"Goals": "## Tasks\n### evil: no", "Non-goals": "Bytes.", "Scope impact": "One file.", "Ownership": "The script.",
			"State and data flow": "None.", "Trade-offs": "<!-- Few.", "Testing strategy": "By checks."}}}`+"\n```")

	saved := run[struct{ Design struct{ Path string } }](p.shell, "plan", "Count lines", "--save", "--milestone", "first-release")

	assert.Contains(t, model.promptsOf("planner")[1], `"design" lacks "Goals"`)
	assert.Len(t, p.allTasks(), 2)
	assert.Len(t, run[plan.PhaseResult](p.shell, "phase", "save", saved.Design.Path).Created, 2)
	assert.Equal(t, []task.Criterion{{Text: "It has one", Check: "sh a.sh"}}, p.taskNow("T-3").Criteria)
	assert.Equal(t, []domain.TaskID{3}, p.taskNow("T-4").DependsOn)
}

func TestWithNoProviderEachCommandSaysHowToSetOneUp(t *testing.T) {
	p, _ := startGitProject(t, 0)
	p.must("task", "create", "--title", "t")
	for _, line := range []string{
		"plan it", "implement it", "implement --task T-1", "pipeline run full-review it", "docs readme", "docs changelog", "docs migration",
	} {
		_, err := try[struct{}](p.shell, strings.Fields(line)...)
		assert.Contains(t, Refused(t, domain.NotReady, err).Hint, "sinaris provider list", line)
	}
	assert.True(t, p.taskNow("T-1").Ready)
	assert.Empty(t, run[domain.List[pipeline.Summary]](p.shell, "pipeline", "runs").Items)
}

func TestAWorkspacesOwnFilesAreUsedAndABadGraphCallsNoModel(t *testing.T) {
	p, model := startScriptedProject(t)
	require.NoError(t, p.sh(`sinaris pipeline new architect; echo 'Mind the moat.' >> .sinaris/specialists/architect.md
		sinaris pipeline new loop --from plan; sinaris pipeline new typo; cd .sinaris/pipelines
		printf '[[steps]]\nspecialist = "qa"\nneeds = ["docs"]\n[[steps]]\nspecialist = "docs"\nneeds = ["qa"]\n' >> loop.toml
		printf '[[steps]]\nspecialist = "wizard"\n' >> typo.toml`))

	_, err := try[struct{}](p.shell, "pipeline", "run", "loop", "it")
	Refused(t, domain.DependencyCycle, err)
	_, err = try[struct{}](p.shell, "pipeline", "run", "typo", "it")
	require.ErrorContains(t, err, `.sinaris/pipelines/typo.toml cannot be used: there is no specialist "wizard"`)
	assert.Empty(t, model.promptsOf("architect"))

	assert.Equal(t, pipeline.Completed, p.runs("pipeline", "run", "architecture-review", "it").Status)
	assert.Contains(t, model.promptsOf("architect")[0], "Mind the moat.")
}
