package activation_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestAWakeThatComesToNothingBacksOffAndThenAsksAPerson(t *testing.T) {
	t.Parallel()
	for want, report := range map[activation.Outcome]activation.Report{
		activation.Unchanged: wentWell,
		activation.Failed:    {Outcome: activation.Failed, Reason: "You have hit your limit"},
		activation.TimedOut:  {Outcome: activation.TimedOut},
	} {
		t.Run(string(want), func(t *testing.T) {
			m := newMachine(t, "a")
			id := m.Task()
			m.assign(id, "a")

			for _, backoff := range []time.Duration{30 * time.Second, 2 * time.Minute} {
				assert.Equal(t, want, m.finish(m.begin("a"), report).Outcome)
				m.Advance(backoff - 10*time.Second)
				assert.Empty(t, m.due())
				assert.Equal(t, []string{"backoff", "dispatch_queued"}, m.why("a"))
				m.Advance(10 * time.Second)
				assert.Equal(t, []string{"a"}, m.due())
			}
			m.finish(m.begin("a"), report)

			m.Advance(3 * time.Hour)
			assert.Empty(t, m.due())
			assert.Equal(t, []dispatch.State{dispatch.Failed}, m.states("a"))
			assert.Equal(t, task.InProgress, m.Show(id).Task.Status)
			assert.Equal(t, []string{"sinaris agent resume a"}, m.mends())

			m.resume("a")
			begun := m.begin("a")
			assert.Len(t, begun.Events, 2)
			m.Complete(m.As("a"), id)
			assert.Equal(t, activation.Worked, m.finish(begun, wentWell).Outcome)
			assert.Equal(t, []dispatch.State{dispatch.Delivered, dispatch.Delivered}, m.states("a"))
			assert.Empty(t, m.mends())
		})
	}
}

func TestAMessageThatChangesNothingIsDeliveredAndOnlyAPersonSkipsTheBackoff(t *testing.T) {
	m := newMachine(t, "a", "b")
	m.message(m.Person, "a", "thanks")
	m.finish(m.begin("a"), wentWell)
	assert.Equal(t, []dispatch.State{dispatch.Delivered}, m.states("a"))

	m.message(m.As("b"), "a", "from an agent")
	assert.Empty(t, m.due())
	m.message(m.Person, "a", "from a person")
	assert.Equal(t, []string{"from an agent", "from a person"}, payloads(m.begin("a").Events))
}

func TestMessagesThatArriveInMidRunOutliveItsFailure(t *testing.T) {
	m := newMachine(t, "a")
	m.message(m.Person, "a", "first")
	begun := m.begin("a")
	m.message(m.Person, "a", "passed on by a hook")
	require.Len(t, m.hear("a"), 1)
	m.message(m.Person, "a", "never seen")

	m.finish(begun, activation.Report{Outcome: activation.Failed})

	again := m.begin("a")
	assert.Equal(t, []string{"first", "passed on by a hook", "never seen"}, payloads(again.Events))
	assert.Equal(t, begun.Events[0].ID, again.Events[0].ID)
}

func TestALostConversationIsNotRetriedAndAPersonIsOfferedALaunchWithTheHandoff(t *testing.T) {
	m := newMachine(t, "a")
	id := m.Task()
	m.assign(id, "a")
	_, err := m.Lifecycle.Checkpoint(t.Context(), m.As("a"), id, task.CheckpointRequest{Message: "half done"})
	require.NoError(t, err)
	m.autoClaim("a")

	m.finish(m.begin("a"), activation.Report{Outcome: activation.Lost, Reason: "it is gone"})

	m.Advance(10 * time.Minute)
	unheard := m.message(m.Person, "a", "hello?")
	assert.Empty(t, m.due())
	_, err = m.Dispatches.Drop(t.Context(), m.Person, unheard.Dispatch.ID.String())
	require.NoError(t, err)
	assert.False(t, m.show("a").Activation.Resumable)
	assert.Equal(t, []string{"sinaris agent launch --host claude --task T-1"}, m.mends())

	request := activation.LaunchRequest{Host: agent.Claude, Task: id}
	_, err = m.Activation.Launch(t.Context(), m.Agent("b"), request)
	Refused(t, domain.Forbidden, err)
	_, err = m.Activation.Launch(t.Context(), m.Person, activation.LaunchRequest{Host: agent.Codex, Task: id})
	Refused(t, domain.NotReady, err)
	launched, err := m.Activation.Launch(t.Context(), m.Person, request)
	require.NoError(t, err)
	begun := m.begin(launched.Session.Alias)
	assert.True(t, begun.Wake.Launch)
	assert.Equal(t, dispatch.Facts{TaskStatus: "in_progress", Launched: true, EarlierAttempts: 1}, begun.Events[0].Facts)
	assert.Equal(t, "half done", m.Show(id).Attempts[0].Checkpoint.Message)
	assert.Empty(t, m.mends())

	m.finish(begun, activation.Report{Outcome: activation.Worked, Conversation: "new", Folder: "/project/tree"})
	session := m.show(launched.Session.Alias).Session
	assert.Equal(t, []string{"new", "/project/tree"}, []string{*session.HostSessionID, session.Folder})
}

