package activation_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/dispatch"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestEachCauseQueuesItsEvent(t *testing.T) {
	t.Parallel()
	write := func(ctx context.Context, m machine, name, body string) error {
		_, err := m.Channels.Append(ctx, m.Person, name, channel.AppendRequest{Body: body})
		return err
	}
	for name, c := range map[string]struct {
		cause func(ctx context.Context, m machine, id string) error
		want  dispatch.Type
	}{
		"an assignment": {func(ctx context.Context, m machine, id string) error {
			_, err := m.Lifecycle.Assign(ctx, m.Person, id, lifecycle.AssignRequest{To: "a", Message: "words"})
			return err
		}, dispatch.AssignmentRequested},
		"a continuation": {func(ctx context.Context, m machine, id string) error {
			m.Claim(m.As("a"), id)
			_, err := m.Lifecycle.Continue(ctx, m.Person, id, lifecycle.ContinueRequest{Message: "words"})
			return err
		}, dispatch.ContinuationRequested},
		"an answer": {func(_ context.Context, m machine, id string) error {
			m.Claim(m.As("a"), id)
			m.Answer(m.Ask(m.As("a"), "Which?"), decision.Reply{Answer: "words"})
			return nil
		}, dispatch.DecisionResumed},
		"consent": {func(ctx context.Context, m machine, _ string) error {
			id := m.Create(task.CreateRequest{Title: "t", Criteria: []task.Criterion{task.CriterionOf("true")}})
			m.Claim(m.As("a"), id)
			_, err := m.Tasks.Update(ctx, m.As("a"), id, task.UpdateRequest{Criteria: &[]task.Criterion{}})
			m.Answer(Refused(m.t, domain.ApprovalRequired, err).Details.Decision, decision.Reply{Allow: new(false), Answer: "words"})
			return nil
		}, dispatch.DecisionResumed},
		"requested changes": {func(ctx context.Context, m machine, id string) error {
			m.Configure(workspace.SetRequest{Review: new(domain.PersonReview)})
			m.Claim(m.As("a"), id)
			m.Complete(m.As("a"), id)
			_, err := m.Lifecycle.RequestChanges(ctx, m.Person, id, lifecycle.ReviewRequest{Message: "words"})
			return err
		}, dispatch.ContinuationRequested},
		"a resume": {func(ctx context.Context, m machine, _ string) error {
			_, err := m.Activation.Resume(ctx, m.Person, "a", activation.ResumeRequest{Message: "words"})
			return err
		}, dispatch.ResumeContext},
		"a mention": {func(ctx context.Context, m machine, id string) error { return write(ctx, m, id, "@a words") }, dispatch.MessageReceived},
		"mail": {func(ctx context.Context, m machine, _ string) error {
			_, err := m.Channels.Append(ctx, m.As("a"), "@a", channel.AppendRequest{Body: "a note to @a itself"})
			require.NoError(m.t, err)
			return write(ctx, m, "@a", "words")
		}, dispatch.MessageReceived},
		"a note": {func(ctx context.Context, m machine, id string) error {
			_, err := m.Tasks.Note(ctx, m.Person, id, task.NoteRequest{Body: "@a words"})
			return err
		}, dispatch.MessageReceived},
		"a role": {func(ctx context.Context, m machine, id string) error {
			_, err := m.Sessions.TakeRole(ctx, m.As("a"), agent.RoleRequest{Name: "reviewer"})
			require.NoError(m.t, err)
			return write(ctx, m, id, "@reviewer and @a: words")
		}, dispatch.MessageReceived},
		"an edit": {func(ctx context.Context, m machine, id string) error {
			require.NoError(m.t, write(ctx, m, id, "first"))
			_, err := m.Channels.Mark(ctx, m.Person, id, 2, channel.MarkRequest{Body: "@a"})
			require.NoError(m.t, err)
			_, err = m.Channels.Mark(ctx, m.Person, id, 2, channel.MarkRequest{Body: "@a words"})
			return err
		}, dispatch.MessageReceived},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "a")
			require.NoError(t, c.cause(t.Context(), m, m.Task()))

			require.Equal(t, []string{"a"}, m.due())
			events := m.begin("a").Events
			require.Len(t, events, 1)
			assert.Equal(t, c.want, events[0].Type)
			assert.True(t, strings.HasSuffix(events[0].UserPayload, "words"), events[0].UserPayload)
			assert.Equal(t, dispatch.Source{Kind: domain.Person, Name: "owner"}, events[0].Source)
			assert.Equal(t, "/work", events[0].WorkspaceRoot)
		})
	}
}

func TestAnAssignedTaskIsHeldOrKeptForItsSession(t *testing.T) {
	m := newMachine(t, "a", "b")
	first, second := m.Task(), m.Task()

	assert.Equal(t, task.InProgress, m.assign(first, "a").Task.Status)
	assert.Equal(t, "a", m.assign(second, "a").Task.ReservedFor)

	_, err := m.Lifecycle.Claim(t.Context(), m.As("b"), lifecycle.ClaimRequest{})
	Refused(t, domain.NoReadyTask, err)
	for _, id := range []string{first, second} {
		_, err = m.Lifecycle.Assign(t.Context(), m.As("b"), id, lifecycle.AssignRequest{To: "b"})
		Refused(t, domain.AlreadyClaimed, err)
	}
	_, err = m.Lifecycle.Assign(t.Context(), m.Person, m.Task(first), lifecycle.AssignRequest{To: "b"})
	Refused(t, domain.NotReady, err)
	m.hook("a", agent.Tool)
	_, err = m.Lifecycle.Assign(t.Context(), m.Person, first, lifecycle.AssignRequest{To: "b"})
	Refused(t, domain.AlreadyClaimed, err)

	m.Complete(m.As("a"), first)
	assert.Equal(t, second, m.Claim(m.As("a"), "").ID.String())
	m.hook("a", agent.End)
	assert.Equal(t, "b", *m.assign(second, "b").Task.OwnerAlias, "a person may take it from one that is offline")
}

