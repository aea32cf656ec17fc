package activation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
)

// stuckAfter is how long a dispatch may be queued before that is worth a person's look.
const stuckAfter = 5 * time.Minute

const spentBudget = "spent_budget"

// Trouble is something that will not mend itself soon.
type Trouble struct {
	Kind     string         `json:"kind" enum:"lapsed_claim,dead_session,stuck_dispatch,spent_budget"`
	Session  uuid.UUID      `json:"session"`
	Alias    string         `json:"alias"`
	Task     *domain.TaskID `json:"task_id,omitempty"`
	Dispatch *uuid.UUID     `json:"dispatch_id,omitempty"`
	Message  string         `json:"message"`
	Mend     Mend           `json:"mend" enum:"resume,launch,stop,release,drop,other" doc:"What the command does."`
	Command  string         `json:"command" doc:"What mends it."`
	Raise    *Raise         `json:"raise,omitempty" doc:"What the command sets, for a spent budget."`
	Since    time.Time      `json:"since"`
}

// ID names the trouble for as long as it lasts.
func (t Trouble) ID() string {
	return t.Kind + "-" + domain.ValueOr(t.Dispatch, t.Session).String()
}

// Subject is what mending the trouble would change: a budget's key, or a task. It may be empty.
func (t Trouble) Subject() string {
	switch {
	case t.Raise != nil:
		return t.Raise.Key
	case t.Task != nil:
		return t.Task.String()
	}
	return ""
}

// Raise is a budget's setting, and a value that would leave room.
type Raise struct {
	Key string `json:"key"`
	To  int64  `json:"to"`
}

// Mend is a way out of a trouble.
type Mend string

// The ways out.
const (
	ByResuming  Mend = "resume"
	ByLaunching Mend = "launch"
	ByStopping  Mend = "stop"
	ByReleasing Mend = "release"
	ByDropping  Mend = "drop"
	ByCommand   Mend = "other"
)

// Recovery lists lapsed claims, dead sessions, stuck dispatches and spent budgets, oldest first.
func (s *Service) Recovery(ctx context.Context, actor domain.Actor, page domain.Page) (list domain.List[Trouble], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	var skipped int
	if _, err := page.Open(&skipped); err != nil {
		return list, err
	}
	troubles, err := store.Read(ctx, s.store, actor, func(tx *store.Tx) ([]Trouble, error) { return Troubles(ctx, tx) })
	if err != nil {
		return list, err
	}
	skipped = min(max(skipped, 0), len(troubles))
	return domain.Cut(page, troubles[skipped:], func(last Trouble) int { return slices.Index(troubles, last) + 1 })
}

// Troubles is all of [Service.Recovery], inside another use case.
func Troubles(ctx context.Context, tx *store.Tx) ([]Trouble, error) {
	rows, err := tx.SessionListEngaged(ctx, tx.Actor.Workspace.ID, domain.MaxPageSize)
	if err != nil {
		return nil, err
	}
	standings, err := standingsOf(ctx, tx, domain.Map(rows, func(row query.SessionListEngagedRow) query.Session { return row.Session }))
	if err != nil {
		return nil, err
	}
	stale, err := dispatch.Stale(ctx, tx)
	troubles := []Trouble{}
	for i, s := range standings {
		s.pending = filter(s.pending, func(d dispatch.Dispatch) bool { return !slices.Contains(stale, d.ID) })
		troubles = append(troubles, s.troubles((*domain.TaskID)(rows[i].TaskID), domain.ValueOr(rows[i].ReservedAt, time.Time{}))...)
	}
	slices.SortStableFunc(troubles, func(a, b Trouble) int { return a.Since.Compare(b.Since) })
	// A budget of the whole workspace holds up many sessions, and is one trouble.
	isListed := map[string]bool{}
	return slices.DeleteFunc(troubles, func(t Trouble) bool {
		isRepeat := t.Kind == spentBudget && isListed[t.Message]
		isListed[t.Message] = true
		return isRepeat
	}), err
}

// hasConversation reports whether a resume is the way to mend the session, even if something else must be mended first.
func (s standing) hasConversation() bool {
	return s.session.HostSessionID != nil && s.session.Machine != "" && !s.isLost()
}

