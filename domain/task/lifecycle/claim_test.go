package lifecycle_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func TestOfFiftySessionsThatClaimOneTaskOneWins(t *testing.T) {
	t.Parallel()
	w := New(t)
	id, sessions := w.Task(), w.Agents(50)

	errs := AtOnce(50, func(i int) error {
		_, err := w.Lifecycle.Claim(t.Context(), sessions[i], lifecycle.ClaimRequest{Task: id})
		return err
	})

	assert.Equal(t, map[domain.Code]int{"": 1, domain.AlreadyClaimed: 49}, Tally(errs))
	assert.Len(t, w.Show(id).Attempts, 1)
}

func TestFiftySessionsDrainAQueueAndEachTaskIsDoneOnce(t *testing.T) {
	t.Parallel()
	w := New(t)
	const tasks = 200
	for i := range tasks {
		if i%4 == 3 {
			w.Task(fmt.Sprint(i), fmt.Sprint(i-1))
		} else {
			w.Task()
		}
	}
	sessions := w.Agents(50)

	errs := AtOnce(50, func(i int) error {
		for {
			claimed, err := w.Lifecycle.Claim(t.Context(), sessions[i], lifecycle.ClaimRequest{})
			if err != nil {
				return err
			}
			if _, err := w.Lifecycle.Complete(t.Context(), sessions[i], claimed.Task.ID.String(), Reported); err != nil {
				return err
			}
		}
	})

	assert.Equal(t, map[domain.Code]int{domain.NoReadyTask: 50}, Tally(errs))
	for _, each := range w.AllTasks(listing.ListRequest{}) {
		assert.Equal(t, task.Done, each.Status, each.ID)
		assert.EqualValues(t, 1, each.Attempt, each.ID)
	}
	assert.Len(t, w.Events(feed.TaskCompleted), tasks)
}

func TestClaimsTakeTheHighestPriorityThenTheOldestAndNextAgrees(t *testing.T) {
	t.Parallel()
	w := New(t)
	for _, priority := range []int32{3, 1, 1, 0} {
		w.Create(task.CreateRequest{Title: "t", Priority: &priority})
	}
	order := []string{"T-4", "T-2", "T-3", "T-1"}
	assert.Equal(t, order, IDsOf(w.AllTasks(listing.ListRequest{Ready: true, Page: domain.Page{Limit: 1}})))

	for i, session := range w.Agents(4) {
		next, err := w.Lifecycle.Next(t.Context(), session)
		require.NoError(t, err)
		assert.Equal(t, order[i], next.Task.ID.String())
		assert.Equal(t, order[i], w.Claim(session, "").ID.String())
	}
	_, err := w.Lifecycle.Next(t.Context(), w.Person)
	Refused(t, domain.NoReadyTask, err)
}

func TestASessionHoldsOneTaskAtATime(t *testing.T) {
	t.Parallel()
	w := New(t)
	first, second, session := w.Task(), w.Task(), w.Agent("a")

	errs := AtOnce(8, func(int) error {
		claimed, err := w.Lifecycle.Claim(t.Context(), session, lifecycle.ClaimRequest{})
		assert.Equal(t, first, claimed.Task.ID.String())
		return err
	})
	require.NoError(t, errors.Join(errs...))

	assert.EqualValues(t, 1, w.Claim(session, first).Attempt)
	_, err := w.Lifecycle.Claim(t.Context(), session, lifecycle.ClaimRequest{Task: second})
	assert.Equal(t, first, Refused(t, domain.SessionBusy, err).Details.Task.String())
}

func TestALapsedTaskReturnsWithItsHistoryAndTheOldOwnerLosesIt(t *testing.T) {
	t.Parallel()
	w := New(t)
	id := w.Task()
	w.Claim(w.Agent("sleeper"), id)
	_, err := w.Tasks.Note(t.Context(), w.As("sleeper"), id, task.NoteRequest{Body: "half way"})
	require.NoError(t, err)
	eventsBefore := len(w.Events(""))

	w.Advance(PastTheLease)
	lapsed := w.Show(id).Task
	assert.Equal(t, task.InProgress, lapsed.Status)
	assert.True(t, lapsed.Ready)
	assert.Len(t, w.Events(""), eventsBefore, "a lapse is no write")

	assert.EqualValues(t, 2, w.Claim(w.Agent("heir"), "").Attempt)
	detail := w.Show(id)
	assert.Equal(t, task.Lapsed, detail.Attempts[0].Outcome)
	assert.Equal(t, "half way", detail.Notes[0].Body)

	for _, reference := range []string{id, task.Current} {
		_, err = w.Lifecycle.Complete(t.Context(), w.As("sleeper"), reference, Reported)
		Refused(t, domain.ClaimLost, err)
	}
	_, err = w.Lifecycle.Release(t.Context(), w.As("sleeper"), id, lifecycle.ReleaseRequest{})
	Refused(t, domain.ClaimLost, err)

	_, err = w.Lifecycle.Complete(t.Context(), w.As("heir"), id, Reported)
	require.NoError(t, err)
	_, err = w.Lifecycle.Complete(t.Context(), w.As("sleeper"), id, Reported)
	Refused(t, domain.ClaimLost, err)
}