func TestALiveSessionIsNeverWokenAndGetsItsEventsOnce(t *testing.T) {
	m := newMachine(t, "a")
	m.hook("a", agent.Stop)

	sent := m.message(m.Person, "a", "one")

	assert.Contains(t, sent.Obstacles[0].Message, "waits for its next turn")
	m.Advance(24 * time.Hour)
	orders := m.orders()
	assert.Empty(t, orders.Due, "a lapsed lease does not close a terminal")
	assert.Len(t, orders.Open, 1)
	_, err := m.tryBegin("a")
	Refused(t, domain.NotReady, err)

	assert.Len(t, m.hook("a", agent.Tool), 1)
	assert.Empty(t, m.hook("a", agent.Tool), "a hook beside the first")
	m.Advance(time.Minute)
	assert.Equal(t, []string{"one"}, payloads(m.hear("a")), "the first never confirmed")
	m.Advance(time.Minute)
	assert.Empty(t, m.hear("a"))
	assert.Equal(t, []dispatch.State{dispatch.Delivered}, m.states("a"))
}

func TestASessionWithNoHooksTakesItsEventsItself(t *testing.T) {
	m := newMachine(t)
	a := m.Agent("a")
	m.message(m.Person, "a", "one")

	for _, c := range []struct {
		peek bool
		want []string
	}{{true, []string{"one"}}, {false, []string{"one"}}, {false, []string{}}} {
		received, err := m.Dispatches.Receive(t.Context(), a, dispatch.ReceiveRequest{Peek: c.peek})
		require.NoError(t, err)
		assert.Equal(t, c.want, payloads(received.Items))
	}
}

func TestALongMessageIsCutForAHookAndWholeInAWake(t *testing.T) {
	m := newMachine(t, "a", "b")
	long := strings.Repeat("<é>", 20_000)
	for _, alias := range []string{"a", "b"} {
		m.message(m.Person, alias, long)
		m.message(m.Person, alias, long)
	}

	heard := m.hear("a")

	require.Len(t, heard, 1)
	assert.True(t, heard[0].Facts.PayloadCut)
	assert.Less(t, len(dispatch.Render(heard, "")), 9_000)
	assert.Len(t, m.hear("a"), 1)
	assert.Equal(t, []string{long, long}, payloads(m.begin("b").Events))
	assert.Empty(t, m.hear("b"), "its wake has them")
}

func TestTwoRunnersDeliverOnceAndAStaleEventIsDroppedWithItsReason(t *testing.T) {
	m := newMachine(t, "a")
	id := m.Task()
	m.assign(id, "a")
	_, err := m.Lifecycle.Cancel(t.Context(), m.Person, id)
	require.NoError(t, err)
	read := m.message(m.Person, "a", "read already").Dispatch.Event.Facts.Entry
	_, err = m.Channels.Read(t.Context(), m.As("a"), "@a", channel.ReadRequest{To: &read.Seq})
	require.NoError(t, err)
	m.message(m.Person, "a", "one")
	m.message(m.Person, "a", "two")

	var begun [8]activation.Begun
	errs := AtOnce(len(begun), func(i int) (err error) {
		begun[i], err = m.tryBegin("a")
		return err
	})

	assert.Equal(t, map[domain.Code]int{"": 1, domain.NotReady: 7}, Tally(errs))
	var delivered []string
	for _, b := range begun {
		delivered = append(delivered, payloads(b.Events)...)
	}
	assert.Equal(t, []string{"one", "two"}, delivered)
	reasons := domain.Map(m.show("a").Dispatches, func(d dispatch.Dispatch) string { return string(d.State) + " " + d.Reason })
	assert.Equal(t, []string{"delivering ", "delivering ", "dropped it has been read", "dropped the task has moved on"}, reasons)
}

func TestAnErasedMessageIsNotDeliveredAndLeavesNoCopy(t *testing.T) {
	m := newMachine(t, "a")
	ctx := store.WithRequest(t.Context(), store.Request{Key: "key", Digest: []byte("digest")})
	sent, err := m.Activation.Message(ctx, m.Person, "a", activation.MessageRequest{Body: "hunter2hunter2"})
	require.NoError(t, err)

	_, err = m.Channels.Erase(t.Context(), m.Person, "@a", sent.Dispatch.Event.Facts.Entry.Seq, channel.EraseRequest{})
	require.NoError(t, err)

	assert.Empty(t, m.due())
	assert.Equal(t, []dispatch.State{dispatch.Dropped}, m.states("a"))
	assert.False(t, dbtest.Holds(t, m.Pool, "hunter2"))
}

func TestARunnerThatWaitsHearsOfAnAnswerAtOnceAndOfNothingElse(t *testing.T) {
	m := newMachine(t, "a")
	m.RunFeed()
	m.Claim(m.As("a"), m.Task())
	asked, seen := m.Ask(m.As("a"), "Which?"), m.orders().Digest
	heard := make(chan activation.Orders)
	go func() {
		orders, err := m.Activation.Await(t.Context(), m.Person, activation.OrdersRequest{Runner: m.runner, Seen: seen})
		assert.NoError(t, err)
		heard <- orders
	}()

	m.Finish(m.Task())
	m.Answer(asked, decision.Reply{Answer: "This."})

	assert.Len(t, (<-heard).Due, 1)
}
