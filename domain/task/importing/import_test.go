package importing_test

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
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/workspace"
)

func childRecord(id, parent string, dependsOn ...string) importing.Record {
	child := Record(id, dependsOn...)
	child.Parent = parent
	return child
}

func TestEachImportedEdgeIsKeptOrWarnedOf(t *testing.T) {
	t.Parallel()
	w := New(t)

	result := w.Import(
		Record("a", "b", "gone"),
		Record("b", "a"),
		childRecord("child", "parent", "parent"),
		Record("parent"),
		childRecord("orphan", "gone"),
	)

	assert.Equal(t, []string{
		"a depends on gone, which is not in this backlog; dependency dropped",
		"orphan has the parent gone, which is not in this backlog; left without one",
		"b depends on a, which would make it wait for itself (b → a → b); dependency dropped",
		"child depends on parent, which would make it wait for itself (child → parent → child); dependency dropped",
	}, result.Warnings)
	assert.Equal(t, []domain.TaskID{2}, w.Show("a").Task.DependsOn, "an edge may point forward")
	assert.Equal(t, []string{"T-2", "T-3", "T-5"}, IDsOf(w.AllTasks(listing.ListRequest{Ready: true})))
}

func TestACycleThroughParentsIsKeptAndWarnedOfOnlyWhileItHoldsWorkUp(t *testing.T) {
	t.Parallel()
	w := New(t)
	records := []importing.Record{Record("first"), Record("second", "first"), childRecord("b", "second"), childRecord("a", "first", "b")}

	assert.Equal(t, []string{
		"a waits for itself through a parent (a → b → second → first → a); kept, and blocked until you remove a link",
	}, w.Import(records...).Warnings)
	why, err := w.Lifecycle.Why(t.Context(), w.Person, "a")
	require.NoError(t, err)
	assert.Len(t, why.Reasons, 3)

	records[2].Status = task.Done
	assert.Empty(t, w.OtherWorkspace().Import(records...).Warnings)
}

func TestImportingAgainChangesNothing(t *testing.T) {
	t.Parallel()
	w := New(t)
	records := append(Chain(3), Record("loose", "gone"))

	errs := AtOnce(3, func(int) error {
		_, err := w.Imports.Import(t.Context(), w.Person, importing.ImportRequest{Format: "beads", Records: records})
		return err
	})
	require.NoError(t, errors.Join(errs...))
	tasks, events := w.AllTasks(listing.ListRequest{}), w.Events("")

	assert.Equal(t, importing.ImportCounts{Skipped: 4}, w.Import(records...).ImportCounts)
	assert.Len(t, tasks, 4)
	assert.Equal(t, tasks, w.AllTasks(listing.ListRequest{}))
	assert.Equal(t, events, w.Events(""))
}

func TestAnImportNeverUndoesWorkDoneHere(t *testing.T) {
	t.Parallel()
	w := New(t)
	records := []importing.Record{Record("finished"), Record("held"), Record("edited"), Record("untouched")}
	w.Import(records...)
	w.Finish("finished")
	w.Claim(w.Agent("a"), "held")
	_, err := w.Tasks.Update(t.Context(), w.Person, "edited", task.UpdateRequest{Title: new("mine")})
	require.NoError(t, err)
	worked := w.AllTasks(listing.ListRequest{})[:3]

	for i := range records {
		records[i].Title, records[i].Status = "theirs", task.Deferred
	}
	result := w.Import(records...)

	assert.Equal(t, importing.ImportCounts{Updated: 1, Skipped: 3}, result.ImportCounts)
	assert.Len(t, result.Warnings, 3)
	assert.Equal(t, worked, w.AllTasks(listing.ListRequest{})[:3])
	assert.Equal(t, "theirs", w.Show("untouched").Task.Title)
}

func TestANewerFileUpdatesAndAnOlderOneDoesNot(t *testing.T) {
	t.Parallel()
	w := New(t)
	older, newer := Record("blocker"), Record("blocker")
	older.UpdatedAt = time.Date(2026, 1, 1, 0, 0, 0, 999, time.UTC)
	newer.UpdatedAt, newer.Status = older.UpdatedAt.Add(time.Hour), task.Done
	w.Import(older, Record("dependant", "blocker", "later"))

	result := w.Import(newer, Record("dependant", "blocker", "later"))
	assert.Equal(t, importing.ImportCounts{Updated: 1, Skipped: 1}, result.ImportCounts)
	assert.True(t, w.Show("dependant").Task.Ready)
	assert.Len(t, w.Events(feed.TaskReady), 1)

	result = w.Import(older, Record("dependant", "blocker", "later"), Record("later"))
	assert.Equal(t, importing.ImportCounts{Created: 1, Updated: 1, Skipped: 1}, result.ImportCounts)
	assert.Equal(t, task.Done, w.Show("blocker").Task.Status)
	assert.Len(t, w.Show("dependant").Task.DependsOn, 2, "an edge that dangled is kept once its target arrives")
}

func TestAnOlderFileChangesNothingThoughTheNewestReadLikeTheFirst(t *testing.T) {
	t.Parallel()
	w := New(t)
	at := func(hour int, status task.Status) importing.Record {
		return importing.Record{ExternalID: "a", Title: "t", Status: status, UpdatedAt: time.Date(2026, 1, 1, hour, 0, 0, 0, time.UTC)}
	}
	w.Import(at(1, task.Open))
	w.Import(at(3, task.Open))

	assert.Len(t, w.Import(at(2, task.Done)).Warnings, 1)
	assert.Equal(t, task.Open, w.Show("a").Task.Status)
}

