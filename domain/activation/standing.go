package activation

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
)

// The spans over which budgets count.
const (
	wakeSpan  = time.Hour
	usageSpan = 24 * time.Hour
)

// standing is all that the rules need to know about one session.
type standing struct {
	now       time.Time
	workspace *domain.Workspace
	session   query.Session
	// last is its latest wake, and runner that of its machine. Either may be nil.
	last    *query.Wake
	runner  *query.Runner
	pending []dispatch.Dispatch
	// own is what it has spent, and all what the workspace has.
	own, all spent
}

type spent struct {
	wakes, tokens int64
	cost          float64
}

func standingOf(ctx context.Context, tx *store.Tx, session query.Session) (standing, error) {
	standings, err := standingsOf(ctx, tx, []query.Session{session})
	if err != nil {
		return standing{}, err
	}
	return standings[0], nil
}

func standingsOf(ctx context.Context, tx *store.Tx, sessions []query.Session) ([]standing, error) {
	if len(sessions) == 0 {
		return nil, nil
	}
	workspace, ids := tx.Actor.Workspace, domain.Map(sessions, func(s query.Session) uuid.UUID { return s.ID })
	runners, err := tx.RunnerList(ctx, workspace.ID)
	if err != nil {
		return nil, err
	}
	wakes, err := tx.WakeListLatest(ctx, ids, workspace.ID)
	if err != nil {
		return nil, err
	}
	pending, err := dispatch.Pending(ctx, tx, ids...)
	if err != nil {
		return nil, err
	}
	bySession, all, err := spending(ctx, tx)
	return domain.Map(sessions, func(session query.Session) standing {
		return standing{
			now: tx.Now, workspace: workspace, session: session, own: bySession[session.ID], all: all,
			last:    first(wakes, func(w query.Wake) bool { return w.SessionID == session.ID }),
			runner:  first(runners, func(r query.Runner) bool { return r.UserID == session.UserID && r.Machine == session.Machine }),
			pending: filter(pending, func(d dispatch.Dispatch) bool { return d.Event.Session.ID == session.ID }),
		}
	}), err
}

func spending(ctx context.Context, tx *store.Tx) (bySession map[uuid.UUID]spent, all spent, err error) {
	wakes, err := tx.WakeCountSince(ctx, tx.Actor.Workspace.ID, tx.Now.Add(-wakeSpan))
	if err != nil {
		return nil, all, err
	}
	bySession = map[uuid.UUID]spent{}
	for _, row := range wakes {
		bySession[row.SessionID] = spent{wakes: row.Wakes}
		all.wakes += row.Wakes
	}
	usages, err := tx.UsageSumSince(ctx, tx.Actor.Workspace.ID, tx.Now.Add(-usageSpan))
	for _, row := range usages {
		bySession[row.SessionID] = spent{bySession[row.SessionID].wakes, row.Tokens, row.CostUSD}
		all.tokens, all.cost = all.tokens+row.Tokens, all.cost+row.CostUSD
	}
	return bySession, all, err
}

func (s standing) inState(state dispatch.State) []dispatch.Dispatch {
	return filter(s.pending, func(d dispatch.Dispatch) bool { return d.State == state })
}

// due returns what a wake would carry.
func (s standing) due() []dispatch.Dispatch {
	return filter(s.inState(dispatch.Queued), func(d dispatch.Dispatch) bool { return s.runner == nil || d.MayWake(s.runner.Wakers) })
}

func first[T any](items []T, matches func(T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return &items[i]
	}
	return nil
}

func filter[T any](items []T, matches func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if matches(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
