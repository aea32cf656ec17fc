package activation_test

import (
	"os"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// machine is a world in which the test plays the runner, and the hosts' hooks.
type machine struct {
	*World
	t      *testing.T
	runner activation.Runner
}

func newMachine(t *testing.T, aliases ...string) machine {
	t.Helper()
	t.Parallel()
	m := machine{New(t), t, activation.Runner{Machine: "m1", Name: "laptop", Hosts: []agent.Host{agent.Claude}}}
	for _, alias := range aliases {
		_, err := m.Sessions.Register(t.Context(), m.Person, agent.RegisterRequest{Alias: alias, Host: agent.Claude, HostSessionID: alias})
		require.NoError(t, err)
		m.hook(alias, agent.End)
	}
	m.orders()
	return m
}

func (m machine) hook(alias string, event agent.Event) []dispatch.AgentEvent {
	m.t.Helper()
	request := agent.HookRequest{Host: agent.Claude, Conversation: alias, Event: event, Machine: "m1", Folder: "/work", TakesEvents: event == agent.Tool}
	result, err := m.Sessions.Hook(m.t.Context(), m.Person, request)
	require.NoError(m.t, err)
	return result.Events
}

// hear is a tool hook that passes its events on.
func (m machine) hear(alias string) []dispatch.AgentEvent {
	m.t.Helper()
	events := m.hook(alias, agent.Tool)
	ids := domain.Map(events, func(event dispatch.AgentEvent) uuid.UUID { return event.DispatchID })
	_, err := m.Dispatches.Confirm(m.t.Context(), m.As(alias), dispatch.ConfirmRequest{IDs: ids})
	require.NoError(m.t, err)
	return events
}

func (m machine) orders(running ...uuid.UUID) activation.Orders {
	m.t.Helper()
	orders, err := m.Activation.Await(m.t.Context(), m.Person, activation.OrdersRequest{Runner: m.runner, Running: running})
	require.NoError(m.t, err)
	return orders
}

// due returns the aliases that the runner is told to wake.
func (m machine) due() []string {
	m.t.Helper()
	return domain.Map(m.orders().Due, func(c activation.Conversation) string { return c.Alias })
}

func (m machine) show(alias string) activation.Detail {
	m.t.Helper()
	detail, err := m.Activation.Show(m.t.Context(), m.Person, alias)
	require.NoError(m.t, err)
	return detail
}

func (m machine) tryBegin(alias string) (activation.Begun, error) {
	return m.Activation.Begin(m.t.Context(), m.Person, activation.BeginRequest{ID: domain.NewID(), Session: m.show(alias).Session.ID, Runner: m.runner})
}

func (m machine) begin(alias string) activation.Begun {
	m.t.Helper()
	begun, err := m.tryBegin(alias)
	require.NoError(m.t, err)
	return begun
}

func (m machine) finish(begun activation.Begun, report activation.Report) activation.Wake {
	m.t.Helper()
	result, err := m.Activation.Finish(m.t.Context(), m.Person, begun.Wake.ID.String(), report)
	require.NoError(m.t, err)
	return result.Wake
}

var wentWell = activation.Report{Outcome: activation.Worked}

func (m machine) message(from domain.Actor, to, body string) activation.Sent {
	m.t.Helper()
	sent, err := m.Activation.Message(m.t.Context(), from, to, activation.MessageRequest{Body: body})
	require.NoError(m.t, err)
	return sent
}

func (m machine) assign(id, to string) lifecycle.DispatchResult {
	m.t.Helper()
	result, err := m.Lifecycle.Assign(m.t.Context(), m.Person, id, lifecycle.AssignRequest{To: to})
	require.NoError(m.t, err)
	return result
}

func (m machine) resume(alias string) {
	m.t.Helper()
	_, err := m.Activation.Resume(m.t.Context(), m.Person, alias, activation.ResumeRequest{})
	require.NoError(m.t, err)
}

func (m machine) autoClaim(aliases ...string) {
	m.t.Helper()
	for _, alias := range aliases {
		_, err := m.Activation.Set(m.t.Context(), m.Person, alias, activation.SetRequest{AutoClaim: new(true)})
		require.NoError(m.t, err)
	}
}

func (m machine) limit(settings workspace.WakeSettings) {
	m.t.Helper()
	m.Configure(workspace.SetRequest{WakeSettings: settings})
}

// states returns those of a session's dispatches, newest first.
func (m machine) states(alias string) []dispatch.State {
	m.t.Helper()
	return domain.Map(m.show(alias).Dispatches, func(d dispatch.Dispatch) dispatch.State { return d.State })
}

func (m machine) why(alias string) []string {
	m.t.Helper()
	why, err := m.Activation.Why(m.t.Context(), m.Person, alias)
	require.NoError(m.t, err)
	return domain.Map(why.Reasons, func(reason diagnosis.Reason) string { return reason.Code })
}

// mends returns the commands that recovery offers.
func (m machine) mends() []string {
	m.t.Helper()
	troubles, err := m.Activation.Recovery(m.t.Context(), m.Person, domain.Page{})
	require.NoError(m.t, err)
	return domain.Map(troubles.Items, func(trouble activation.Trouble) string { return trouble.Command })
}

func payloads(events []dispatch.AgentEvent) []string {
	return domain.Map(events, func(event dispatch.AgentEvent) string { return event.UserPayload })
}
