package activation_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/dispatch"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/trend"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestNoSessionWakesItselfAndARingStopsAtItsDepth(t *testing.T) {
	m := newMachine(t, "a", "b", "c")
	_, err := m.Activation.Message(t.Context(), m.As("a"), "a", activation.MessageRequest{Body: "me"})
	Refused(t, domain.Invalid, err)
	m.message(m.Person, "a", "go")

	var woken []string
	for due := m.due(); len(due) > 0; due = m.due() {
		alias := due[0]
		begun := m.begin(alias)
		assert.EqualValues(t, len(woken), begun.Wake.Depth)
		next := map[string]string{"a": "b", "b": "c", "c": "a"}[alias]
		_, err := m.Channels.Append(t.Context(), m.As(alias), "@"+alias, channel.AppendRequest{Body: "@" + alias + " has done; your turn, @" + next})
		require.NoError(t, err)
		assert.Equal(t, &begun.Wake.ID, m.show(next).Dispatches[0].Cause)
		m.finish(begun, wentWell)
		woken = append(woken, alias)
	}

	assert.Equal(t, []string{"a", "b", "c", "a", "b", "c"}, woken)
	assert.Equal(t, dispatch.Failed, m.states("a")[0])
	assert.Equal(t, []string{"sinaris agent resume a"}, m.mends())
}

func TestASubagentOfAWokenSessionSharesItsDepth(t *testing.T) {
	m := newMachine(t, "a", "b")
	m.message(m.As("b"), "a", "go")
	m.begin("a")
	_, err := m.Sessions.Register(t.Context(), m.Person, agent.RegisterRequest{Alias: "sub", From: "claude:a"})
	require.NoError(t, err)

	assert.EqualValues(t, 2, m.message(m.As("sub"), "b", "back").Dispatch.Depth)
}

func TestNothingIsWokenWhilePausedOrWithNoWork(t *testing.T) {
	m := newMachine(t, "a", "b")
	m.autoClaim("a")
	assert.Empty(t, m.due())
	assert.Equal(t, []string{"nothing_queued"}, m.why("a"))

	m.limit(workspace.WakeSettings{Wakes: new(workspace.WakesPaused)})
	m.Task()
	m.message(m.Person, "b", "one")

	assert.Empty(t, m.due())
	assert.Equal(t, []string{"paused", "dispatch_queued"}, m.why("b"))
	_, err := m.tryBegin("b")
	Refused(t, domain.NotReady, err)
	m.limit(workspace.WakeSettings{Wakes: new(workspace.WakesOn)})
	assert.Equal(t, []string{"b", "a"}, m.due())
}

func TestEachBudgetTripsAndFreesItselfInTime(t *testing.T) {
	t.Parallel()
	unpriced, priced := activation.Usage{Input: 900, Output: 100}, activation.Usage{Input: 1, Cost: 2.5}
	for name, c := range map[string]struct {
		limit workspace.WakeSettings
		usage activation.Usage
		span  time.Duration
		left  []string
	}{
		"session_wakes":    {workspace.WakeSettings{SessionWakes: new(int32(1))}, unpriced, time.Hour, []string{"b"}},
		"workspace_wakes":  {workspace.WakeSettings{WorkspaceWakes: new(int32(1))}, unpriced, time.Hour, []string{}},
		"session_tokens":   {workspace.WakeSettings{SessionTokens: new(int64(1000))}, unpriced, 24 * time.Hour, []string{"b"}},
		"workspace_tokens": {workspace.WakeSettings{WorkspaceTokens: new(int64(1000))}, unpriced, 24 * time.Hour, []string{}},
		"session_cost":     {workspace.WakeSettings{SessionCost: new(2.5)}, priced, 24 * time.Hour, []string{"b"}},
		"workspace_cost":   {workspace.WakeSettings{WorkspaceCost: new(2.5)}, priced, 24 * time.Hour, []string{}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "a", "b")
			m.limit(c.limit)
			m.message(m.Person, "a", "one")
			m.finish(m.begin("a"), activation.Report{Outcome: activation.Worked, Usage: &activation.Reading{Usage: c.usage}})
			m.message(m.Person, "a", "two")
			m.message(m.Person, "b", "three")

			m.Advance(c.span - time.Minute)

			assert.Equal(t, c.left, m.due())
			_, err := m.tryBegin("a")
			Refused(t, domain.BudgetExhausted, err)
			require.Len(t, m.mends(), 1)
			assert.Contains(t, m.mends()[0], "sinaris workspace set "+name+"=")
			assert.Regexp(t, `(had 1 of its wakes|used 1,000 tokens|cost \$2\.5) in the last`, m.show("a").Activation.Obstacles[0].Message)
			m.Advance(time.Minute)
			assert.Equal(t, []string{"a", "b"}, m.due())
		})
	}
}