func TestAStoppedRunStaysStopped(t *testing.T) {
	m := newMachine(t, "a")
	m.autoClaim("a")
	m.Task()
	require.Equal(t, []string{"a"}, m.due())
	begun := m.begin("a")
	_, err := m.Activation.Stop(t.Context(), m.As("a"), "a")
	Refused(t, domain.Forbidden, err)
	m.message(m.Person, "a", "no, wait")

	_, err = m.Activation.Stop(t.Context(), m.Person, "a")
	require.NoError(t, err)

	assert.Equal(t, []uuid.UUID{begun.Wake.ID}, m.orders().Stop)
	assert.Equal(t, activation.Stopped, m.finish(begun, activation.Report{Outcome: activation.Stopped}).Outcome)
	m.Advance(time.Hour)
	assert.Empty(t, m.due())
	assert.Contains(t, m.why("a"), "stopped")
	m.message(m.Person, "a", "now go on")
	assert.Equal(t, []string{"a"}, m.due())
}

func TestAHeartbeatBesideAReportDoesNotLiftItsHold(t *testing.T) {
	m := newMachine(t, "a")
	m.limit(workspace.WakeSettings{SessionWakes: new(int32(0))})
	for range 40 {
		m.resume("a")
		begun := m.begin("a")

		errs := AtOnce(2, func(i int) (err error) {
			if i == 0 {
				_, err = m.Activation.Finish(t.Context(), m.Person, begun.Wake.ID.String(), activation.Report{Outcome: activation.Lost})
			} else {
				_, err = m.Activation.Await(t.Context(), m.Person, activation.OrdersRequest{Runner: m.runner, Running: []uuid.UUID{begun.Wake.ID}})
			}
			return err
		})

		require.Equal(t, []error{nil, nil}, errs)
		require.Contains(t, m.why("a"), "lost")
	}
}

func TestAConversationThatOnlyInheritedASessionsNameTakesNothingOfIt(t *testing.T) {
	m := newMachine(t, "a")
	m.message(m.Person, "a", "first")
	begun := m.begin("a")
	m.message(m.Person, "a", "second")
	nested := agent.HookRequest{Host: agent.Codex, Conversation: "nested", Session: "a", Folder: "/elsewhere", Machine: "m1", TakesEvents: true, Listens: true}

	for _, nested.Event = range []agent.Event{agent.Start, agent.Tool, agent.End, agent.Start} {
		result, err := m.Sessions.Hook(t.Context(), m.Person, nested)
		require.NoError(t, err)
		assert.Empty(t, result.Events)
	}

	session := m.show("a").Session
	assert.Equal(t, []any{"a", "/work", agent.Busy}, []any{*session.HostSessionID, session.Folder, session.State})
	m.finish(begun, wentWell)
	result, err := m.Sessions.Hook(t.Context(), m.Person, nested)
	require.NoError(t, err)
	assert.Equal(t, "nested", *result.Session.HostSessionID, "a person starts a new conversation as the session")
}

func TestAWakeWhoseRunnerVanishesCanBeClosedAndItsLateResultLandsOnce(t *testing.T) {
	m := newMachine(t, "a")
	m.message(m.Person, "a", "one")
	begun := m.begin("a")
	m.Advance(5 * time.Minute)
	assert.Equal(t, []string{"sinaris agent stop a"}, m.mends())

	stopped, err := m.Activation.Stop(t.Context(), m.Person, "a")
	require.NoError(t, err)

	assert.Equal(t, activation.Stopped, stopped.Wake.Outcome)
	assert.Equal(t, []uuid.UUID{begun.Wake.ID}, m.orders(begun.Wake.ID).Stop, "when its runner is back")
	for range 2 {
		m.finish(begun, activation.Report{Outcome: activation.Worked, Usage: &activation.Reading{Usage: activation.Usage{Input: 100}}})
	}
	assert.EqualValues(t, 100, m.show("a").Activation.Usage.Input)
	assert.Len(t, m.Events(feed.WakeEnded), 1)
}

