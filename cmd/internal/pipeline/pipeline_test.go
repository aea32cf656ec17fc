package pipeline_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/specialist"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

func libraryWith(t *testing.T, file, text string) pipeline.Library {
	t.Helper()
	root, library := t.TempDir(), pipeline.NewLibrary()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, ".sinaris", file)), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(root, ".sinaris", file), []byte(text), 0o644))
	library.AddCheckout(root)
	return library
}

func TestAllThatIsBuiltInCanBeUsed(t *testing.T) {
	t.Parallel()
	library := pipeline.NewLibrary()
	require.Len(t, library.Specialists(), 13)
	for _, s := range library.Specialists() {
		assert.Empty(t, s.Problem)
		assert.Regexp(t, "(?s)## Role.*## Goals.*## Constraints", s.Brief)
	}
	require.Len(t, library.Pipelines(), 5)
	for _, d := range library.Pipelines() {
		assert.Empty(t, d.Problem)
	}
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	s, err := libraryWith(
		t,
		"specialists/Lawyer.MD",
		"\ufeff# Lawyer\r\n\r\n---\r\ntools: Read, grep\r\nreturns: Review\r\n---\r\nMind licences.",
	).Specialist("lawyer")
	require.NoError(t, err)
	assert.Equal(t, []string{"read", "grep"}, s.Tools)
	assert.Equal(t, specialist.Review, s.Returns)

	d, err := libraryWith(t, "pipelines/a.toml", "\ufeff[[steps]]\r\nspecialist = 'QA'\r\n[[Steps]]\r\nSpecialist = 'docs'\r\nneeds = ['Qa']").Pipeline("A")
	require.NoError(t, err)
	assert.Len(t, d.Steps, 2)
}

func TestAPipelineThatCouldNotRunIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	for steps, cause := range map[string]string{
		``: "no steps", `{specialist = "qa", need = []}`: "need", `{specialist = "qa"}, {specialist = "qa"}`: "cannot be the key",
		`{specialist = "qa", needs = ["qa"]}`: "qa needs qa", `{specialist = "qa", needs = ["x"]}`: "no such step",
		`{specialist = "reviewer", edits = true}`: "no edit among", `{specialist = "qa", edits = true}, {specialist = "docs", edits = true}`: "only one",
		`{specialist = "qa", recruits = true}`: "returns a plan", `{specialist = "qa", edits = true, key = "qa-2"}`: "ends in a number",
		`{specialist = "checks"}`: "no specialist", `{specialist = "qa", edits = true, key = "checks"}`: "checks",
	} {
		_, err := libraryWith(t, "pipelines/a.toml", "steps = ["+steps+"]").Pipeline("a")
		require.ErrorContains(t, err, cause, steps)
	}
}

// play runs a graph on a fake clock, and returns the second at which each step started.
func play(t *testing.T, s *pipeline.Schedule, seconds map[string]int, failing string) (starts map[string]int, failure error) {
	t.Helper()
	starts = map[string]int{}
	synctest.Test(t, func(t *testing.T) {
		begun := time.Now()
		s.Do = func(_ context.Context, step *record.Step, _ []record.Step) error {
			time.Sleep(time.Duration(max(seconds[step.Key], 1)) * time.Second)
			if step.Key == failing {
				return errors.New("it broke")
			}
			return nil
		}
		s.Save = func(_ context.Context, changed []record.Step) error {
			for _, step := range slices.DeleteFunc(changed, func(step record.Step) bool { return step.Status != record.StepRunning }) {
				starts[step.Key] = int(time.Since(begun).Seconds())
			}
			return nil
		}
		failure = s.Run(t.Context())
	})
	return starts, failure
}

func TestAStepStartsAsSoonAsItsOwnNeedsEndAndThereIsRoom(t *testing.T) {
	t.Parallel()
	d, err := pipeline.NewLibrary().Pipeline("full-review")
	require.NoError(t, err)
	slowArchitect := map[string]int{"architect": 5}

	starts, err := play(t, &pipeline.Schedule{Steps: d.Graph(), Concurrency: 4}, slowArchitect, "")
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"architect": 0, "product": 0, "docs": 1, "security": 5, "performance": 5, "qa": 5, "reviewer": 6}, starts)

	s := &pipeline.Schedule{Steps: d.Graph(), Concurrency: 2}
	starts, err = play(t, s, slowArchitect, "product")
	require.ErrorContains(t, err, "the step product failed: it broke")
	assert.Equal(t, map[string]int{"architect": 0, "product": 0}, starts)

	starts, err = play(t, s, slowArchitect, "")
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"product": 0, "security": 0, "performance": 1, "qa": 1, "docs": 2, "reviewer": 3}, starts)
}