func TestRunningTotalsAreNotAddedUpAndUsageFallsToTheTasksHeld(t *testing.T) {
	m := newMachine(t, "a")
	run := func(reading activation.Reading, work func()) {
		m.message(m.Person, "a", "go")
		begun := m.begin("a")
		work()
		m.finish(begun, activation.Report{Outcome: activation.Worked, Conversation: "a", Usage: &reading})
	}
	hold := func(length time.Duration) {
		id := m.Claim(m.As("a"), m.Task()).ID.String()
		m.Advance(length)
		m.Complete(m.As("a"), id)
	}

	run(activation.Reading{Usage: activation.Usage{Input: 100, Output: 10, Cost: 1}, TokensAreTotal: true, CostIsTotal: true}, func() {})
	run(activation.Reading{TokensAreTotal: true, CostIsTotal: true}, func() {})
	run(activation.Reading{Usage: activation.Usage{Input: 500, Output: 50, Cost: 5}, TokensAreTotal: true, CostIsTotal: true}, func() {
		hold(5 * time.Minute)
		hold(15 * time.Minute)
	})

	assert.Equal(t, activation.Usage{Input: 500, Output: 50, Cost: 5}, m.show("a").Activation.Usage)
	byTask, err := m.Activation.Usage(t.Context(), m.Person, activation.UsageRequest{By: "task"})
	require.NoError(t, err)
	require.Len(t, byTask.Items, 2)
	assert.InDelta(t, 1, byTask.Items[0].Cost, 0.1)
	assert.EqualValues(t, 400, byTask.Items[0].Input+byTask.Items[1].Input)

	run(activation.Reading{Usage: activation.Usage{Input: 7, Cost: 6}, CostIsTotal: true}, func() {})
	assert.Equal(t, activation.Usage{Input: 507, Output: 50, Cost: 6}, m.show("a").Activation.Usage)

	m.Milestone("m")
	m.Save(Design("d", "milestone: m", "planned"))
	run(activation.Reading{Usage: activation.Usage{Input: 3, Cost: 2}}, func() { m.Complete(m.As("a"), m.Claim(m.As("a"), "").ID.String()) })
	trends, err := m.Trends.Show(t.Context(), m.Person)
	require.NoError(t, err)
	assert.Equal(t, []trend.Cost{{Tokens: 557, Dollars: 6}, {Milestone: new(domain.MilestoneID(1)), Title: "Milestone m", Tokens: 3, Dollars: 2}}, trends.Costs)
}

func TestAutoClaimWakesNoMoreSessionsThanThereAreTasks(t *testing.T) {
	m := newMachine(t, "a", "b", "c", "d", "open")
	m.autoClaim("a", "b", "c", "d", "open")
	m.hook("open", agent.Stop)
	m.Task(m.Task())
	for range 2 {
		m.Create(task.CreateRequest{Title: "t", Paths: []string{"same/**"}})
	}

	errs := AtOnce(4, func(int) error {
		_, err := m.Activation.Await(t.Context(), m.Person, activation.OrdersRequest{Runner: m.runner})
		return err
	})

	assert.Equal(t, map[domain.Code]int{"": 4}, Tally(errs))
	due := m.due()
	require.Len(t, due, 2)
	begun := m.begin(due[0])
	assert.Equal(t, dispatch.AutoClaimAvailable, begun.Events[0].Type)
	assert.True(t, m.Show(begun.Events[0].Task.ID.String()).Task.Ready, "the skill decides whether to claim")
	assert.Equal(t, due[1:], m.due())

	m.Claim(m.As(due[0]), "")
	m.Claim(m.Agent("rival"), "")
	assert.Empty(t, m.due())
	assert.Equal(t, []dispatch.State{dispatch.Dropped}, m.states(due[1]))
}

func TestNoSessionIsWokenToReviewATaskThatADoubtHolds(t *testing.T) {
	m := newMachine(t, "a")
	m.Configure(workspace.SetRequest{Review: new(domain.AgentReview)})
	builder := m.Agent("builder")
	m.Claim(builder, m.Create(task.CreateRequest{Title: "t", Criteria: []task.Criterion{task.CriterionOf("one")}}))
	m.Complete(builder, "T-1")
	m.autoClaim("a")
	require.Equal(t, []string{"a"}, m.due())

	m.Doubt(m.Person, "a", proof.MasksFailure)

	assert.Empty(t, m.due())
	assert.Equal(t, []dispatch.State{dispatch.Dropped}, m.states("a"), "the offer is dropped, and no other is made")
}