// troubles gives a session's one root trouble where it has one, since mending that mends the rest.
func (s standing) troubles(task *domain.TaskID, keptFrom time.Time) []Trouble {
	alias, obstacles := s.session.Alias, s.obstacles(s.queuedCall())
	trouble := Trouble{Kind: "dead_session", Session: s.session.ID, Alias: alias, Task: task, Since: s.session.RenewedAt}
	spent := first(obstacles, func(o Obstacle) bool { return o.Code == budgetSpent })
	given := first(obstacles, func(o Obstacle) bool { return o.Code == held })
	switch {
	case s.isRunning() && !isPresent(s.runner, s.now):
		return trouble.withMend(ByStopping, "%s is in a wake, and its runner has fallen silent", alias)
	case s.isRunning():
		return nil
	case s.isLost() && task != nil:
		trouble.Mend, trouble.Command = ByLaunching, fmt.Sprintf("sinaris agent launch --host %s --task %s", *s.session.Host, task)
		trouble.Message = fmt.Sprintf("%s holds %s, and its conversation is lost: %s", alias, task, s.last.Reason)
		return []Trouble{trouble}
	case given != nil:
		return trouble.withMend(ByResuming, "%s", given.Message)
	case spent != nil && (len(s.due()) > 0 || s.session.AutoClaim):
		trouble.Kind, trouble.Mend, trouble.Message, trouble.Command, trouble.Raise = spentBudget, ByCommand, spent.Message, spent.command, spent.raise
		return []Trouble{trouble}
	}
	return append(s.abandonedTask(trouble, keptFrom), s.stuckDispatches(obstacles)...)
}

func (s standing) abandonedTask(trouble Trouble, keptFrom time.Time) []Trouble {
	mend := ByReleasing
	if s.hasConversation() {
		mend = ByResuming
	}
	switch {
	case trouble.Task == nil:
		return nil
	case s.workspace.HasLapsed(s.now, s.session.RenewedAt, keptFrom):
		trouble.Kind = "lapsed_claim"
		return trouble.withMend(mend, "the claim of %s on %s has lapsed", trouble.Alias, trouble.Task)
	case agent.State(s.session.Activity) == agent.Offline && len(s.pending) == 0:
		return trouble.withMend(mend, "%s went offline with %s unfinished", trouble.Alias, trouble.Task)
	}
	return nil
}

func (s standing) stuckDispatches(obstacles []Obstacle) (troubles []Trouble) {
	for _, d := range s.pending {
		trouble := Trouble{Kind: "stuck_dispatch", Session: s.session.ID, Alias: s.session.Alias, Dispatch: &d.ID, Since: d.MovedAt}
		if d.Event.Task != nil {
			trouble.Task = &d.Event.Task.ID
		}
		switch {
		case d.State == dispatch.Failed && s.hasConversation():
			troubles = append(troubles, trouble.withMend(ByResuming, "%s", describe(d))...)
		case d.State == dispatch.Failed:
			troubles = append(troubles, trouble.withMend(ByDropping, "%s", describe(d))...)
		case d.State == dispatch.Queued && s.now.Sub(d.MovedAt) > stuckAfter && len(obstacles) > 0:
			stuck := trouble.withMend(ByDropping, "%s, and %s", describe(d), obstacles[0].Message)
			if obstacles[0].command != "" {
				stuck[0].Mend, stuck[0].Command = ByCommand, obstacles[0].command
			}
			troubles = append(troubles, stuck...)
		}
	}
	return troubles
}

func (t Trouble) withMend(mend Mend, format string, arguments ...any) []Trouble {
	t.Mend, t.Message = mend, fmt.Sprintf(format, arguments...)
	switch mend {
	case ByReleasing:
		t.Command = fmt.Sprintf("sinaris task release %s --force", t.Task)
	case ByDropping:
		t.Command = "sinaris dispatch drop " + t.Dispatch.String()
	default:
		t.Command = fmt.Sprintf("sinaris agent %s %s", mend, t.Alias)
	}
	return []Trouble{t}
}
