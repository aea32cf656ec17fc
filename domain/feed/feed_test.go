package feed_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

type withDatabase struct{ *testing.M }

func (m withDatabase) Run() int { return dbtest.Main(m.M) }

func TestMain(m *testing.M) { goleak.VerifyTestMain(withDatabase{m}, goleak.Cleanup(os.Exit)) }

// follow returns the events as they arrive. It delivers none until the one before has been taken.
func follow(t *testing.T, w *World) <-chan feed.Event {
	t.Helper()
	events := make(chan feed.Event)
	var following sync.WaitGroup
	following.Go(func() {
		err := w.Feed.Follow(t.Context(), w.Person, 0, func(batch [][]byte) error {
			for _, encoded := range batch {
				var event feed.Event
				if err := json.Unmarshal(encoded, &event); err != nil {
					return err
				}
				select {
				case events <- event:
				case <-t.Context().Done():
					return t.Context().Err()
				}
			}
			return nil
		})
		assert.ErrorIs(t, err, context.Canceled)
	})
	t.Cleanup(following.Wait)
	return events
}

func requireSeqs(t *testing.T, events <-chan feed.Event, first, last int64) {
	t.Helper()
	deadline := time.After(2 * time.Minute)
	for want := first; want <= last; want++ {
		select {
		case event := <-events:
			require.Equal(t, want, event.Seq)
		case <-deadline:
			require.FailNow(t, "an event never came", "seq %d", want)
		}
	}
}

func TestWritersOnTwoHubsLeaveOneGaplessFeedThatAFollowerSeesInOrder(t *testing.T) {
	t.Parallel()
	w := New(t)
	other := w.OtherWorkspace()
	second := *w
	second.Set = services.New(store.New(w.Pool, time.Now), slog.New(slog.DiscardHandler))
	w.RunFeed()
	second.RunFeed()
	events := follow(t, w)

	errs := AtOnce(16, func(i int) error {
		hub, actor := []*World{w, &second}[i%2], []*World{w, other}[i/8].Person
		for range 20 {
			if _, err := hub.Tasks.Create(t.Context(), actor, task.CreateRequest{Title: "t"}); err != nil {
				return err
			}
		}
		return nil
	})

	require.NoError(t, errors.Join(errs...))
	requireSeqs(t, events, 1, 161)
	for _, workspace := range []*World{w, other} {
		created := workspace.Events(feed.TaskCreated)
		require.Len(t, created, 160)
		for i, event := range created {
			assert.EqualValues(t, i+2, event.Seq)
			assert.EqualValues(t, i+1, *event.TaskID, "events keep the order of their commits")
		}
	}
}

func TestAReaderSeesItsOwnWritesWithNoSequencerRunning(t *testing.T) {
	t.Parallel()
	w := New(t)
	id := w.Task()

	list, err := w.Feed.List(t.Context(), w.Person, feed.ListRequest{After: 1})

	require.NoError(t, err)
	require.Len(t, list.Items, 1)
	assert.Equal(t, id, list.Items[0].TaskID.String())
	assert.Equal(t, "owner", list.Items[0].Actor.Name)
}

func TestAWriteThatRollsBackLeavesNoEventAndNoGap(t *testing.T) {
	t.Parallel()
	w := New(t)
	_, err := store.Write(t.Context(), w.Store, w.Person, func(tx *store.Tx) (bool, error) {
		return false, errors.Join(feed.Record(t.Context(), tx, feed.Fact{Type: "never"}), errors.New("refused"))
	})
	require.EqualError(t, err, "refused")
	w.Task()

	events := w.Events("")

	require.Len(t, events, 2)
	assert.EqualValues(t, 2, events[1].Seq)
}

func TestAFollowerMissesNothingWhenTheListenerIsCut(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.RunFeed()
	events := follow(t, w)
	requireSeqs(t, events, 1, 1)

	dbtest.CutListeners(t, w.Pool)
	w.Task()
	dbtest.CutListeners(t, w.Pool) // This waits for it to have come back.
	w.Task()

	requireSeqs(t, events, 2, 3)
}

func TestAStalledFollowerHoldsUpNoOneAndLaterCatchesUp(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.RunFeed()
	stalled, lively := follow(t, w), follow(t, w)
	requireSeqs(t, stalled, 1, 1)

	const more = 3000
	dbtest.AddEvents(t, w.Pool, w.Person.Workspace.ID, more)
	w.Task()

	requireSeqs(t, lively, 1, more+2)
	requireSeqs(t, stalled, 2, more+2)
}

func TestABadCursorOrLimitIsRefused(t *testing.T) {
	t.Parallel()
	w := New(t)
	for _, request := range []feed.ListRequest{
		{After: -1}, {Task: "x"}, {Page: domain.Page{Limit: 501}}, {Page: domain.Page{Cursor: "!"}}, {Page: domain.Page{Cursor: "e30"}},
	} {
		_, err := w.Feed.List(t.Context(), w.Person, request)
		Refused(t, domain.Invalid, err)
	}
}
