package task_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

func record(id string, dependsOn ...string) task.Record {
	return task.Record{ExternalID: id, Title: "title of " + id, Status: task.Open, DependsOn: dependsOn}
}

func childRecord(id, parent string, dependsOn ...string) task.Record {
	child := record(id, dependsOn...)
	child.Parent = parent
	return child
}

func chain(length int) []task.Record {
	records := []task.Record{record("link-0")}
	for i := 1; i < length; i++ {
		records = append(records, record(fmt.Sprintf("link-%d", i), fmt.Sprintf("link-%d", i-1)))
	}
	return records
}

func importRecords(t *testing.T, w *World, records ...task.Record) task.ImportResult {
	t.Helper()
	result, err := w.Tasks.Import(t.Context(), w.Person, task.ImportRequest{Format: "beads", Records: records})
	require.NoError(t, err)
	return result
}

func TestEachImportedEdgeIsKeptOrWarnedOf(t *testing.T) {
	t.Parallel()
	w := New(t)

	result := importRecords(t, w,
		record("a", "b", "gone"),
		record("b", "a"),
		childRecord("child", "parent", "parent"),
		record("parent"),
		childRecord("orphan", "gone"),
	)

	assert.Equal(t, []string{
		"a depends on gone, which is not in this backlog; dependency dropped",
		"orphan has the parent gone, which is not in this backlog; left without one",
		"b depends on a, which would make it wait for itself (b → a → b); dependency dropped",
		"child depends on parent, which would make it wait for itself (child → parent → child); dependency dropped",
	}, result.Warnings)
	assert.Equal(t, []domain.TaskID{2}, w.Show("a").Task.DependsOn, "an edge may point forward")
	assert.Equal(t, []string{"T-2", "T-3", "T-5"}, idsOf(w.AllTasks(task.ListRequest{Ready: true})))
}

func TestACycleThroughParentsIsKeptAndWarnedOfOnlyWhileItHoldsWorkUp(t *testing.T) {
	t.Parallel()
	w := New(t)
	records := []task.Record{record("first"), record("second", "first"), childRecord("b", "second"), childRecord("a", "first", "b")}

	assert.Equal(t, []string{
		"a waits for itself through a parent (a → b → second → first → a); kept, and blocked until you remove a link",
	}, importRecords(t, w, records...).Warnings)
	why, err := w.Tasks.Why(t.Context(), w.Person, "a")
	require.NoError(t, err)
	assert.Len(t, why.Reasons, 3)

	records[2].Status = task.Done
	assert.Empty(t, importRecords(t, w.OtherWorkspace(), records...).Warnings)
}

func TestImportingAgainChangesNothing(t *testing.T) {
	t.Parallel()
	w := New(t)
	records := append(chain(3), record("loose", "gone"))

	errs := AtOnce(3, func(int) error {
		_, err := w.Tasks.Import(t.Context(), w.Person, task.ImportRequest{Format: "beads", Records: records})
		return err
	})
	require.NoError(t, errors.Join(errs...))
	tasks, events := w.AllTasks(task.ListRequest{}), w.Events("")

	assert.Equal(t, task.ImportCounts{Skipped: 4}, importRecords(t, w, records...).ImportCounts)
	assert.Len(t, tasks, 4)
	assert.Equal(t, tasks, w.AllTasks(task.ListRequest{}))
	assert.Equal(t, events, w.Events(""))
}

func TestAnImportNeverUndoesWorkDoneHere(t *testing.T) {
	t.Parallel()
	w := New(t)
	records := []task.Record{record("finished"), record("held"), record("edited"), record("untouched")}
	importRecords(t, w, records...)
	w.Finish("finished")
	w.Claim(w.Agent("a"), "held")
	_, err := w.Tasks.Update(t.Context(), w.Person, "edited", task.UpdateRequest{Title: new("mine")})
	require.NoError(t, err)
	worked := w.AllTasks(task.ListRequest{})[:3]

	for i := range records {
		records[i].Title, records[i].Status = "theirs", task.Deferred
	}
	result := importRecords(t, w, records...)

	assert.Equal(t, task.ImportCounts{Updated: 1, Skipped: 3}, result.ImportCounts)
	assert.Len(t, result.Warnings, 3)
	assert.Equal(t, worked, w.AllTasks(task.ListRequest{})[:3])
	assert.Equal(t, "theirs", w.Show("untouched").Task.Title)
}

