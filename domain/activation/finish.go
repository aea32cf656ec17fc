package activation

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation/wakes"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// MaxReasonBytes is how much is kept of why a wake failed.
const MaxReasonBytes = 500

// Report is a runner's word on how a wake ended.
type Report struct {
	Outcome      Outcome  `json:"outcome" enum:"worked,failed,timed_out,stopped,interrupted,lost,refused"`
	Reason       string   `json:"reason,omitempty" doc:"With secrets taken out."`
	Conversation string   `json:"conversation,omitempty" doc:"The id that the host answered under."`
	Folder       string   `json:"folder,omitempty" doc:"Where a launch ran."`
	Usage        *Reading `json:"usage,omitempty"`
}

func (r Report) check() error {
	if !slices.Contains([]Outcome{Worked, Failed, TimedOut, Stopped, Interrupted, Lost, Refused}, r.Outcome) {
		return domain.Errorf(domain.Invalid, "a runner cannot report the outcome %.100q", r.Outcome).
			Next("see /api/openapi.json").With(domain.Details{Field: "outcome"})
	}
	return domain.FirstProblem(
		domain.CheckText("conversation", r.Conversation, domain.MaxTitleLength),
		domain.CheckText("folder", r.Folder, domain.MaxLineLength),
	)
}

// Finish records how a wake ended, and settles what it carried. Only its first report counts.
func (s *Service) Finish(ctx context.Context, actor domain.Actor, id string, report Report) (WakeResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return WakeResult{}, err
	}
	if err := report.check(); err != nil {
		return WakeResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (WakeResult, error) {
		parsed, _ := uuid.Parse(id) // Any other text is the id of none.
		wake, session, err := lockWake(ctx, tx, parsed)
		if db.IsMissing(err) || (err == nil && session.UserID != actor.UserID) {
			err = domain.Errorf(domain.NotFound, "you have no wake %.100q", id).Next("report only those that you began")
		}
		if err != nil || wake.Reported {
			return WakeResult{wakeOf(wake, session.Alias)}, err
		}
		if wake.EndedAt == nil {
			if wake, err = end(ctx, tx, wake, session, report); err != nil {
				return WakeResult{}, err
			}
		}
		if wake.IsLaunch && report.Conversation != "" {
			if err := agent.BindConversation(ctx, tx, session, report.Conversation); err != nil {
				return WakeResult{}, err
			}
		}
		return WakeResult{wakeOf(wake, session.Alias)}, recordUsage(ctx, tx, wake, report)
	})
}

// lockWake takes the row of a wake's session, under which alone a wake changes.
func lockWake(ctx context.Context, tx *store.Tx, id uuid.UUID) (wake query.Wake, session query.Session, err error) {
	if wake, err = tx.WakeGet(ctx, tx.Actor.Workspace.ID, id); err != nil {
		return wake, session, err
	}
	if session, err = tx.SessionGetLocked(ctx, wake.WorkspaceID, wake.SessionID); err != nil {
		return wake, session, err
	}
	wake, err = tx.WakeGet(ctx, wake.WorkspaceID, id)
	return wake, session, err
}

// end closes a running wake. The caller holds its session's row.
func end(ctx context.Context, tx *store.Tx, wake query.Wake, session query.Session, report Report) (query.Wake, error) {
	tx = tx.As(agent.ActingAs(tx.Actor, session))
	// A heartbeat may have renewed the session while this waited for its row, which must not look like its coming back.
	if session.RenewedAt.After(tx.Now) {
		tx.Now = session.RenewedAt
	}
	v, err := judge(ctx, tx, wake, report)
	if err != nil {
		return wake, err
	}
	if err := v.settle(ctx, tx, wake); err != nil {
		return wake, err
	}
	asleep := agent.Woken{Activity: agent.Offline, Folder: session.Folder}
	if wake.IsLaunch {
		asleep.Folder = cmp.Or(report.Folder, asleep.Folder)
	}
	ended := feed.Fact{Type: feed.WakeEnded, Summary: v.summary(), Data: wakeData{Wake: wake.ID, Outcome: v.outcome, Reason: v.reason}}
	if err := agent.SetWoken(ctx, tx, session, asleep); err != nil {
		return wake, err
	}
	if err := feed.Record(ctx, tx, ended); err != nil {
		return wake, err
	}
	return wakes.End(ctx, tx, wake.ID, string(v.outcome), v.reason, v.streak)
}

// verdict is what the Hub makes of a report.
type verdict struct {
	outcome Outcome
	reason  string
	streak  int32
}

// judge goes by the feed, because a host exits with 0 whatever its agent did.
func judge(ctx context.Context, tx *store.Tx, wake query.Wake, report Report) (verdict, error) {
	reason := domain.Head(domain.OneLine(domain.Storable(report.Reason)), MaxReasonBytes)
	v := verdict{outcome: report.Outcome, reason: cmp.Or(reason, "the run "+report.Outcome.Words()), streak: wake.Streak + 1}
	switch {
	case wake.StoppedBy != "" && v.outcome != Worked:
		return verdict{Stopped, wake.StoppedBy + " stopped the run", streakLimit}, nil
	case v.outcome == Lost, v.outcome == Refused:
		v.streak = streakLimit
	case v.outcome == Interrupted, v.outcome == Stopped:
		v.outcome, v.streak = Interrupted, wake.Streak
	}
	if v.outcome != Worked {
		return v, nil
	}
	changed, err := tx.WakeChangedAnything(ctx, query.WakeChangedAnythingParams{
		WorkspaceID: wake.WorkspaceID, SessionID: wake.SessionID, AfterSeq: wake.AfterSeq, Since: wake.StartedAt,
	})
	if changed {
		return verdict{outcome: Worked}, err
	}
	v.outcome, v.reason = Unchanged, "the run changed nothing"
	return v, err
}

// nextStateOf is the rule for what becomes of a dispatch that a wake carried. A message that was read has been delivered,
// even if nothing came of it; a task that was left as it was has still to be taken up.
func (v verdict) nextStateOf(d dispatch.Dispatch) (dispatch.State, string) {
	asksForWork := d.Event.Facts.TaskStatus != ""
	switch {
	case v.outcome == Worked, v.outcome == Unchanged && !asksForWork:
		return dispatch.Delivered, ""
	case v.outcome == Stopped, isOffer(d):
		return dispatch.Dropped, v.reason
	case v.streak >= streakLimit:
		return dispatch.Failed, v.reason
	default:
		return dispatch.Queued, v.reason
	}
}

func (v verdict) settle(ctx context.Context, tx *store.Tx, wake query.Wake) error {
	rows, err := tx.DispatchListOfRun(ctx, wake.WorkspaceID, wake.SessionID, wake.ID)
	if err != nil {
		return err
	}
	carried, err := dispatch.Of(rows...)
	for i := 0; i < len(carried) && err == nil; i++ {
		change := dispatch.Change{From: []dispatch.State{dispatch.Delivering}, Wake: &wake.ID}
		change.To, change.Reason = v.nextStateOf(carried[i])
		_, err = dispatch.Move(ctx, tx.AsHub(), carried[i:i+1], change)
	}
	return err
}

func (v verdict) summary() string {
	if v.outcome == Worked {
		return "ended its run"
	}
	return "ended its run: " + v.reason
}

// Words returns an outcome as it follows "the run".
func (o Outcome) Words() string {
	return map[Outcome]string{
		"": "is going on", Worked: "worked", Unchanged: "changed nothing", Failed: "failed", TimedOut: "timed out", Stopped: "was stopped",
		Interrupted: "was interrupted", Lost: "found no conversation", Refused: "was refused",
	}[o]
}
