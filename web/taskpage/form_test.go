package taskpage_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/web/taskpage"
)

func TestAddingToAListInTheFormLeavesItsOtherItemsWhole(t *testing.T) {
	t.Parallel()
	labels := []string{"a,b", `say "so"`, "plain"}
	criteria := []task.Criterion{{Text: "first", Check: "true"}, {Text: "$ dollar\n$ twice"}, {Text: `\back`}}
	form := taskpage.EditForm(task.Task{Summary: task.Summary{ID: 1, Labels: labels}, Criteria: criteria})
	form.Values.Set("labels", form.Values.Get("labels")+", z")
	form.Values.Set("criteria", form.Values.Get("criteria")+"\r\nlast")

	request, err := form.UpdateRequest()

	require.NoError(t, err)
	assert.Equal(t, append(labels, "z"), *request.Labels)
	assert.Equal(t, append(criteria, task.Criterion{Text: "last"}), *request.Criteria)
}

func TestTheFormOfATaskIsTheSameEachTime(t *testing.T) {
	t.Parallel()
	edited := task.Task{Summary: task.Summary{ID: 1, Title: "a task"}}
	first := taskpage.EditForm(edited)
	for range 20 {
		assert.Equal(t, first, taskpage.EditForm(edited))
	}
}
