package lifecycle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func TestBulkChangesEveryTaskAndLeavesOneThatIsSoAlready(t *testing.T) {
	t.Parallel()
	w := New(t)
	first, second, untouched := w.Create(task.CreateRequest{Title: "t", Labels: []string{"old"}}), w.Task(), w.Task()
	_, err := w.Lifecycle.Defer(t.Context(), w.Person, second)
	require.NoError(t, err)

	request := lifecycle.BulkRequest{Tasks: []string{first, second, first}, Action: task.Defer, Priority: new(int32(0)), Labels: []string{"new"}}
	changed, err := w.Lifecycle.Bulk(t.Context(), w.Person, request)

	require.NoError(t, err)
	require.Len(t, changed.Items, 2)
	for _, item := range changed.Items {
		assert.Equal(t, task.Deferred, item.Status)
		assert.Zero(t, item.Priority)
	}
	assert.ElementsMatch(t, []string{"old", "new"}, w.Show(first).Task.Labels)
	assert.Equal(t, task.Open, w.Show(untouched).Task.Status)
	assert.Len(t, w.Events(feed.TaskDeferred), 2)
}

func TestBulkChangesNothingIfOneTaskIsRefused(t *testing.T) {
	t.Parallel()
	w := New(t)
	free, held := w.Task(), w.Task()
	w.Claim(w.Agent("holder"), held)
	other := w.Agent("other")

	for code, request := range map[domain.Code]lifecycle.BulkRequest{
		domain.Forbidden: {Tasks: []string{free, held}, Action: task.Cancel},
		domain.NotFound:  {Tasks: []string{free, "T-99"}, Action: task.Cancel},
		domain.Invalid:   {Tasks: []string{free}, Action: task.Complete},
		domain.TooLarge:  {Tasks: make([]string, domain.MaxPageSize+1), Action: task.Cancel},
	} {
		_, err := w.Lifecycle.Bulk(t.Context(), other, request)
		Refused(t, code, err)
	}

	assert.Equal(t, task.Open, w.Show(free).Task.Status)
	assert.Empty(t, w.Events(feed.TaskCancelled))
}

func TestAnAgentCannotCancelPlannedTasksInBulk(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Milestone("m")
	w.Save(Design("d", "milestone: m", "a", "b"))

	_, err := w.Lifecycle.Bulk(t.Context(), w.Agent("agent"), lifecycle.BulkRequest{Tasks: []string{"T-1", "T-2"}, Action: task.Cancel})

	Refused(t, domain.ApprovalRequired, err)
	assert.Empty(t, w.Events(feed.TaskCancelled))
}