func TestOnlyThoseWhomTheRunnerNamesWakeASessionButAnyAnswerDoes(t *testing.T) {
	m := newMachine(t, "a")
	other := m.Member("Other")
	theirs, err := m.Tasks.Create(t.Context(), other, task.CreateRequest{Title: "theirs", Priority: new(int32(0))})
	require.NoError(t, err)
	m.autoClaim("a")
	assert.Empty(t, m.due())

	own := m.Task()
	require.Equal(t, []string{"a"}, m.due())
	begun := m.begin("a")
	_, err = m.Lifecycle.Claim(t.Context(), m.As("a"), lifecycle.ClaimRequest{Task: theirs.Task.ID.String()})
	Refused(t, domain.Forbidden, err)
	_, err = m.Sessions.Register(t.Context(), m.Person, agent.RegisterRequest{Alias: "sub", From: "claude:a"})
	require.NoError(t, err)
	_, err = m.Lifecycle.Claim(t.Context(), m.As("sub"), lifecycle.ClaimRequest{Task: theirs.Task.ID.String()})
	Refused(t, domain.Forbidden, err)
	assert.Equal(t, own, m.Claim(m.As("a"), "").ID.String())
	m.message(other, "a", "let me in")
	assert.Empty(t, m.hear("a"), "not even in mid-run")
	asked := m.Ask(m.As("a"), "Which?")
	m.finish(begun, wentWell)
	assert.Empty(t, m.due())
	assert.Contains(t, m.why("a"), "not_allowed")
	assert.Nil(t, m.As("sub").ClaimsFrom(), "after the wake")

	_, err = m.Lifecycle.Answer(t.Context(), other, asked.String(), decision.Reply{Answer: "This."})
	require.NoError(t, err)
	begun = m.begin("a")
	assert.Equal(t, []string{"This."}, payloads(begun.Events))
	m.Complete(m.As("a"), own)
	m.finish(begun, wentWell)

	m.runner.Wakers = []string{"Other@example.com"}
	assert.Equal(t, []string{"let me in"}, payloads(m.begin("a").Events))
}

func TestARunnerGetsOnlyItsOwnUsersSessionsOnItsOwnMachine(t *testing.T) {
	m := newMachine(t, "a")
	session := m.message(m.Person, "a", "one").Dispatch.Event.Session.ID
	elsewhere := activation.Runner{Machine: "m2", Hosts: m.runner.Hosts}

	for runner, user := range map[*activation.Runner]domain.Actor{&elsewhere: m.Person, &m.runner: m.Member("other")} {
		orders, err := m.Activation.Await(t.Context(), user, activation.OrdersRequest{Runner: *runner})
		require.NoError(t, err)
		assert.Empty(t, orders.Due)
		_, err = m.Activation.Begin(t.Context(), user, activation.BeginRequest{ID: domain.NewID(), Session: session, Runner: *runner})
		Refused(t, domain.NotFound, err)
	}
}

func TestASessionThatMakesItsOwnWorkStopsAtTheDepthLimit(t *testing.T) {
	m := newMachine(t, "a")
	m.autoClaim("a")
	m.Task()

	wakes := 0
	for ; len(m.due()) > 0 && wakes < 10; wakes++ {
		begun := m.begin("a")
		m.Complete(m.As("a"), m.Claim(m.As("a"), "").ID.String())
		_, err := m.Tasks.Create(t.Context(), m.As("a"), task.CreateRequest{Title: "more"})
		require.NoError(t, err)
		m.finish(begun, wentWell)
	}

	assert.Equal(t, 6, wakes)
	m.Advance(2 * time.Hour)
	assert.Empty(t, m.due())
	assert.Len(t, m.Events(feed.DispatchFailed), 1)
	assert.Equal(t, []string{"sinaris agent resume a"}, m.mends())
}

func TestSomeoneWhoMayNotWakeASessionNeitherRestartsNorStarvesIt(t *testing.T) {
	m := newMachine(t, "a")
	other := m.Member("other")
	m.message(m.Person, "a", "one")
	m.finish(m.begin("a"), activation.Report{Outcome: activation.Refused})

	_, err := m.Activation.Resume(t.Context(), other, "a", activation.ResumeRequest{})
	require.NoError(t, err)
	assert.Empty(t, m.due())

	for range 100 {
		m.message(other, "a", "again")
	}
	assert.Equal(t, dispatch.Dropped, m.states("a")[0])
	m.resume("a")
	begun := m.begin("a")
	m.Complete(m.As("a"), m.Claim(m.As("a"), m.Task()).ID.String())
	m.finish(begun, wentWell)
	m.autoClaim("a")
	m.Task()
	assert.Equal(t, []string{"a"}, m.due())
}
