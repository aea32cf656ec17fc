package activation

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// shownSpans bounds the attempts of a timeline, and again its wakes. The latest are kept.
const shownSpans = 1_000

// Timeline is what some sessions have done lately.
type Timeline struct {
	From, To time.Time
	Attempts []Span
	Wakes    []Wake
}

// Span is one attempt at a task.
type Span struct {
	Session uuid.UUID
	Task    domain.TaskID
	Title   string
	// Outcome is empty, and End nil, while it runs.
	Outcome task.Outcome
	Start   time.Time
	End     *time.Time
}

// Timeline returns the attempts and wakes of some sessions over the last stretch of time.
func (s *Service) Timeline(ctx context.Context, actor domain.Actor, sessions []uuid.UUID, length time.Duration) (Timeline, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Timeline{}, err
	}
	tx := s.store.Direct(actor)
	timeline := Timeline{From: tx.Now.Add(-length), To: tx.Now}
	attempts, err := tx.AttemptListSince(ctx, query.AttemptListSinceParams{
		WorkspaceID: actor.Workspace.ID, IDs: sessions, Since: timeline.From, MaxRows: shownSpans,
	})
	if err != nil {
		return timeline, err
	}
	timeline.Attempts = domain.Map(attempts, func(a query.AttemptListSinceRow) Span {
		return Span{a.SessionID, domain.TaskID(a.TaskID), a.Title, task.Outcome(domain.ValueOr(a.Outcome, "")), a.StartedAt, a.EndedAt}
	})
	wakes, err := tx.WakeListSince(ctx, query.WakeListSinceParams{WorkspaceID: actor.Workspace.ID, IDs: sessions, Since: timeline.From, MaxRows: shownSpans})
	timeline.Wakes = domain.Map(wakes, func(wake query.Wake) Wake { return wakeOf(wake, "") })
	return timeline, err
}
