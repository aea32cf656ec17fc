package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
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
	// Alive says that the host's process still runs. It renews the lease of a busy session only.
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
	Session      string `json:"session,omitempty" doc:"The session to report for, if the host was started as one."`
	Replaces     string `json:"replaces,omitempty" doc:"The conversation of the same process, as before a /clear, whose session this one takes over."`
	Listens      bool   `json:"listens,omitempty" doc:"Whether a notice would reach the agent now. If not, it is kept for a later event."`
	Repeats      bool   `json:"repeats,omitempty" doc:"Whether to name the task that it holds again, as it may have forgotten."`
}

// HookResult is where a session stands after an event.
type HookResult struct {
	Session Session `json:"session"`
	LeaseMS int64   `json:"lease_ms"`
	Notice  *Notice `json:"notice,omitempty" doc:"What the agent has not been told. At a stop: what it is leaving unfinished."`
}

// Notice is the task that a session holds, or that is kept for it.
type Notice struct {
	Task     domain.TaskID `json:"task_id,omitempty" doc:"Absent if it has none."`
	Title    string        `json:"title,omitempty"`
	Held     bool          `json:"held,omitempty" doc:"If false, its next claim takes it."`
	Returned bool          `json:"returned,omitempty" doc:"Whether it came back with an answer or a review."`
	Flagged  bool          `json:"flagged,omitempty"`
}

// nothingNew is what a session has been told when it knows all that it should. Before that it has been told "".
const nothingNew = "-"

// Hook records an event, registers its conversation on first use, and says what the agent should be told.
func (s *Service) Hook(ctx context.Context, actor domain.Actor, request HookRequest) (HookResult, error) {
	if err := cmp.Or(actor.Require(domain.Work), request.check()); err != nil {
		return HookResult{}, err
	}
	actor.Kind = domain.Agent
	row, err := s.sessionOfHook(ctx, actor, request)
	if err != nil {
		return HookResult{}, err
	}
	actor = actingAs(actor, row)
	// Most events change nothing, and then cost no write.
	tx := s.store.Direct(actor)
	turn, err := request.turn(ctx, tx, row)
	if err != nil {
		return HookResult{}, err
	}
	if turn.renews(request.Event) && renewalIsDue(row.RenewedAt, tx.Now, actor.Workspace.Lease) {
		if err := s.renewWithSubagents(ctx, actor, row); err != nil {
			return HookResult{}, err
		}
		row.RenewedAt = tx.Now
	}
	if turn.next == presenceOf(row) {
		return turn.result(tx, row), nil
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (HookResult, error) { return request.record(ctx, tx) })
}

func (r HookRequest) check() error {
	if !slices.Contains(append(HookEvents(), Compact, Alive), r.Event) {
		return domain.Errorf(domain.Invalid, "there is no event %.100q", r.Event).Next("use one of %v", HookEvents()).With(domain.Details{Field: "event"})
	}
	return cmp.Or(
		domain.RequireText("conversation", r.Conversation, maxHostSessionID), checkConversation(r.Host, r.Conversation), checkConversation(r.Host, r.Replaces),
		domain.CheckText("transcript", r.Transcript, domain.MaxLineLength), domain.CheckText("folder", r.Folder, domain.MaxLineLength),
	)
}

// presence is all that hooks keep in a session's row.
type presence struct {
	activity           State
	transcript, folder string
	// told is the last news that the agent was given, and reminded the last attempt that it was stopped for.
	told, reminded string
}

func presenceOf(row query.Session) presence {
	return presence{State(row.Activity), row.Transcript, row.Folder, row.Told, row.Reminded}
}

// turn is what one event does.
type turn struct {
	next   presence
	own    query.SessionGetNoticeRow
	notice *Notice
}

