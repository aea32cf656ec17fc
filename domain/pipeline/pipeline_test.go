package pipeline_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/proof"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// soundRound is one in which the checks pass and the reviewer approves.
func soundRound() []pipeline.Step {
	return []pipeline.Step{
		{Key: "engineer", Specialist: "engineer", Edits: true, Round: 1, Status: pipeline.StepDone, Output: &pipeline.Output{Confidence: new(0.9)}},
		{Key: "checks", Specialist: pipeline.Checker, Round: 1, Status: pipeline.StepDone, Output: &pipeline.Output{Checks: []proof.Run{{Command: "sh test.sh"}}}},
		{Key: "reviewer", Specialist: "reviewer", Round: 1, Status: pipeline.StepDone, Output: &pipeline.Output{Verdict: pipeline.Approve}},
	}
}

func smallPatch() pipeline.Patch {
	return pipeline.Patch{Digest: "d", Files: []pipeline.PatchFile{{Path: "src/author.go", Action: "changed", Added: 3}}}
}

func TestEachRiskIsScoredWithItsReason(t *testing.T) {
	t.Parallel()
	type scene struct {
		steps []pipeline.Step
		patch pipeline.Patch
		scope []string
	}
	for want, change := range map[string]func(*scene){
		"low":                               func(*scene) {},
		"low low_confidence":                func(s *scene) { s.steps[0].Output.Confidence = new(0.7) },
		"medium low_confidence":             func(s *scene) { s.steps[0].Output.Confidence = new(0.5) },
		"medium review_missing":             func(s *scene) { s.steps = s.steps[:2] },
		"high review_failed review_missing": func(s *scene) { s.steps[2].Status, s.steps[2].Output = pipeline.StepFailed, nil },
		"medium review_objects":             func(s *scene) { s.steps[2].Output.Findings = []pipeline.Finding{{Severity: "blocker"}} },
		"medium untested":                   func(s *scene) { s.steps[1].Output = nil },
		"high tests_failed":                 func(s *scene) { s.steps[1].Output.Checks[0].ExitStatus = 1 },
		"medium size":                       func(s *scene) { s.patch.Files[0].Added = 401 },
		"medium deletions":                  func(s *scene) { s.patch.Files[0].Action = "deleted" },
		"high secrets":                      func(s *scene) { s.patch.Secrets = true },
		"medium sensitive_path":             func(s *scene) { s.patch.Files[0].Path = "src/userAuth.ts" },
		"high sensitive_path sensitive_path": func(s *scene) {
			s.patch.Files[0].From, s.patch.Files[0].Path = ".github/workflows/ci.yml", "web/Package.json"
		},
		"medium changes_check": func(s *scene) { s.patch.Files[0].Path, s.steps[1].Output.Checks[0].Command = "run.sh", "sh run.sh" },
		"medium changes_tests": func(s *scene) { s.patch.Files[0].Path, s.patch.Files[0].Removed = "calc_test.go", 1 },
		"medium outside_paths": func(s *scene) { s.scope = []string{"docs/**"} },
	} {
		s := scene{steps: soundRound(), patch: smallPatch()}
		change(&s)
		risk := pipeline.Assess(s.patch, s.steps, s.scope)
		codes := domain.Map(risk.Reasons, func(reason pipeline.RiskReason) string { return reason.Code })
		assert.Equal(t, strings.Fields(want), append([]string{risk.Level()}, codes...))
	}
}

func TestAPatchThatCouldHaveDefeatedItsOwnChecksNeedsAPerson(t *testing.T) {
	t.Parallel()
	level := func(file pipeline.PatchFile, scope ...string) string {
		return pipeline.Assess(pipeline.Patch{Files: []pipeline.PatchFile{file}}, soundRound(), scope).Level()
	}
	assert.Equal(t, "medium", level(pipeline.PatchFile{Path: "calc_test.sh", Action: "changed", Added: 1}))
	assert.Equal(t, "medium", level(pipeline.PatchFile{Path: "b.txt", From: "tests/b.sh", Action: "renamed"}))
	assert.Equal(t, "low", level(pipeline.PatchFile{Path: "calc_test.sh", Action: "added", Added: 1}))

	round := soundRound()
	round[1].Output.Checks[0].Command = "sh check.sh"
	patch := pipeline.Patch{Files: []pipeline.PatchFile{{Path: "check.sh", Action: "changed", Added: 1, Removed: 1}}}
	assert.Equal(t, "medium", pipeline.Assess(patch, round, []string{"**"}).Level())
	assert.Equal(t, "low", pipeline.Assess(patch, round, []string{"check.sh"}).Level())
}

