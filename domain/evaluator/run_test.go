package evaluator_test

import (
	"bytes"
	"image"
	"image/png"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func (w world) must(result evaluator.RunResult, err error) evaluator.Run {
	w.t.Helper()
	require.NoError(w.t, err)
	return result.Run
}

func (w world) record(actor domain.Actor, run string, checkpoint int, note, fingerprint string) error {
	_, err := w.Evaluator.Record(w.t.Context(), actor, run, evaluator.RecordRequest{Checkpoint: checkpoint, Passed: true, Note: note, Fingerprint: fingerprint})
	return err
}

func TestAnAgentJudgesWithEvidenceAndAPersonSignsOff(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a", "agent", "person"))
	ctx, ann := t.Context(), w.Agent("ann")
	run := w.StartRun(ann, "main", "v1")

	Refused(t, domain.EvidenceRequired, w.record(ann, run, 2, " ", "v1"))
	Refused(t, domain.ProofRequired, w.record(ann, run, 2, "seen", "edited since"))
	Refused(t, domain.NotOwner, w.record(w.Agent("bob"), run, 2, "seen", "v1"))
	Refused(t, domain.InvalidTransition, w.record(ann, run, 1, "no need to run it", "v1"))
	Refused(t, domain.Forbidden, w.record(ann, run, 3, "seen", "v1"))
	Refused(t, domain.Invalid, w.record(ann, run, 4, "seen", "v1"))
	require.NoError(t, w.record(ann, run, 2, "seen", "v1"))
	assert.Equal(t, evaluator.AwaitingReview, w.must(w.Evaluator.Finish(ctx, ann, run)).Status)
	assert.Equal(t, []string{"sign_off_needed"}, w.reasons("v1", ""))

	_, err := w.Evaluator.Approve(ctx, ann, run, evaluator.ReviewRequest{})
	Refused(t, domain.Forbidden, err)
	signed := w.must(w.Evaluator.Approve(ctx, w.Person, run, evaluator.ReviewRequest{}))
	assert.Equal(t, []string{"passed", "judged to hold by ann", "signed off by owner"}, domain.Map(signed.Checkpoints, evaluator.Checkpoint.Account))
	assert.Empty(t, w.reasons("v1", ""))
}

func TestASignOffHoldsForItsContentAndARejectionIsNotForgotten(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a", "person"))
	ctx := t.Context()
	w.must(w.Evaluator.Approve(ctx, w.Person, w.RunJourney("main", "v1").ID.String(), evaluator.ReviewRequest{}))

	again := w.RunJourney("main", "v1")
	assert.Equal(t, "signed off by owner in R-1", again.Checkpoints[1].Account())
	assert.Equal(t, evaluator.Passed, again.Status)

	other := w.RunJourney("main", "v2").ID.String()
	_, err := w.Evaluator.Reject(ctx, w.Person, other, evaluator.ReviewRequest{})
	Refused(t, domain.Invalid, err)
	assert.Equal(t, evaluator.Failed, w.must(w.Evaluator.Reject(ctx, w.Person, other, evaluator.ReviewRequest{Message: "ugly"})).Status)
	assert.Equal(t, evaluator.AwaitingReview, w.RunJourney("main", "v2").Status)
}

func TestARunCannotEndWithoutItsChecksAndReadsAsAbandonedWhenSilent(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a"))
	ctx := t.Context()
	run := w.must(w.Evaluator.Start(ctx, w.Person, "main", evaluator.Content{Fingerprint: "v1"})).ID.String()

	_, err := w.Evaluator.Finish(ctx, w.Person, run)
	Refused(t, domain.ProofRequired, err)
	_, err = w.Evaluator.RecordChecks(ctx, w.Person, run, evaluator.ChecksReport{Content: evaluator.Content{Fingerprint: "v1"}})
	Refused(t, domain.ProofRequired, err)

	w.Advance(time.Hour)
	assert.Equal(t, evaluator.Abandoned, w.must(w.Evaluator.ShowRun(ctx, w.Person, run)).Status)
	assert.Equal(t, evaluator.Running, w.must(w.Evaluator.Touch(ctx, w.Person, run)).Status)
	assert.Equal(t, evaluator.Cancelled, w.must(w.Evaluator.Cancel(ctx, w.Person, run)).Status)
}

func TestAFailedCheckpointOpensOneTaskUntilThatIsDone(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a", "b"))
	openTasks := func(run evaluator.Run) error {
		_, err := w.Evaluator.OpenTasks(t.Context(), w.Person, run.ID.String())
		return err
	}
	Refused(t, domain.InvalidTransition, openTasks(w.RunJourney("main", "v0")))
	runs := []evaluator.Run{w.RunJourney("main", "v1", "b"), w.RunJourney("main", "v2", "b")}

	assert.Equal(t, map[domain.Code]int{"": 8}, Tally(AtOnce(8, func(i int) error { return openTasks(runs[i%2]) })))
	require.Len(t, w.AllTasks(listing.ListRequest{}), 1)
	repair := w.Show("T-1").Task
	assert.Equal(t, []task.Criterion{{Text: "It suits b.", Check: "b"}}, repair.Criteria)
	assert.Contains(t, repair.Body, "it broke")

	ann := w.Agent("ann")
	w.Claim(ann, "T-1")
	w.Complete(ann, "T-1")
	require.NoError(t, openTasks(runs[0]))
	assert.Len(t, w.AllTasks(listing.ListRequest{}), 1)
	require.NoError(t, openTasks(w.RunJourney("main", "v3", "b")))
	assert.Len(t, w.AllTasks(listing.ListRequest{}), 2)
}

func TestEvidenceIsTypedByItsContentAndBounded(t *testing.T) {
	w := newWorld(t, Journey("main", "", "agent"))
	run := w.StartRun(w.Person, "main", "v1")
	attach := func(name string, content []byte) (evaluator.RunResult, error) {
		return w.Evaluator.Attach(t.Context(), w.Person, run, evaluator.AttachRequest{Checkpoint: 1, Name: name, Content: content})
	}
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))

	w.must(attach("../shot.txt", picture.Bytes()))
	w.must(attach("shot.png", []byte(`<svg onload="alert(1)"/>`)))
	files := w.must(attach("trace.zip", []byte{0, 1, 2})).Checkpoints[0].Evidence
	assert.Equal(t, []string{"shot.txt image/png", "shot.png " + evaluator.TextType, "trace.zip " + evaluator.BinaryType},
		domain.Map(files, func(f evaluator.File) string { return f.Name + " " + f.MediaType }))
	stored, err := w.Evaluator.Evidence(t.Context(), w.Person, files[0].ID.String())
	require.NoError(t, err)
	assert.Equal(t, picture.Bytes(), stored.Content)
	_, err = w.Evaluator.Evidence(t.Context(), w.OtherWorkspace().Person, files[0].ID.String())
	Refused(t, domain.NotFound, err)

	_, err = attach("big", make([]byte, domain.MaxEvidenceBytes+1))
	Refused(t, domain.TooLarge, err)
	for range 4 {
		w.must(attach("part", make([]byte, domain.MaxEvidenceBytes)))
	}
	_, err = attach("part", make([]byte, domain.MaxEvidenceBytes))
	assert.Equal(t, domain.MaxRunEvidenceBytes, Refused(t, domain.TooLarge, err).Details.Limit)
}