func TestANewerFileUpdatesAndAnOlderOneDoesNot(t *testing.T) {
	t.Parallel()
	w := New(t)
	older, newer := record("blocker"), record("blocker")
	older.UpdatedAt = time.Date(2026, 1, 1, 0, 0, 0, 999, time.UTC)
	newer.UpdatedAt, newer.Status = older.UpdatedAt.Add(time.Hour), task.Done
	importRecords(t, w, older, record("dependant", "blocker", "later"))

	result := importRecords(t, w, newer, record("dependant", "blocker", "later"))
	assert.Equal(t, task.ImportCounts{Updated: 1, Skipped: 1}, result.ImportCounts)
	assert.True(t, w.Show("dependant").Task.Ready)
	assert.Len(t, w.Events("task.ready"), 1)

	result = importRecords(t, w, older, record("dependant", "blocker", "later"), record("later"))
	assert.Equal(t, task.ImportCounts{Created: 1, Updated: 1, Skipped: 1}, result.ImportCounts)
	assert.Equal(t, task.Done, w.Show("blocker").Task.Status)
	assert.Len(t, w.Show("dependant").Task.DependsOn, 2, "an edge that dangled is kept once its target arrives")
}

func TestAnOlderFileChangesNothingThoughTheNewestReadLikeTheFirst(t *testing.T) {
	t.Parallel()
	w := New(t)
	at := func(hour int, status task.Status) task.Record {
		return task.Record{ExternalID: "a", Title: "t", Status: status, UpdatedAt: time.Date(2026, 1, 1, hour, 0, 0, 0, time.UTC)}
	}
	importRecords(t, w, at(1, task.Open))
	importRecords(t, w, at(3, task.Open))

	assert.Len(t, importRecords(t, w, at(2, task.Done)).Warnings, 1)
	assert.Equal(t, task.Open, w.Show("a").Task.Status)
}

func TestAParentThatDeadlocksAnEarlierImportIsWarnedOf(t *testing.T) {
	t.Parallel()
	w := New(t)
	importRecords(t, w, record("a", "b"), record("b"))

	result := importRecords(t, w, record("a", "b"), childRecord("b", "a"))

	require.Len(t, result.Warnings, 1)
	assert.Contains(t, result.Warnings[0], "b waits for itself")
}

func TestAnImportedEdgeCannotCloseACycleWithEdgesMadeHere(t *testing.T) {
	t.Parallel()
	w := New(t)
	importRecords(t, w, record("a"), record("b"))
	require.NoError(t, addDependency(t, w, "b", w.Task("a")))

	result := importRecords(t, w, record("a", "b"), record("b"))

	assert.Equal(t, []string{"a depends on b, which would make it wait for itself (a → b → T-3 → a); dependency dropped"}, result.Warnings)
}

func TestAnImportedTaskInProgressIsNotReadyButCanBeClaimedByID(t *testing.T) {
	t.Parallel()
	w := New(t)
	started, session := record("started"), w.Agent("a")
	started.Status = task.InProgress
	importRecords(t, w, started)

	_, err := w.Tasks.Claim(t.Context(), session, task.ClaimRequest{})
	Refused(t, domain.NoReadyTask, err)
	assert.Nil(t, w.Show("started").Task.Owner)

	assert.True(t, w.Claim(session, "T-1").IsOwnedBy(session))
}

func TestADryRunGivesTheSameAnswerAndStoresNothing(t *testing.T) {
	t.Parallel()
	w := New(t)
	records := []task.Record{record("a", "b"), record("b", "a", "gone")}

	dry, err := w.Tasks.Import(t.Context(), w.Person, task.ImportRequest{Format: "beads", DryRun: true, Records: records})

	require.NoError(t, err)
	assert.Empty(t, w.AllTasks(task.ListRequest{}))
	dry.DryRun = false
	assert.Equal(t, dry, importRecords(t, w, records...))
	assert.Equal(t, "T-3", w.Task())
}