func TestAnOwnerThatReturnsBeforeAnyoneTakesItsTaskCarriesOn(t *testing.T) {
	t.Parallel()
	w := New(t)
	id := w.Task()
	w.Claim(w.Agent("slow"), id)
	w.Advance(PastTheLease)

	slow := w.As("slow")

	_, err := w.Lifecycle.Claim(t.Context(), w.Agent("other"), lifecycle.ClaimRequest{Task: id})
	Refused(t, domain.AlreadyClaimed, err)
	_, err = w.Lifecycle.Complete(t.Context(), slow, id, Reported)
	require.NoError(t, err)
}

func TestTheFeedSaysOnceThatAnOwnerCameBack(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Claim(w.Agent("a"), w.Task())
	w.Advance(PastTheLease)

	require.NoError(t, errors.Join(AtOnce(8, func(int) error {
		_, err := w.Sessions.Attach(t.Context(), w.Person, "a")
		return err
	})...))

	assert.Len(t, w.Events(feed.TaskResumed), 1)
}

func TestOfAnOwnerThatComesBackAndASessionThatTakesOverOnlyOneCompletes(t *testing.T) {
	t.Parallel()
	w := New(t)
	sessions := w.Agents(2)
	for range 20 {
		id := w.Task()
		w.Claim(sessions[0], id)
		w.Advance(PastTheLease)

		errs := AtOnce(2, func(i int) error {
			if _, err := w.Lifecycle.Claim(t.Context(), sessions[i], lifecycle.ClaimRequest{Task: id}); err != nil {
				return err
			}
			_, err := w.Lifecycle.Complete(t.Context(), sessions[i], id, Reported)
			return err
		})

		tally := Tally(errs)
		require.Equal(t, 1, tally[""], errs)
		require.Zero(t, tally[domain.Internal], errs)
	}
}

func TestTheCurrentTaskIsTheHeldOneThoughTheClockStepsBack(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Finish(w.Task())
	w.Advance(-time.Minute)
	id := w.Task()
	w.Claim(w.As("finisher"), id)

	result, err := w.Lifecycle.Complete(t.Context(), w.As("finisher"), task.Current, Reported)

	require.NoError(t, err)
	assert.Equal(t, id, result.Task.ID.String())
}

func TestWritesThatWaitInOneWorkspaceLeaveConnectionsForTheOthers(t *testing.T) {
	t.Parallel()
	w := New(t)
	other, blocker, connections := w.OtherWorkspace(), w.Task(), int(w.Pool.Config().MaxConns)
	commit := w.Holding(func(tx *store.Tx) error { return tx.LockGraph(t.Context(), tx.Actor.Workspace.ID) })
	waited := make(chan []error)
	go func() {
		waited <- AtOnce(2*connections, func(int) error {
			_, err := w.Tasks.Create(t.Context(), w.Person, task.CreateRequest{Title: "t", DependsOn: []string{blocker}})
			return err
		})
	}()
	dbtest.AwaitLockWaiters(t, w.Pool, connections*3/4-1)

	other.Finish(other.Task())

	commit()
	require.NoError(t, errors.Join(<-waited...))
}

func TestOfManySessionsThatTakeOverALapsedTaskOneWins(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Claim(w.Agent("dead"), w.Task())
	w.Advance(PastTheLease)
	sessions := w.Agents(20)

	errs := AtOnce(20, func(i int) error {
		_, err := w.Lifecycle.Claim(t.Context(), sessions[i], lifecycle.ClaimRequest{})
		return err
	})

	assert.Equal(t, map[domain.Code]int{"": 1, domain.NoReadyTask: 19}, Tally(errs))
}

