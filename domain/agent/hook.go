package agent

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Event is something that has happened in a host's conversation.
type Event string

// The events that hosts' hooks are installed for.
const (
	Start  Event = "start"
	Prompt Event = "prompt"
	Tool   Event = "tool"
	Stop   Event = "stop"
	End    Event = "end"
)

// The events that a client works out.
const (
	// Compact says that the agent's context has been summarised, or is about to be.
	Compact Event = "compact"
	// Alive says that the host's process is still in its turn. It renews the lease, and changes no state.
	Alive Event = "alive"
)

// HookEvents returns the events that hooks are installed for.
func HookEvents() []Event {
	return []Event{Start, Prompt, Tool, Stop, End}
}

// HookRequest reports an event. Reporting one twice does no harm.
type HookRequest struct {
	Host         Host   `json:"host" enum:"claude,codex,cursor,copilot,gemini,opencode"`
	Conversation string `json:"conversation" doc:"The host's own id for it."`
	Event        Event  `json:"event" enum:"start,prompt,tool,stop,end,compact,alive"`
	Transcript   string `json:"transcript,omitempty" doc:"Where the host keeps it. The Hub never reads it."`
	Folder       string `json:"folder,omitempty"`
	Machine      string `json:"machine,omitempty" doc:"The id of the machine that the host runs on."`
	Session      string `json:"session,omitempty" doc:"The session to report for, if the host was started as one."`
	Replaces     string `json:"replaces,omitempty" doc:"The conversation of the same process, as before a /clear, whose session this one takes over."`
	Listens      bool   `json:"listens,omitempty" doc:"Whether a notice would reach the agent now. If not, it is kept for a later event."`
	Repeats      bool   `json:"repeats,omitempty" doc:"Whether to name the task that it holds again, as it may have forgotten."`
	TakesEvents  bool   `json:"takes_events,omitempty" doc:"Whether the model would read AgentEvents now. Confirm those that come, or they come again."`
}

// HookResult is where a session stands after an event.
type HookResult struct {
	Session Session               `json:"session"`
	LeaseMS int64                 `json:"lease_ms"`
	Notice  *Notice               `json:"notice,omitempty" doc:"What the agent has not been told. At a stop: what it is leaving unfinished."`
	Events  []dispatch.AgentEvent `json:"events,omitempty"`
}

// Hook records an event, registers its conversation on first use, and says what the agent should be told.
func (s *Service) Hook(ctx context.Context, actor domain.Actor, request HookRequest) (HookResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return HookResult{}, err
	}
	if err := request.check(); err != nil {
		return HookResult{}, err
	}
	actor.Kind = domain.Agent
	row, err := s.sessionOfHook(ctx, actor, request)
	if err != nil {
		return HookResult{}, err
	}
	actor = ActingAs(actor, row)
	if request.isForeign(row) {
		request = HookRequest{Event: Alive}
	}
	// Most events change nothing, and then cost no write.
	tx := s.store.Direct(actor)
	hookEffect, err := request.hookEffect(ctx, tx, row)
	if err != nil {
		return HookResult{}, err
	}
	if request.Event != End {
		if row.RenewedAt, err = s.renewWithSubagents(ctx, tx, row); err != nil {
			return HookResult{}, err
		}
	}
	var hasMail bool
	if request.TakesEvents {
		if hasMail, err = tx.DispatchIsPending(ctx, row.WorkspaceID, row.ID); err != nil {
			return HookResult{}, err
		}
	}
	if hookEffect.next == presenceOf(row) && !hasMail {
		return hookEffect.result(tx, row), nil
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (HookResult, error) { return request.record(ctx, tx, hasMail) })
}

func (r HookRequest) check() error {
	if !slices.Contains(append(HookEvents(), Compact, Alive), r.Event) {
		return domain.Errorf(domain.Invalid, "there is no event %.100q", r.Event).Next("use one of %v", HookEvents()).With(domain.Details{Field: "event"})
	}
	return domain.FirstProblem(
		domain.RequireText("conversation", r.Conversation, maxHostSessionID), checkConversation(r.Host, r.Conversation), checkConversation(r.Host, r.Replaces),
		domain.CheckText("transcript", r.Transcript, domain.MaxLineLength), checkPlace(r.Machine, r.Folder),
	)
}

// presence is all that hooks keep in a session's row.
type presence struct {
	activity                    State
	transcript, folder, machine string
	// told is the last news that the agent was given, and reminded the last attempt that it was stopped for.
	told, reminded string
}

func presenceOf(row query.Session) presence {
	return presence{State(row.Activity), row.Transcript, row.Folder, row.Machine, row.Told, row.Reminded}
}

