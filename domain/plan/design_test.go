package plan_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/task/rework"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestRemovingAnySectionNamesItAndCreatesNothing(t *testing.T) {
	w := newWorld(t)
	whole := Design("d", inM, "a")
	sections := regexp.MustCompile(`(?s)## ([^\n]+)\n\n(Some words.\n|###.*)`).FindAllStringSubmatch(whole.Content, -1)
	require.Len(t, sections, 9)

	for _, section := range sections {
		findings := refusedDesign(t, w, Edited(whole, section[0], ""))
		require.Equal(t, []string{"missing_section"}, codes(findings))
		assert.Contains(t, findings[0].Message, section[1])
	}

	assert.Empty(t, w.AllTasks(listing.ListRequest{}))
	saved := w.Save(whole)
	assert.Equal(t, "PH-1", saved.Phase.ID.String(), "no id was spent")
	assert.Equal(t, []string{"T-1"}, names(saved.Created))
}

func TestFindingsOfTheTextAndOfTheWorkspaceComeTogether(t *testing.T) {
	w := newWorld(t)
	design := Edited(Design("d", "milestone: nowhere\nproposal: unheard-of", "a b", "b a", "c gone"), "## Ownership", "## Other")

	assert.Equal(t, []string{"missing_section", "unknown_milestone", "unknown_proposal", "dependency_cycle", "unknown_dependency"},
		codes(refusedDesign(t, w, design)))
}

func TestACheckThatPassesStoresNothingAndForetellsTheSave(t *testing.T) {
	w := newWorld(t)
	w.Save(Design("d", inM, "a", "b"))
	next, events := w.Over(Design("d", inM, "a c", "c")), len(w.Events(""))

	verdict, err := w.Plans.CheckPhase(t.Context(), w.Person, next)

	require.NoError(t, err)
	assert.Equal(t, plan.Verdict{Passed: true, Changed: true, Tasks: &plan.TaskCounts{Created: 1, Updated: 1, Cancelled: 1}}, verdict)
	assert.Len(t, w.Events(""), events)
	assert.Equal(t, []string{"a", "b"}, ready(w))

	saved := w.Save(next.File)
	assert.Equal(t, [][]string{{"T-3"}, {"T-1"}, {"T-2"}}, [][]string{names(saved.Created), names(saved.Updated), names(saved.Cancelled)})
}

func TestDependenciesGoByKeyOrID(t *testing.T) {
	w := newWorld(t)
	quick := w.Task()
	w.Save(Design("first", inM, "a"))

	saved := w.Save(Design("second", inM, "b first/a", "c PH-1/A second/b", "d "+quick+" T-2 c"))

	assert.Equal(t, [][]string{{"T-2"}, {"T-2", "T-3"}, {"T-1", "T-2", "T-4"}},
		domain.Map(saved.Tasks, func(t task.Summary) []string { return names(t.DependsOn) }))
	detail := phase(t, w, "second")
	assert.Equal(t, []string{"T-2", "T-3", "T-4", "T-5"}, names(detail.CriticalPath))
	assert.Len(t, detail.Outside, 2)
}

func TestADesignEditedInMidApplyKeepsProgress(t *testing.T) {
	w := newWorld(t)
	w.Save(Design("d", inM, "done", "held", "untouched", "open", "dropped", "abandoned"))
	w.Finish("T-1")
	builder, bystander, leaver := w.Agent("builder"), w.Agent("bystander"), w.Agent("leaver")
	w.Claim(builder, "T-2")
	w.Claim(bystander, "T-3")
	w.Claim(leaver, "T-6")

	saved := w.Save(Edited(Design("d", inM, "new", "open", "untouched", "held", "done"),
		"done works", "done flies", "held works", "held flies", "open works", "open flies"))

	assert.Equal(t, rework.Changes{
		Created: []domain.TaskID{7}, Updated: []domain.TaskID{1, 2, 4}, Cancelled: []domain.TaskID{5}, Flagged: []domain.TaskID{1, 2, 6},
	}, saved.Changes)
	assert.Equal(t, []task.Status{task.Done, task.InProgress, task.InProgress, task.Open, task.Cancelled, task.InProgress, task.Open},
		domain.Map(saved.Tasks, func(t task.Summary) task.Status { return t.Status }))
	assert.Contains(t, w.Show("T-6").DesignChange, "+This task has been dropped")
	assert.Len(t, w.Events(feed.TaskFlagged), 3)

	_, err := w.Lifecycle.Complete(t.Context(), bystander, task.Current, report)
	require.NoError(t, err)
	_, err = w.Lifecycle.Complete(t.Context(), builder, task.Current, report)
	refusal := Refused(t, domain.RevisionConflict, err)
	assert.Contains(t, refusal.Details.Diff, "-Criterion: held works.\n+Criterion: held flies.")

	_, err = w.Tasks.Acknowledge(t.Context(), bystander, "T-2", task.AcknowledgeRequest{})
	Refused(t, domain.NotOwner, err)
	_, err = w.Tasks.Acknowledge(t.Context(), builder, "T-2", task.AcknowledgeRequest{Revision: &refusal.Details.Revision})
	require.NoError(t, err)
	_, err = w.Lifecycle.Complete(t.Context(), builder, task.Current, report)
	require.NoError(t, err)

	_, err = w.Tasks.Acknowledge(t.Context(), builder, "T-1", task.AcknowledgeRequest{})
	Refused(t, domain.Forbidden, err)
	_, err = w.Tasks.Acknowledge(t.Context(), w.Person, "T-1", task.AcknowledgeRequest{})
	require.NoError(t, err)
	assert.False(t, w.Show("T-1").Task.Flagged)
}