func TestAReportMeantForAnEarlierAttemptIsRefused(t *testing.T) {
	t.Parallel()
	w := New(t)
	id, session := w.Task(), w.Agent("a")
	first := w.Claim(session, id).Attempt
	_, err := w.Lifecycle.Release(t.Context(), session, id, lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	w.Claim(session, id)

	_, err = w.Lifecycle.Complete(t.Context(), session, id, lifecycle.FinishRequest{Message: Report, Attempt: &first})

	Refused(t, domain.ClaimLost, err)
}

func TestOnlyAPersonFreesAStuckClaimAndTheRefusalsSayHow(t *testing.T) {
	t.Parallel()
	w := New(t)
	id, stuck, other := w.Task(), w.Agent("stuck"), w.Agent("other")
	w.Claim(stuck, id)
	const wayOut = "sinaris task release T-1 --force"

	_, err := w.Lifecycle.Claim(t.Context(), other, lifecycle.ClaimRequest{Task: id})
	assert.Contains(t, Refused(t, domain.AlreadyClaimed, err).Hint, wayOut)
	_, err = w.Lifecycle.Release(t.Context(), w.Person, id, lifecycle.ReleaseRequest{})
	assert.Contains(t, Refused(t, domain.NotOwner, err).Hint, wayOut)
	_, err = w.Lifecycle.Release(t.Context(), other, id, lifecycle.ReleaseRequest{Force: true})
	Refused(t, domain.Forbidden, err)
	_, err = w.Lifecycle.Cancel(t.Context(), other, id)
	Refused(t, domain.Forbidden, err)

	released, err := w.Lifecycle.Release(t.Context(), w.Person, id, lifecycle.ReleaseRequest{Force: true})
	require.NoError(t, err)
	assert.True(t, released.Task.Ready)
	_, err = w.Lifecycle.Complete(t.Context(), stuck, id, Reported)
	Refused(t, domain.ClaimLost, err)
}

func TestTheOnlyReadyTaskIsClaimedWhileANoteOnItIsBeingWritten(t *testing.T) {
	t.Parallel()
	w := New(t)
	id, session := w.Task(), w.Agent("a")
	waiting := w.Child(w.Task(id))
	commit := w.Holding(func(tx *store.Tx) error {
		_, err := channel.Note(t.Context(), tx, id, channel.AppendRequest{Body: "still typing"}, "task.noted", "left a note on")
		// A row that refers to the task takes the lock that FOR UPDATE SKIP LOCKED would trip over.
		return errors.Join(err, tx.DependencyAdd(t.Context(), tx.Actor.Workspace.ID, []int64{3}, []int64{1}))
	})
	noted := make(chan error)
	go func() {
		_, err := w.Tasks.Note(t.Context(), w.Person, id, task.NoteRequest{Body: "next in line"})
		noted <- err
	}()
	dbtest.AwaitLockWaiters(t, w.Pool, 1)

	claimed := w.Claim(session, "")

	commit()
	require.NoError(t, <-noted)
	assert.Equal(t, id, claimed.ID.String())
	assert.False(t, w.Show(waiting).Task.Ready)
}

func TestTheOnlyReadyTaskIsClaimedOnceAnEditOfItEnds(t *testing.T) {
	t.Parallel()
	w := New(t)
	id, session := w.Task(), w.Agent("a")
	commit := w.Holding(func(tx *store.Tx) error { return tx.TaskLock(t.Context(), tx.Actor.Workspace.ID, 1) })

	claimed := make(chan error)
	go func() {
		_, err := w.Lifecycle.Claim(t.Context(), session, lifecycle.ClaimRequest{})
		claimed <- err
	}()
	dbtest.AwaitLockWaiters(t, w.Pool, 1)
	commit()

	require.NoError(t, <-claimed)
	assert.True(t, w.Show(id).Task.IsOwnedBy(session))
}

func TestAPersonGetsASessionOnFirstUseAndAnAgentMustNameOne(t *testing.T) {
	t.Parallel()
	w := New(t)
	id := w.Task()
	nameless := w.Person
	nameless.Kind = domain.Agent

	_, err := w.Lifecycle.Claim(t.Context(), nameless, lifecycle.ClaimRequest{})
	assert.Contains(t, Refused(t, domain.Invalid, err).Hint, "agent register")

	assert.Equal(t, "owner", *w.Claim(w.Person, id).OwnerAlias)
	_, err = w.Lifecycle.Complete(t.Context(), w.As(""), task.Current, Reported)
	require.NoError(t, err)
}
