package agent_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
)

// fire reports an event for the session "a", as a host that was started with it does.
func fire(t *testing.T, w *World, event agent.Event) agent.HookResult {
	t.Helper()
	result, err := w.Sessions.Hook(t.Context(), w.Person, agent.HookRequest{Host: agent.Codex, Conversation: "c1", Event: event, Session: "a", Listens: true})
	assert.NoError(t, err)
	return result
}

func TestNewsIsToldOnceEvenToHooksThatFireTogether(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Milestone("m")
	design := Design("d", "milestone: m", "a")
	w.Save(design)
	w.Claim(w.Agent("a"), "T-1")
	require.Equal(t, &agent.Notice{Task: 1, Title: "Build a", Standing: agent.Held}, fire(t, w, agent.Start).Notice)
	timesTold := func(event agent.Event, isMeant func(agent.Notice) bool) int32 {
		var times atomic.Int32
		AtOnce(8, func(int) error {
			if notice := fire(t, w, event).Notice; notice != nil && assert.True(t, isMeant(*notice), notice) {
				times.Add(1)
			}
			return nil
		})
		return times.Load()
	}
	isHeld := func(n agent.Notice) bool { return n.Standing == agent.Held }

	assert.Zero(t, timesTold(agent.Tool, isHeld))
	assert.EqualValues(t, 1, timesTold(agent.Stop, isHeld))

	question := w.Ask(w.As("a"), "Which?")
	assert.Zero(t, timesTold(agent.Stop, isHeld), "a task that waits is not unfinished business")
	assert.Equal(t, agent.Waiting, fire(t, w, agent.Compact).Notice.Standing)
	w.Answer(question, decision.Reply{Answer: "This."})
	assert.EqualValues(t, 1, timesTold(agent.Tool, func(n agent.Notice) bool { return n.Returned }))

	w.Save(Edited(design, "a works", "a flies"))
	assert.EqualValues(t, 1, timesTold(agent.Prompt, func(n agent.Notice) bool { return n.Flagged }))

	w.Advance(time.Hour)
	w.Claim(w.Agent("b"), "T-1")
	assert.EqualValues(t, 1, timesTold(agent.Tool, func(n agent.Notice) bool { return n.Standing == agent.Lost }))
	assert.Zero(t, timesTold(agent.Stop, isHeld))
}

func TestASignOfLifeRenewsSubagentsEvenWhenTheirParentsCommandsHaveRenewedIt(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Agent("a")
	fire(t, w, agent.Prompt)
	_, err := w.Sessions.Register(t.Context(), w.Person, agent.RegisterRequest{Alias: "child", From: "codex:c1"})
	require.NoError(t, err)
	w.Claim(w.As("child"), w.Task())

	for range 3 {
		w.Advance(20 * time.Minute)
		w.As("a")
		fire(t, w, agent.Alive)
	}

	assert.False(t, w.Show("T-1").Task.Ready)
}

func TestTheEndOfAnUnknownConversationRegistersNothing(t *testing.T) {
	t.Parallel()
	w := New(t)

	_, err := w.Sessions.Hook(t.Context(), w.Person, agent.HookRequest{Host: agent.Claude, Conversation: "lost", Event: agent.End})

	Refused(t, domain.NotFound, err)
	assert.Empty(t, w.Events(feed.SessionRegistered))
}