func TestTheReportTracesAProposalToItsProofAndSignOff(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a | b", "person"))
	w.Propose(Proposal("idea", "context_action: create_milestone\nmilestone: one"))
	_, err := w.Plans.CreateMilestone(t.Context(), w.Person, plan.MilestoneRequest{Key: "one", Title: "One", Proposal: "idea"})
	require.NoError(t, err)
	w.Save(Edited(Design("core", "milestone: one\nproposal: idea", "first", "second"),
		"first works.\n", "first works.\n  - Check: `make test`\n", "Build second", "Build [x](http://y) <b>"))
	ann := w.Agent("ann")
	for _, id := range []string{"T-1", "T-2"} {
		w.Claim(ann, id)
		w.Complete(ann, id)
	}
	w.must(w.Evaluator.Approve(t.Context(), w.Person, w.RunJourney("main", "v1").ID.String(), evaluator.ReviewRequest{}))

	result, err := w.Evaluator.Report(t.Context(), w.Person, evaluator.ReportRequest{Scope: evaluator.Scope{Milestone: "one"}})

	require.NoError(t, err)
	assert.True(t, result.Report.Open)
	for _, line := range []string{
		"- Proposal: P-1 Proposal of idea", "- Design: `.sinaris/phases/core.md`, revision 1, by owner", "#### T-1 Build first",
		"| first works. | `make test` | passed for ann", "| `a \\| b` | passed |", "| a person | signed off by owner |",
	} {
		assert.Contains(t, result.Report.Markdown, line)
	}
	assert.NotContains(t, result.Report.Markdown, " <b>")
	assert.Regexp(
		t, `(?s)## Proposal of idea\n\n> Some words.*- Build first \(T-1\).*## Not proved\n\n[^\n]*\(T-2\) is done, unproved`, result.Report.ReleaseNotes,
	)
}