func TestAWakeThatItsRunnerHasForgottenIsDeliveredAgain(t *testing.T) {
	m := newMachine(t, "a")
	m.assign(m.Task(), "a")
	begun := m.begin("a")

	m.Advance(time.Hour)
	assert.Empty(t, m.orders(begun.Wake.ID).Due)
	assert.False(t, m.Show("T-1").Task.Ready, "its runner renews its lease")

	assert.Equal(t, []string{"a"}, m.due())
	assert.Equal(t, begun.Events, m.begin("a").Events)
}

func TestRecoveryListsEachTroubleUntilItsCommandIsRun(t *testing.T) {
	m := newMachine(t, "gone")
	m.Claim(m.As("gone"), m.Task())
	assert.Equal(t, []string{"sinaris agent resume gone"}, m.mends())
	m.Claim(m.Agent("plain"), m.Task())
	stuck := m.message(m.Person, "plain", "anyone?").Dispatch.ID.String()

	m.Advance(time.Hour)
	m.orders()

	assert.Equal(t, []string{"sinaris agent resume gone", "sinaris task release T-2 --force", "sinaris dispatch drop " + stuck}, m.mends())
	m.resume("gone")
	m.begin("gone")
	_, err := m.Lifecycle.Release(t.Context(), m.Person, "T-2", lifecycle.ReleaseRequest{Force: true})
	require.NoError(t, err)
	_, err = m.Dispatches.Drop(t.Context(), m.Person, stuck)
	require.NoError(t, err)
	assert.Empty(t, m.mends())
}

func TestATranscriptIsForItsOwnerUnlessShared(t *testing.T) {
	m := newMachine(t, "a")
	m.RunFeed()
	other := m.Member("other")
	for _, reader := range []domain.Actor{other, m.As("a")} {
		_, err := m.Activation.Transcript(t.Context(), reader, "a", domain.Page{})
		Refused(t, domain.Forbidden, err)
		_, err = m.Activation.Set(t.Context(), reader, "a", activation.SetRequest{ShareTranscript: new(true)})
		Refused(t, domain.Forbidden, err)
	}
	_, err := m.Activation.Set(t.Context(), m.Person, "a", activation.SetRequest{ShareTranscript: new(true)})
	require.NoError(t, err)
	seen, lines := m.orders().Digest, []activation.Line{{Number: 1, Role: "user", Text: "spoken"}}

	errs := AtOnce(2, func(i int) error {
		if i == 0 {
			page, err := m.Activation.Transcript(t.Context(), other, "a", domain.Page{})
			assert.Equal(t, lines, page.Items)
			return err
		}
		orders, err := m.Activation.Await(t.Context(), m.Person, activation.OrdersRequest{Runner: m.runner, Seen: seen})
		for _, order := range orders.Transcripts {
			forged, _ := m.Activation.AnswerTranscript(t.Context(), other, order.ID.String(), activation.TranscriptAnswer{})
			assert.False(t, forged.Awaited)
			_, err = m.Activation.AnswerTranscript(t.Context(), m.Person, order.ID.String(), activation.TranscriptAnswer{Lines: lines})
		}
		return err
	})

	assert.Equal(t, []error{nil, nil}, errs)
	assert.False(t, dbtest.Holds(t, m.Pool, "spoken"))
}

func TestARequestForATranscriptIsWithdrawnWhenItsReaderHangsUp(t *testing.T) {
	m := newMachine(t, "a")
	ctx, hangUp := context.WithCancel(t.Context())
	read := Start(func() error {
		_, err := m.Activation.Transcript(ctx, m.Person, "a", domain.Page{})
		return err
	})
	for len(m.orders().Transcripts) == 0 {
		require.Empty(t, read, "the reader gave up before the runner was asked")
	}

	hangUp()

	require.Error(t, <-read)
	assert.Empty(t, m.orders().Transcripts)
}
