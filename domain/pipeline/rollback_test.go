package pipeline_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

// apply makes RUN-1, for a task if one is named, and applies its patch.
func apply(t *testing.T, w *World, runner domain.Actor, id string) {
	t.Helper()
	_, err := w.Pipelines.Start(t.Context(), runner, pipeline.StartRequest{Pipeline: "standard", Goal: "g", Task: id, Steps: soundRound()})
	require.NoError(t, err)
	patch := smallPatch()
	_, err = w.Pipelines.Finish(t.Context(), runner, "RUN-1", pipeline.FinishRequest{Turn: 1, Patch: &patch, Diff: "+x"})
	require.NoError(t, err)
	_, err = w.Pipelines.MarkApplied(t.Context(), runner, "RUN-1", pipeline.AppliedRequest{Digest: patch.Digest})
	require.NoError(t, err)
}

func rollBack(t *testing.T, w *World) []domain.TaskID {
	t.Helper()
	result, err := w.Pipelines.MarkRolledBack(t.Context(), w.Person, "RUN-1")
	require.NoError(t, err)
	return result.Reopened
}

func TestARollbackWithdrawsTheProofOfItsTask(t *testing.T) {
	for _, review := range []domain.ReviewPolicy{domain.NoReview, domain.PersonReview} {
		t.Run(string(review), func(t *testing.T) {
			w, runner := WithChecks(t, "sh test.sh")
			w.Configure(workspace.SetRequest{Review: &review})
			waiting := w.Task("T-1")
			apply(t, w, runner, "T-1")
			w.Verify(runner, "f", proof.Run{Command: "sh test.sh"})
			finish := lifecycle.FinishRequest{Message: Report, Fingerprint: "f"}
			_, err := w.Lifecycle.Complete(t.Context(), runner, "T-1", finish)
			require.NoError(t, err)

			assert.Equal(t, []domain.TaskID{1}, rollBack(t, w))

			assert.Equal(t, "open", w.Show("T-1").Task.State())
			assert.True(t, w.Show(waiting).Task.Blocked)
			assert.Contains(t, w.Events(feed.TaskReopened)[0].Summary, "RUN-1 was rolled back")
			assert.Len(t, w.Events(feed.TaskNoted), 1)
			w.Claim(runner, "T-1")
			_, err = w.Lifecycle.Complete(t.Context(), runner, "T-1", finish)
			Refused(t, domain.ProofRequired, err)
		})
	}
}

func TestARollbackReopensTheTaskThatTookItsPatchForItsOwnAndWarnsWhatWasBuiltOnIt(t *testing.T) {
	t.Parallel()
	w := New(t)
	builder, file := w.Agent("builder"), smallPatch().Files[0].Path
	complete := func(id string) {
		w.Advance(time.Second)
		w.Change(builder, id, file)
		w.Advance(time.Second)
	}
	w.Claim(builder, w.Task())
	complete("T-1")
	w.Claim(builder, w.Task())
	apply(t, w, w.Agent("runner"), "")
	complete("T-2")
	w.Claim(builder, w.Task("T-2"))
	complete("T-3")

	assert.Equal(t, []domain.TaskID{2}, rollBack(t, w))

	assert.Equal(t, task.Done, w.Show("T-3").Task.Status)
	notes, err := w.Tasks.Notes(t.Context(), w.Person, "T-3", domain.Page{})
	require.NoError(t, err)
	assert.Contains(t, notes.Items[0].Body, "It depends on T-2, which is no longer done")
}