func TestOneReviewSettlesEveryRunThatWaitsOnTheContentAndShowsTheirEvidence(t *testing.T) {
	w := newWorld(t, Journey("main", "", "person"))
	ctx, first := t.Context(), w.RunJourney("main", "v1").ID.String()
	w.must(w.Evaluator.Attach(ctx, w.Person, first, evaluator.AttachRequest{Checkpoint: 1, Name: "log", Content: []byte("seen")}))
	again := w.RunJourney("main", "v1")
	assert.Len(t, again.Checkpoints[0].Evidence, 1)

	outcomes := Tally(AtOnce(2, func(i int) error {
		_, err := w.Evaluator.Approve(ctx, w.Person, []string{first, again.ID.String()}[i], evaluator.ReviewRequest{})
		return err
	}))

	assert.Equal(t, map[domain.Code]int{"": 1, domain.InvalidTransition: 1}, outcomes)
	assert.Empty(t, w.reasons("v1", ""))
}

func TestAnAgentCannotOverruleARejectionOnTheSameContent(t *testing.T) {
	w := newWorld(t, Journey("main", "", "agent"))
	ann := w.Agent("ann")
	w.must(w.Evaluator.Reject(t.Context(), w.Person, w.RunJourney("main", "v1").ID.String(), evaluator.ReviewRequest{Message: "ugly"}))

	Refused(t, domain.Forbidden, w.record(ann, w.StartRun(ann, "main", "v1"), 1, "lovely", "v1"))
	assert.Equal(t, "ugly", w.RunJourney("main", "v1").Checkpoints[0].Doubt.Note)
	assert.NoError(t, w.record(ann, w.StartRun(ann, "main", "v2"), 1, "mended", "v2"))
}

func TestTheVerdictThatWasGivenLastCountsWhicheverRunBeganFirst(t *testing.T) {
	w := newWorld(t, Journey("main", "", "agent"))
	ctx, early, late := t.Context(), w.StartRun(w.Person, "main", "v1"), w.StartRun(w.Person, "main", "v1")
	require.NoError(t, w.record(w.Person, late, 1, "fine", "v1"))
	w.must(w.Evaluator.Finish(ctx, w.Person, late))

	w.must(w.Evaluator.Record(ctx, w.Person, early, evaluator.RecordRequest{Checkpoint: 1, Note: "broken", Fingerprint: "v1"}))
	w.must(w.Evaluator.Finish(ctx, w.Person, early))

	assert.Equal(t, []string{"journey_failed"}, w.reasons("v1", ""))
}

func TestAWeakTaskIsCountedApartAndLeavesTheGateOpen(t *testing.T) {
	w := newWorld(t, Journey("main", "", "a"))
	ann := w.Agent("ann")
	for _, title := range []string{"Tidy", "Count"} {
		w.Create(task.CreateRequest{Title: title, Criteria: []task.Criterion{task.CriterionOf("one")}})
	}
	w.Claim(ann, "T-1")
	w.Doubt(ann, "a", proof.PassesWithoutWork)
	w.CompleteAt(ann, "a")
	w.Finish("T-2")
	w.RunJourney("main", "v1")

	result, err := w.Evaluator.Report(t.Context(), w.Person, evaluator.ReportRequest{})

	require.NoError(t, err)
	assert.True(t, result.Report.Open)
	assert.Equal(t, map[task.Assurance]int{task.Proved: 1, task.Weak: 1}, result.Report.Proofs)
	assert.Contains(t, result.Report.Markdown, "Tasks that are done: 1 proved, 1 weak.")
	assert.Contains(t, result.Report.ReleaseNotes, "## Weakly proved\n\n- Tidy (T-1)\n  - Passes without work: found passes")
	assert.NotContains(t, result.Report.ReleaseNotes, "Not proved")
}