func TestOneBadRecordStoresNothing(t *testing.T) {
	t.Parallel()
	w := New(t)
	bad := record("bad")
	bad.Place, bad.Status = "line 7", "nonsense"

	_, err := w.Tasks.Import(t.Context(), w.Person, task.ImportRequest{Format: "beads", Records: []task.Record{record("good"), bad}})

	assert.Contains(t, Refused(t, domain.Invalid, err).Message, "line 7")
	assert.Empty(t, w.AllTasks(task.ListRequest{}))
}

func TestLongOrOddTextNeverRefusesARecord(t *testing.T) {
	t.Parallel()
	w := New(t)
	long := record("long")
	long.Title, long.Body = strings.Repeat("title ", 300)+"end", "a\x00b"+strings.Repeat("x", domain.MaxTextLength)
	long.Labels = []string{"short", " ", strings.Repeat("l", 101)}
	long.Criteria = []task.Criterion{{Text: strings.Repeat("c", 4001)}, {Text: "fits"}}

	importRecords(t, w, long)

	stored := w.Show("long").Task
	assert.Len(t, []rune(stored.Title), domain.MaxTitleLength)
	assert.Equal(t, []string{"short"}, stored.Labels)
	assert.Equal(t, []task.Criterion{{Text: "fits"}}, stored.Criteria)
	for _, kept := range []string{long.Title, "a\ufffdb", long.Labels[2], long.Criteria[0].Text} {
		assert.Contains(t, stored.Body, kept)
	}
	_, err := w.Tasks.Update(t.Context(), w.Person, "long", task.UpdateRequest{Title: new("still editable")})
	require.NoError(t, err)
}

func TestARecordWithNoPriorityTakesItsParents(t *testing.T) {
	t.Parallel()
	w := New(t)
	top := record("top")
	top.Priority = new(int32(0))

	importRecords(t, w, childRecord("leaf", "middle"), childRecord("middle", "top"), top, record("alone"))
	importRecords(t, w, childRecord("late", "leaf"))

	priorities := domain.Map(w.AllTasks(task.ListRequest{}), func(each task.Summary) int32 { return each.Priority })
	assert.Equal(t, []int32{0, 0, 0, 2, 0}, priorities)
}

func TestATaskFollowsItsRecordWhenThatIsRenumbered(t *testing.T) {
	t.Parallel()
	w := New(t)
	importBoxes := func(titles ...string) []string {
		var records []task.Record
		for i, title := range titles {
			records = append(records, task.Record{ExternalID: fmt.Sprint("login/", i+1), Title: title, Status: task.Open})
		}
		importRecords(t, w, records...)
		list, err := w.Tasks.List(t.Context(), w.Person, task.ListRequest{})
		require.NoError(t, err)
		return domain.Map(list.Items, func(s task.Summary) string { return s.Title + " " + *s.ExternalID })
	}

	importBoxes("parse", "print")
	assert.Equal(t, []string{"parse login/2", "print login/3", "design login/1"}, importBoxes("design", "parse", "print"))
	assert.Equal(t, []string{"parse login/2#T-1", "print login/2", "design login/1"}, importBoxes("design", "print"))
	assert.Equal(t, []string{"parse login/2#T-1", "show login/2", "design login/1"}, importBoxes("design", "show"))
}

func TestATaskWithADateOfItsOwnIsNotTakenForAnotherWithItsTitle(t *testing.T) {
	t.Parallel()
	w := New(t)
	day := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	importRecords(t, w, task.Record{ExternalID: "a", Title: "Tidy", Status: task.Open, CreatedAt: day})

	result := importRecords(t, w,
		task.Record{ExternalID: "a", Title: "Tidy the parser", Status: task.Open, CreatedAt: day},
		task.Record{ExternalID: "b", Title: "Tidy", Status: task.Open, CreatedAt: day.AddDate(0, 0, 1)})

	assert.Equal(t, task.ImportCounts{Created: 1, Updated: 1}, result.ImportCounts)
	assert.Empty(t, result.Warnings)
}

func TestAnInheritedPriorityFollowsItsParentsAtTheNextImport(t *testing.T) {
	t.Parallel()
	w := New(t)
	parent := record("parent")
	for _, priority := range []int32{3, 1} {
		parent.Priority = &priority
		importRecords(t, w, parent, childRecord("child", "parent"))
		child, err := w.Tasks.Show(t.Context(), w.Person, "child")
		require.NoError(t, err)
		assert.Equal(t, priority, child.Task.Priority)
	}
}
