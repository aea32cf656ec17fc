package task_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func TestTasksCreatedAtOnceGetEveryNumberOnce(t *testing.T) {
	t.Parallel()
	w := New(t)
	root := w.Task()

	errs := AtOnce(32, func(i int) error {
		request := task.CreateRequest{Title: "t"}
		if i%2 == 0 {
			request.Parent = root
		}
		_, err := w.Tasks.Create(t.Context(), w.Person, request)
		return err
	})

	require.NoError(t, errors.Join(errs...))
	tasks := w.AllTasks(listing.ListRequest{})
	require.Len(t, tasks, 33)
	assert.Equal(t, "T-33", tasks[32].ID.String())
}

func TestSixteenNotesWrittenAtOnceAreAllKeptWithNoGap(t *testing.T) {
	t.Parallel()
	w := New(t)
	id, sessions := w.Task(), w.Agents(16)

	errs := AtOnce(16, func(i int) error {
		_, err := w.Tasks.Note(t.Context(), sessions[i], id, task.NoteRequest{Body: fmt.Sprintf("agent-%d", i)})
		return err
	})

	require.NoError(t, errors.Join(errs...))
	notes := w.Show(id).Notes
	require.Len(t, notes, 16)
	for i, note := range notes {
		assert.EqualValues(t, i+2, note.Seq, "the channel's creation is its first entry")
		assert.Equal(t, note.Body, note.Author.Name)
	}
}

func TestOfTwoEditsFromOneRevisionTheSecondConflicts(t *testing.T) {
	t.Parallel()
	w := New(t)
	id := w.Task()

	errs := AtOnce(2, func(i int) error {
		_, err := w.Tasks.Update(t.Context(), w.Person, id, task.UpdateRequest{Revision: new(int32(1)), Title: new(fmt.Sprint(i))})
		return err
	})

	assert.Equal(t, map[domain.Code]int{"": 1, domain.RevisionConflict: 1}, Tally(errs))
	assert.EqualValues(t, 2, w.Show(id).Task.Revision)
}

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	w := New(t)
	id := w.Create(task.CreateRequest{
		Title: " Two\nlines ", Body: "kept\r\nwhole", Labels: []string{"a", "b", "a"},
		Criteria: []task.Criterion{{Text: "old"}, {Text: "stays", Check: "true"}},
	})

	edited, err := w.Tasks.Update(t.Context(), w.Person, id, task.UpdateRequest{
		Add:    task.Items{Labels: []string{"c"}, Paths: []string{"src/**"}},
		Remove: task.Items{Labels: []string{"a"}, Criteria: []task.Criterion{{Text: "old"}}},
	})

	require.NoError(t, err)
	assert.Equal(t, "Two lines", edited.Task.Title)
	assert.Equal(t, "kept\nwhole", edited.Task.Body)
	assert.Equal(t, []string{"b", "c"}, edited.Task.Labels)
	assert.Equal(t, []string{"src/**"}, edited.Task.Paths)
	assert.Equal(t, []task.Criterion{{Text: "stays", Check: "true"}}, edited.Task.Criteria)

	same, err := w.Tasks.Update(t.Context(), w.Person, id, task.UpdateRequest{Title: new("Two lines"), Parent: new("")})
	require.NoError(t, err)
	assert.Equal(t, edited, same)
	assert.Len(t, w.Events(feed.TaskUpdated), 1)
}

func TestBadContentIsRefusedWithItsCauseAndNothingIsStored(t *testing.T) {
	t.Parallel()
	w := New(t)
	for cause, test := range map[string]struct {
		code    domain.Code
		request task.CreateRequest
	}{
		"title is empty":    {domain.Invalid, task.CreateRequest{Title: " \n"}},
		"NUL":               {domain.Invalid, task.CreateRequest{Title: "t", Body: "a\x00b"}},
		"not UTF-8":         {domain.Invalid, task.CreateRequest{Title: "caf\xe9"}},
		"limit is 500":      {domain.TooLarge, task.CreateRequest{Title: strings.Repeat("é", 501)}},
		"no priority 5":     {domain.Invalid, task.CreateRequest{Title: "t", Priority: new(int32(5))}},
		"not a glob inside": {domain.Invalid, task.CreateRequest{Title: "t", Paths: []string{"../x"}}},
		"no task T-1":       {domain.NotFound, task.CreateRequest{Title: "t", DependsOn: []string{"T-1"}}},
		"no task nope":      {domain.NotFound, task.CreateRequest{Title: "t", Parent: "nope"}},
	} {
		_, err := w.Tasks.Create(t.Context(), w.Person, test.request)
		assert.Contains(t, Refused(t, test.code, err).Message, cause)
	}
	assert.Empty(t, w.AllTasks(listing.ListRequest{}))
}
