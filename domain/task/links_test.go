package task_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func setParent(t *testing.T, w *World, id, parent string) error {
	t.Helper()
	_, err := w.Tasks.Update(t.Context(), w.Person, id, task.UpdateRequest{Parent: &parent})
	return err
}

func TestACycleIsRefusedWithItsPath(t *testing.T) {
	t.Parallel()
	w := New(t)
	parent := w.Task()       // T-1
	child := w.Child(parent) // T-2
	second := w.Task(parent) // T-3
	third := w.Task(second)  // T-4
	_, created := w.Tasks.Create(t.Context(), w.Person, task.CreateRequest{Title: "t", Parent: parent, DependsOn: []string{parent}})

	for path, err := range map[string]error{
		"T-1 → T-1":                   w.AddDependency(parent, parent),
		"T-2 → T-1 → T-2":             w.AddDependency(child, parent),
		"T-1 → T-2 → T-1":             w.AddDependency(parent, child),
		"T-1 → T-4 → T-3 → T-1":       w.AddDependency(parent, third),
		"T-2 → T-4 → T-3 → T-1 → T-2": w.AddDependency(child, third),
		"T-1 → T-3 → T-1":             setParent(t, w, second, parent),
		"T-5 → T-1 → T-5":             created,
	} {
		refusal := Refused(t, domain.DependencyCycle, err)
		assert.Equal(t, path, domain.JoinIDs(refusal.Details.Path, " → "))
		assert.Contains(t, refusal.Message, path)
	}
	Refused(t, domain.DependencyCycle, setParent(t, w, parent, child))
	assert.Equal(t, []string{child}, IDsOf(w.AllTasks(listing.ListRequest{Ready: true})))
}

func TestABlockerThatIsAlreadyDoneBlocksNothing(t *testing.T) {
	t.Parallel()
	w := New(t)
	done, id := w.Task(), w.Task()
	w.Finish(done)

	require.NoError(t, w.AddDependency(id, done))

	assert.True(t, w.Show(id).Task.Ready)
	assert.True(t, w.Show(w.Task(done)).Task.Ready)
}

func TestOfTwoEdgesThatOnlyTogetherMakeACycleOneIsRefused(t *testing.T) {
	t.Parallel()
	w := New(t)
	for range 20 {
		pair := []string{w.Task(), w.Task()}
		errs := AtOnce(2, func(i int) error { return w.AddDependency(pair[i], pair[1-i]) })
		assert.Equal(t, map[domain.Code]int{"": 1, domain.DependencyCycle: 1}, Tally(errs))
	}
}

func TestAnEdgeAddedWhileItsBlockerCompletesLeavesTheDependantReady(t *testing.T) {
	t.Parallel()
	w := New(t)
	session := w.Agent("a")
	for range 40 {
		blocker, dependant := w.Task(), w.Task()
		w.Claim(session, blocker)

		errs := AtOnce(2, func(i int) error {
			if i == 0 {
				return w.AddDependency(dependant, blocker)
			}
			_, err := w.Lifecycle.Complete(t.Context(), session, blocker, Reported)
			return err
		})

		require.NoError(t, errors.Join(errs...))
		require.True(t, w.Show(dependant).Task.Ready)
	}
}

func TestNestingPastTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	w := New(t)
	deepest := w.Task()
	for range domain.MaxNesting - 1 {
		deepest = w.Child(deepest)
	}

	_, err := w.Tasks.Create(t.Context(), w.Person, task.CreateRequest{Title: "t", Parent: deepest})

	Refused(t, domain.TooLarge, err)
	Refused(t, domain.TooLarge, setParent(t, w, "T-1", w.Task()))
}

func TestWhyGivesEveryReasonDownToTheRootBlockers(t *testing.T) {
	t.Parallel()
	w := New(t)
	root, held, done := w.Task(), w.Task(), w.Task() // T-1 to T-3
	w.Claim(w.Agent("busy"), held)
	w.Finish(done)
	middle := w.Task(root)   // T-4
	parent := w.Task(middle) // T-5
	id := w.Create(task.CreateRequest{Title: "t", Parent: parent, DependsOn: []string{held, done}})
	w.Child(id) // T-7

	why, err := w.Lifecycle.Why(t.Context(), w.Person, id)

	require.NoError(t, err)
	assert.Equal(t, []string{
		"dependency: T-6 waits for T-2, which is in progress with busy",
		"ancestor_dependency: T-6 is part of T-5, which waits for T-4, which is blocked",
		"unfinished_child: T-6 waits for its child T-7, which is blocked",
		"dependency: T-4 waits for T-1, which is ready to claim",
	}, domain.Map(why.Reasons, func(reason diagnosis.Reason) string { return reason.Code + ": " + reason.Message }))
	assert.Equal(t, "sinaris task claim T-1", why.Reasons[3].Hint)

	_, err = w.Lifecycle.Claim(t.Context(), w.Person, lifecycle.ClaimRequest{Task: id})
	assert.Equal(t, why.Reasons[0].Message, Refused(t, domain.NotReady, err).Message)
}

func TestWhyOfAVeryLongChainIsBoundedAndStillNamesTheRoot(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Import(Chain(400)...)

	why, err := w.Lifecycle.Why(t.Context(), w.Person, "T-400")

	require.NoError(t, err)
	assert.Equal(t, 399, len(why.Reasons)+why.Omitted)
	assert.Len(t, why.Reasons, 101)
	assert.Equal(t, "T-1", why.Reasons[100].Blocker.String())
}
