package activation

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation/wakes"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Outcome is how a wake ended.
type Outcome string

// The outcomes. A runner reports a run that went well as worked, and the Hub judges whether it changed anything.
const (
	Worked    Outcome = "worked"
	Unchanged Outcome = "unchanged"
	Failed    Outcome = "failed"
	TimedOut  Outcome = "timed_out"
	Stopped   Outcome = "stopped"
	// Interrupted is a run whose runner stopped or died.
	Interrupted Outcome = "interrupted"
	// Lost is a conversation that its host no longer has, and Refused one that the runner may not resume.
	Lost    Outcome = "lost"
	Refused Outcome = "refused"
)

// Wake is one run of a host by a runner.
type Wake struct {
	ID         uuid.UUID   `json:"id"`
	Session    uuid.UUID   `json:"session"`
	Alias      string      `json:"alias"`
	Launch     bool        `json:"launch" doc:"Whether it starts the session's conversation."`
	Dispatches []uuid.UUID `json:"dispatches" nullable:"false" doc:"What caused it, and what reached it while it ran."`
	Depth      int32       `json:"depth"`
	Outcome    Outcome     `json:"outcome,omitempty" enum:"worked,unchanged,failed,timed_out,stopped,interrupted,lost,refused" doc:"Absent while it runs."`
	Reason     string      `json:"reason,omitempty"`
	StoppedBy  string      `json:"stopped_by,omitempty"`
	StartedAt  time.Time   `json:"started_at"`
	EndedAt    *time.Time  `json:"ended_at"`
}

// WakeResult is the answer that carries one wake.
type WakeResult struct {
	Wake Wake `json:"wake"`
}

func wakeOf(row query.Wake, alias string) Wake {
	return Wake{
		ID: row.ID, Session: row.SessionID, Alias: alias, Launch: row.IsLaunch, Dispatches: row.DispatchIDs, Depth: row.Depth,
		Outcome: Outcome(domain.ValueOr(row.Outcome, "")), Reason: row.Reason, StoppedBy: row.StoppedBy, StartedAt: row.StartedAt, EndedAt: row.EndedAt,
	}
}

// BeginRequest asks to wake a session.
type BeginRequest struct {
	ID      uuid.UUID `json:"id" doc:"The runner chooses it, so that it can note the wake before there is one."`
	Session uuid.UUID `json:"session"`
	Runner  Runner    `json:"runner"`
}

// Begun is a wake that is now the runner's to carry out, and to report.
type Begun struct {
	Wake         Wake                  `json:"wake"`
	Conversation Conversation          `json:"conversation"`
	Events       []dispatch.AgentEvent `json:"events" nullable:"false"`
}

// Begin starts a wake with all that is due to a session, unless something stands in the way. Of two runners, one is refused.
func (s *Service) Begin(ctx context.Context, actor domain.Actor, request BeginRequest) (Begun, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Begun{}, err
	}
	if err := request.Runner.check(); err != nil {
		return Begun{}, err
	}
	begun, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (Begun, error) {
		if err := tx.LockWakes(ctx, actor.Workspace.ID); err != nil {
			return Begun{}, err
		}
		if err := workspace.CheckNotArchived(ctx, tx); err != nil {
			return Begun{}, err
		}
		if err := request.Runner.save(ctx, tx); err != nil {
			return Begun{}, err
		}
		session, err := tx.SessionGetLocked(ctx, actor.Workspace.ID, request.Session)
		if db.IsMissing(err) || (err == nil && (session.UserID != actor.UserID || session.Machine != request.Runner.Machine)) {
			err = domain.Errorf(domain.NotFound, "you have no such session on this machine").Next("wake those that your orders name")
		}
		if err != nil {
			return Begun{}, err
		}
		if err := dispatch.Tidy(ctx, tx, &session.ID); err != nil {
			return Begun{}, err
		}
		standing, err := standingOf(ctx, tx, session)
		if err != nil {
			return Begun{}, err
		}
		return standing.begin(ctx, tx.As(agent.ActingAs(actor, session)), request.ID)
	})
	if db.IsViolation(err) {
		err = domain.Errorf(domain.IDConflict, "another wake has the id %s", request.ID).Next("use a new id for each")
	}
	return begun, err
}

func (s standing) begin(ctx context.Context, tx *store.Tx, id uuid.UUID) (Begun, error) {
	call, due := s.queuedCall(), dispatch.Fitting(s.due(), dispatch.RoomInWake)
	if obstacles := s.obstacles(call); len(obstacles) > 0 {
		return Begun{}, obstacles[0].refusal()
	}
	wake, err := wakes.Open(ctx, tx, query.WakeCreateParams{
		WorkspaceID: s.workspace.ID, ID: id, SessionID: s.session.ID, IsLaunch: s.session.HostSessionID == nil, DispatchIDs: dispatch.IDs(due),
		Depth: dispatch.Deepest(due), Wakers: s.runner.Wakers, Streak: s.streak(call), Now: tx.Now,
	})
	if err != nil {
		return Begun{}, err
	}
	due, err = dispatch.Move(ctx, tx, due, dispatch.Change{From: []dispatch.State{dispatch.Queued}, To: dispatch.Delivering, Wake: &id})
	if err != nil {
		return Begun{}, err
	}
	if len(due) == 0 {
		return Begun{}, s.nothingQueued()[0].refusal()
	}

	woken := agent.Woken{Activity: agent.Busy, Folder: s.session.Folder}
	if first(due, isOffer) != nil {
		woken.ClaimsFrom = s.runner.Wakers
	}
	begun := Begun{Wake: wakeOf(wake, s.session.Alias), Conversation: s.conversation(), Events: dispatch.Events(due)}
	started := feed.Fact{
		Type: feed.WakeStarted, Summary: "was woken for " + domain.Counted(len(due), "event"), Data: wakeData{Wake: id, Dispatches: wake.DispatchIDs},
	}
	if wake.IsLaunch {
		started.Summary = "was launched"
	}
	if err := agent.SetWoken(ctx, tx, s.session, woken); err != nil {
		return begun, err
	}
	if err := agent.Renew(ctx, tx, s.session.ID); err != nil {
		return begun, err
	}
	return begun, feed.Record(ctx, tx, started)
}

func (s standing) nothingQueued() []Obstacle {
	alias := s.session.Alias
	if s.session.AutoClaim {
		return obstacle("nothing_queued", "sinaris task list --ready", "nothing is queued for %s, and auto-claim has offered it no task", alias)
	}
	return obstacle("nothing_queued", "sinaris agent message "+alias+" --body TEXT", "nothing is queued for %s, and its auto-claim is off", alias)
}

type wakeData struct {
	Wake       uuid.UUID   `json:"wake_id"`
	Session    *uuid.UUID  `json:"session_id,omitempty"`
	Dispatches []uuid.UUID `json:"dispatch_ids,omitempty"`
	Outcome    Outcome     `json:"outcome,omitempty"`
	Reason     string      `json:"reason,omitempty"`
}