func start(t *testing.T) (*World, domain.Actor) {
	t.Helper()
	t.Parallel()
	w := New(t)
	runner := w.Agent("runner")
	_, err := w.Pipelines.Start(t.Context(), runner, pipeline.StartRequest{Pipeline: "standard", Goal: "g", Steps: soundRound()})
	require.NoError(t, err)
	return w, runner
}

func TestAChainHoldsEvenASafePatchAndOnlyThatPatchIsApplied(t *testing.T) {
	w, runner := start(t)
	finished, err := w.Pipelines.Finish(t.Context(), runner, "RUN-1", pipeline.FinishRequest{Turn: 1, Patch: new(smallPatch()), Diff: "+x"})
	require.NoError(t, err)
	assert.Equal(t, pipeline.Ready, finished.Run.Status)
	w.Guard(approval.Chain{Kind: approval.Patch}, "member:2")
	mia := w.Member("mia")
	approve := func(voter domain.Actor) error {
		_, err := w.Pipelines.Approve(t.Context(), voter, "RUN-1", approval.VoteRequest{})
		return err
	}
	apply := func(actor domain.Actor, digest string) error {
		_, err := w.Pipelines.MarkApplied(t.Context(), actor, "RUN-1", pipeline.AppliedRequest{Digest: digest})
		return err
	}

	Refused(t, domain.Forbidden, approve(w.Person))
	require.NoError(t, approve(mia))
	Refused(t, domain.ApprovalRequired, apply(runner, "d"))
	require.NoError(t, approve(w.Member("moe")))
	_, err = w.Pipelines.Finish(t.Context(), runner, "RUN-1", pipeline.FinishRequest{Turn: 1, Patch: &pipeline.Patch{Digest: "other"}, Diff: "+y"})
	Refused(t, domain.InvalidTransition, err)
	Refused(t, domain.RevisionConflict, apply(runner, "other"))
	Refused(t, domain.NotOwner, apply(mia, "d"))
	require.NoError(t, apply(runner, "d"))

	assert.Len(t, w.Audited("pipeline.approved"), 2)
	assert.Len(t, w.Audited("pipeline.applied"), 1)
}

func TestASilentRunReadsAsInterruptedAndResumingShutsItsOldProcessOut(t *testing.T) {
	w, runner := start(t)
	w.Advance(2 * pipeline.Silence)
	shown, err := w.Pipelines.Show(t.Context(), w.Person, "run-1")
	require.NoError(t, err)
	assert.Equal(t, pipeline.Interrupted, shown.Run.Status)

	_, err = w.Pipelines.Resume(t.Context(), w.Agent("other"), "RUN-1")
	Refused(t, domain.NotOwner, err)
	resumed, err := w.Pipelines.Resume(t.Context(), runner, "RUN-1")
	require.NoError(t, err)

	_, err = w.Pipelines.Report(t.Context(), runner, "RUN-1", pipeline.ReportRequest{Turn: shown.Run.Turn})
	Refused(t, domain.ClaimLost, err)
	for _, step := range []pipeline.Step{{Key: "a", Specialist: "qa", Needs: []string{"none"}}, {Key: "a", Specialist: "qa", Failure: "\x00"}} {
		_, err = w.Pipelines.Report(t.Context(), runner, "RUN-1", pipeline.ReportRequest{Turn: resumed.Run.Turn, Steps: []pipeline.Step{step}})
		Refused(t, domain.Invalid, err)
	}
}