// hookEffect is what one event does.
type hookEffect struct {
	next   presence
	own    query.SessionGetNoticeRow
	notice *Notice
	events []dispatch.AgentEvent
}

func (r HookRequest) hookEffect(ctx context.Context, tx *store.Tx, row query.Session) (t hookEffect, err error) {
	if t.own, err = tx.SessionGetNotice(ctx, row.WorkspaceID, row.ID); err != nil && !db.IsMissing(err) {
		return t, err
	}
	t.next = presenceOf(row)
	t.next.activity = r.Event.Leaves(t.next.activity)
	t.next.transcript, t.next.machine = cmp.Or(r.Transcript, row.Transcript), cmp.Or(r.Machine, row.Machine)
	if r.Event == Start || t.next.folder == "" {
		t.next.folder = cmp.Or(r.Folder, row.Folder)
	}
	if r.Event == Start || r.Event == Compact || (r.Repeats && t.is(Held)) {
		t.next.told = ""
	}
	if r.Listens && t.shouldNotify(r.Event) {
		t.notice = &Notice{Task: domain.TaskID(t.own.ID), Title: t.own.Title, Standing: Standing(t.own.Standing), Returned: t.own.Returned, Flagged: t.own.Flagged}
	}
	// A notice at a stop makes the agent carry on, which not every host reports.
	if t.notice != nil && r.Event == Stop {
		t.next.activity = Busy
	}
	return t, nil
}

// Leaves returns the state that an event leaves a session in.
func (e Event) Leaves(was State) State {
	switch e {
	case Prompt, Tool:
		return Busy
	case Start, Stop:
		return Idle
	case End:
		return Offline
	default:
		return was
	}
}

func (t *hookEffect) result(tx *store.Tx, row query.Session) HookResult {
	row.Activity, row.Transcript, row.Folder, row.Machine = string(t.next.activity), t.next.transcript, t.next.folder, t.next.machine
	var held *int64
	if t.is(Held) {
		held = &t.own.ID
	}
	return HookResult{Session: Describe(tx, row, held), LeaseMS: tx.Actor.Workspace.Lease.Milliseconds(), Notice: t.notice, Events: t.events}
}

// record takes the turn again under the session's lock, so that of two hooks that fire together only one gives a notice.
func (r HookRequest) record(ctx context.Context, tx *store.Tx, hasMail bool) (HookResult, error) {
	row, err := tx.SessionGetLocked(ctx, tx.Actor.Workspace.ID, tx.Actor.Session.ID)
	if err != nil {
		return HookResult{}, err
	}
	t, err := r.hookEffect(ctx, tx, row)
	if err == nil && hasMail {
		err = t.takeEvents(ctx, tx)
	}
	if err != nil {
		return HookResult{}, err
	}
	err = tx.SessionSetPresence(ctx, query.SessionSetPresenceParams{
		WorkspaceID: row.WorkspaceID, ID: row.ID, Activity: string(t.next.activity),
		Transcript: t.next.transcript, Folder: t.next.folder, Machine: t.next.machine, Told: t.next.told, Reminded: t.next.reminded,
	})
	// Busy and idle change with every turn, and would drown the feed.
	if wasOffline := State(row.Activity) == Offline; err == nil && wasOffline != (t.next.activity == Offline) {
		fact := feed.Fact{Type: feed.SessionEnded, Summary: "went offline"}
		if wasOffline {
			fact = feed.Fact{Type: feed.SessionResumed, Summary: "came back online"}
		}
		err = feed.Record(ctx, tx, fact)
	}
	return t.result(tx, row), err
}

func (t *hookEffect) takeEvents(ctx context.Context, tx *store.Tx) error {
	taken, err := dispatch.Take(ctx, tx, dispatch.RoomInHook)
	if t.events = dispatch.Events(taken); len(taken) > 0 {
		t.next.activity = Busy
	}
	return err
}

// renewWithSubagents also renews the sessions that were registered from the conversation, which have no hooks of their own.
// Each is due by its own lease, since the conversation's commands renew only its own.
func (s *Service) renewWithSubagents(ctx context.Context, tx *store.Tx, row query.Session) (renewedAt time.Time, err error) {
	lease := tx.Actor.Workspace.Lease
	err = tx.SessionRenewSubagents(ctx, query.SessionRenewSubagentsParams{
		WorkspaceID: row.WorkspaceID, UserID: row.UserID, Now: tx.Now, Due: tx.Now.Add(-lease / renewalsPerLease),
		Conversation: domain.ValueOr(row.Host, "") + ":" + domain.ValueOr(row.HostSessionID, ""),
	})
	if err != nil || !renewalIsDue(row.RenewedAt, tx.Now, lease) {
		return row.RenewedAt, err
	}
	return tx.Now, s.renew(ctx, tx.Actor)
}