func TestAParentThatDeadlocksAnEarlierImportIsWarnedOf(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Import(Record("a", "b"), Record("b"))

	result := w.Import(Record("a", "b"), childRecord("b", "a"))

	require.Len(t, result.Warnings, 1)
	assert.Contains(t, result.Warnings[0], "b waits for itself")
}

func TestAnImportedEdgeCannotCloseACycleWithEdgesMadeHere(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Import(Record("a"), Record("b"))
	require.NoError(t, w.AddDependency("b", w.Task("a")))

	result := w.Import(Record("a", "b"), Record("b"))

	assert.Equal(t, []string{"a depends on b, which would make it wait for itself (a → b → T-3 → a); dependency dropped"}, result.Warnings)
}

func TestAnImportedTaskInProgressIsNotReadyButCanBeClaimedByID(t *testing.T) {
	t.Parallel()
	w := New(t)
	started, session := Record("started"), w.Agent("a")
	started.Status = task.InProgress
	w.Import(started)

	_, err := w.Lifecycle.Claim(t.Context(), session, lifecycle.ClaimRequest{})
	Refused(t, domain.NoReadyTask, err)
	assert.Nil(t, w.Show("started").Task.Owner)

	assert.True(t, w.Claim(session, "T-1").IsOwnedBy(session))
}

func TestADryRunGivesTheSameAnswerAndStoresNothing(t *testing.T) {
	t.Parallel()
	w := New(t)
	records := []importing.Record{Record("a", "b"), Record("b", "a", "gone")}

	dry, err := w.Imports.Import(t.Context(), w.Person, importing.ImportRequest{Format: "beads", DryRun: true, Records: records})

	require.NoError(t, err)
	assert.Empty(t, w.AllTasks(listing.ListRequest{}))
	dry.DryRun = false
	assert.Equal(t, dry, w.Import(records...))
	assert.Equal(t, "T-3", w.Task())
}

func TestOneBadRecordStoresNothing(t *testing.T) {
	t.Parallel()
	w := New(t)
	bad := Record("bad")
	bad.Place, bad.Status = "line 7", "nonsense"

	_, err := w.Imports.Import(t.Context(), w.Person, importing.ImportRequest{Format: "beads", Records: []importing.Record{Record("good"), bad}})

	assert.Contains(t, Refused(t, domain.Invalid, err).Message, "line 7")
	assert.Empty(t, w.AllTasks(listing.ListRequest{}))
}

func TestLongOrOddTextNeverRefusesARecord(t *testing.T) {
	t.Parallel()
	w := New(t)
	long := Record("long")
	long.Title, long.Body = strings.Repeat("title ", 300)+"end", "a\x00b"+strings.Repeat("x", domain.MaxTextLength)
	long.Labels = []string{"short", " ", strings.Repeat("l", 101)}
	long.Criteria = []task.Criterion{{Text: strings.Repeat("c", 4001)}, {Text: "fits"}}

	w.Import(long)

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
	top := Record("top")
	top.Priority = new(int32(0))

	w.Import(childRecord("leaf", "middle"), childRecord("middle", "top"), top, Record("alone"))
	w.Import(childRecord("late", "leaf"))

	priorities := domain.Map(w.AllTasks(listing.ListRequest{}), func(each task.Summary) int32 { return each.Priority })
	assert.Equal(t, []int32{0, 0, 0, 2, 0}, priorities)
}

func TestATaskFollowsItsRecordWhenThatIsRenumbered(t *testing.T) {
	t.Parallel()
	w := New(t)
	importBoxes := func(titles ...string) []string {
		var records []importing.Record
		for i, title := range titles {
			records = append(records, importing.Record{ExternalID: fmt.Sprint("login/", i+1), Title: title, Status: task.Open})
		}
		w.Import(records...)
		list, err := w.Listing.List(t.Context(), w.Person, listing.ListRequest{})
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
	w.Import(importing.Record{ExternalID: "a", Title: "Tidy", Status: task.Open, CreatedAt: day})

	result := w.Import(
		importing.Record{ExternalID: "a", Title: "Tidy the parser", Status: task.Open, CreatedAt: day},
		importing.Record{ExternalID: "b", Title: "Tidy", Status: task.Open, CreatedAt: day.AddDate(0, 0, 1)})

	assert.Equal(t, importing.ImportCounts{Created: 1, Updated: 1}, result.ImportCounts)
	assert.Empty(t, result.Warnings)
}

func TestAnInheritedPriorityFollowsItsParentsAtTheNextImport(t *testing.T) {
	t.Parallel()
	w := New(t)
	parent := Record("parent")
	for _, priority := range []int32{3, 1} {
		parent.Priority = &priority
		w.Import(parent, childRecord("child", "parent"))
		child, err := w.Tasks.Show(t.Context(), w.Person, "child")
		require.NoError(t, err)
		assert.Equal(t, priority, child.Task.Priority)
	}
}

func TestAnImportMayFinishATaskThatAnAgentIsReviewing(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Configure(workspace.SetRequest{Review: new(domain.AgentReview)})
	record := Record("a")
	record.Status = task.InReview
	w.Import(record)
	require.Equal(t, "reviewer", w.Claim(w.Agent("reviewer"), "a").ReservedFor)

	record.Status = task.Done
	assert.Equal(t, 1, w.Import(record).Updated)

	assert.Equal(t, task.Done, w.Show("a").Task.Status)
	assert.Empty(t, w.Show("a").Task.ReservedFor)
}