func TestAFlagFollowsWhatItsOwnerKnows(t *testing.T) {
	w := newWorld(t)
	original := Design("d", inM, "a")
	w.Save(original)
	builder := w.Agent("builder")
	w.Claim(builder, "T-1")

	w.Save(Edited(original, "a works", "a flies"))
	read := w.Show("T-1").Task.Revision
	w.Save(Edited(original, "a works", "a swims"))

	_, err := w.Tasks.Acknowledge(t.Context(), builder, "T-1", task.AcknowledgeRequest{Revision: &read})
	assert.Contains(t, Refused(t, domain.RevisionConflict, err).Details.Diff, "-Criterion: a works.\n+Criterion: a swims.")

	w.Save(original)
	assert.False(t, w.Show("T-1").Task.Flagged, "the change was undone")
}

func TestASaveKeepsEditsToFieldsThatTheDesignLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.Save(Design("d", inM, "a", "b"))
	_, err := w.Tasks.Update(t.Context(), w.Person, "T-1", task.UpdateRequest{Priority: new(int32(0)), Add: task.Items{DependsOn: []string{"T-2"}}})
	require.NoError(t, err)

	w.Save(Edited(Design("d", inM, "a", "b"), "Build a", "Make a"))

	edited := w.Show("T-1").Task
	assert.Equal(t, []any{"Make a", int32(0), []string{"T-2"}}, []any{edited.Title, edited.Priority, names(edited.DependsOn)})
}

func TestADroppedTaskComesBackUnderItsID(t *testing.T) {
	w := newWorld(t)
	w.Save(Design("d", inM, "a", "b"))
	w.Save(Design("d", inM, "a"))
	assert.Equal(t, []string{"unknown_dependency"}, codes(refusedDesign(t, w, Design("other", inM, "c d/b"))))

	saved := w.Save(Design("d", inM, "a", "b"))

	assert.Empty(t, saved.Created)
	assert.Equal(t, []string{"a", "b"}, ready(w))
}

func TestADroppedTaskNeverReturnsToTheQueue(t *testing.T) {
	w := newWorld(t)
	w.Save(Design("d", inM, "a", "b", "kept"))
	releaser, sleeper := w.Agent("releaser"), w.Agent("sleeper")
	w.Claim(releaser, "T-1")
	w.Claim(sleeper, "T-2")
	w.Save(Design("d", inM, "kept"))

	released, err := w.Lifecycle.Release(t.Context(), releaser, task.Current, lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	w.Advance(time.Hour)

	assert.Equal(t, task.Cancelled, released.Task.Status)
	assert.Equal(t, []string{"kept"}, ready(w))
	assert.Contains(t, why(t, w, "T-2"), "dropped")
	_, err = w.Lifecycle.Reopen(t.Context(), w.Person, "T-1")
	Refused(t, domain.GateFailed, err)
}

func TestRevisionsAreStoredOnceAndNeverOverwrittenUnseen(t *testing.T) {
	w := newWorld(t)
	first := Design("d", inM, "a")
	w.Save(first)
	events := len(w.Events(""))

	again, err := w.Plans.SavePhase(t.Context(), w.Person, plan.PublishRequest{File: Edited(first, "\n", "\r\n")})
	require.NoError(t, err)
	assert.False(t, again.Changed)
	assert.Len(t, w.Events(""), events)

	errs := AtOnce(4, func(i int) error {
		_, err := w.Plans.SavePhase(t.Context(), w.Person, plan.PublishRequest{File: Design("d", inM, "a", "bcde"[i:i+1]), Revision: 1})
		return err
	})
	assert.Equal(t, map[domain.Code]int{"": 1, domain.RevisionConflict: 3}, Tally(errs))

	_, err = w.Plans.SavePhase(t.Context(), w.Person, plan.PublishRequest{File: Design("d", inM, "z"), Revision: 1})
	conflict := Refused(t, domain.RevisionConflict, err).Details
	assert.EqualValues(t, 2, conflict.Revision)
	assert.Contains(t, conflict.Diff, "+### z: Build z")

	old, err := w.Plans.ShowPhase(t.Context(), w.Person, "d", plan.ShowRequest{Revision: 1})
	require.NoError(t, err)
	assert.Equal(t, first.Content, old.Document.Files[0].Content)
	assert.Len(t, old.Document.History, 2)
	_, err = w.Pool.Exec(t.Context(), "update revisions set title = 'other'")
	assert.ErrorContains(t, err, "never change")
}

func TestRequireDesignHoldsBackWorkThatHasNone(t *testing.T) {
	w := newWorld(t)
	quick := w.Task()
	w.Save(Design("d", inM, "a"))

	w.Configure(workspace.SetRequest{RequireDesign: new(true)})

	_, err := w.Tasks.Create(t.Context(), w.Person, task.CreateRequest{Title: "another"})
	Refused(t, domain.GateFailed, err)
	records := []importing.Record{{ExternalID: "x", Title: "t", Status: task.Open}}
	_, err = w.Imports.Import(t.Context(), w.Person, importing.ImportRequest{Format: "beads", Records: records})
	Refused(t, domain.GateFailed, err)
	_, err = w.Lifecycle.Claim(t.Context(), w.Agent("builder"), lifecycle.ClaimRequest{Task: quick})
	Refused(t, domain.NotReady, err)
	assert.Equal(t, []string{"a"}, ready(w))
	assert.Len(t, why(t, w, quick), 1)

	w.Configure(workspace.SetRequest{RequireDesign: new(false)})
	w.Finish(quick)
}