func (r HookRequest) turn(ctx context.Context, tx *store.Tx, row query.Session) (t turn, err error) {
	if t.own, err = tx.SessionGetNotice(ctx, row.WorkspaceID, row.ID); err != nil && !db.IsMissing(err) {
		return t, err
	}
	t.next = presenceOf(row)
	t.next.activity = r.Event.Leaves(t.next.activity)
	t.next.transcript = cmp.Or(r.Transcript, row.Transcript)
	if r.Event == Start || t.next.folder == "" {
		t.next.folder = cmp.Or(r.Folder, row.Folder)
	}
	if r.Event == Start || r.Event == Compact || (r.Repeats && t.own.Held) {
		t.next.told = ""
	}
	if r.Listens && t.tells(r.Event) {
		t.notice = &Notice{Task: domain.TaskID(t.own.ID), Title: t.own.Title, Held: t.own.Held, Returned: t.own.Returned, Flagged: t.own.Flagged}
	}
	return t, nil
}

// Leaves returns the state that an event Leaves a session in.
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

// tells is the rule for notices, and notes each as given: all at a start, then only news, and at a stop once for each attempt.
func (t *turn) tells(event Event) bool {
	attempt := fmt.Sprint(t.own.ID, t.own.Attempt, t.own.Held)
	if event == Stop {
		isDue := t.own.ID != 0 && t.next.reminded != attempt
		if isDue {
			t.next.reminded = attempt
		}
		return isDue
	}
	news := nothingNew
	if t.own.Flagged {
		news = fmt.Sprint(attempt, t.own.Revision)
	} else if t.own.Returned {
		news = attempt
	}
	isDue := t.next.told == "" || (news != nothingNew && news != t.next.told)
	t.next.told = news
	return isDue
}

func (t *turn) renews(event Event) bool {
	return event != End && (event != Alive || t.next.activity == Busy)
}

func (t *turn) result(tx *store.Tx, row query.Session) HookResult {
	row.Activity, row.Transcript, row.Folder = string(t.next.activity), t.next.transcript, t.next.folder
	var held *int64
	if t.own.Held {
		held = &t.own.ID
	}
	return HookResult{Session: sessionOf(tx, row, held), LeaseMS: tx.Actor.Workspace.Lease.Milliseconds(), Notice: t.notice}
}

// record takes the turn again under the session's lock, so that of two hooks that fire together only one gives a notice.
func (r HookRequest) record(ctx context.Context, tx *store.Tx) (HookResult, error) {
	row, err := tx.SessionGetLocked(ctx, tx.Actor.Workspace.ID, tx.Actor.Session.ID)
	if err != nil {
		return HookResult{}, err
	}
	t, err := r.turn(ctx, tx, row)
	if err != nil {
		return HookResult{}, err
	}
	err = tx.SessionSetPresence(ctx, query.SessionSetPresenceParams{
		WorkspaceID: row.WorkspaceID, ID: row.ID, Activity: string(t.next.activity),
		Transcript: t.next.transcript, Folder: t.next.folder, Told: t.next.told, Reminded: t.next.reminded,
	})
	// Busy and idle change with every turn, and would drown the feed.
	if wasOffline := State(row.Activity) == Offline; err == nil && wasOffline != (t.next.activity == Offline) {
		fact := feed.Fact{Type: "session.ended", Summary: "went offline"}
		if wasOffline {
			fact = feed.Fact{Type: "session.resumed", Summary: "came back online"}
		}
		err = feed.Record(ctx, tx, fact)
	}
	return t.result(tx, row), err
}

// renewWithSubagents also renews the sessions that were registered from the conversation, which have no hooks of their own.
func (s *Service) renewWithSubagents(ctx context.Context, actor domain.Actor, row query.Session) error {
	if err := s.renew(ctx, actor); err != nil {
		return err
	}
	tx := s.store.Direct(actor)
	return tx.SessionRenewSubagents(ctx, query.SessionRenewSubagentsParams{
		WorkspaceID: row.WorkspaceID, UserID: row.UserID, Now: tx.Now,
		Conversation: domain.ValueOr(row.Host, "") + ":" + domain.ValueOr(row.HostSessionID, ""),
	})
}
