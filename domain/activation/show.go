package activation

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
)

// shownOfEach is how many of a session's dispatches and wakes come with it.
const shownOfEach = 20

// Outlook is how a session stands for being woken.
type Outlook struct {
	Machine   string     `json:"machine_name,omitempty" doc:"What its runner calls its machine."`
	Queued    int        `json:"queued"`
	Failed    int        `json:"failed"`
	Running   bool       `json:"running" doc:"Whether a runner has it running."`
	Resumable bool       `json:"resumable" doc:"Whether a message from its owner would wake it now."`
	Obstacles []Obstacle `json:"obstacles" nullable:"false" doc:"What keeps it from being woken by anything else that is or could be queued."`
	Usage     Usage      `json:"usage"`
	// IsYours says that the reader is its owner.
	IsYours bool `json:"-"`
}

// Agent is a session with its outlook.
type Agent struct {
	Session    agent.Session `json:"session"`
	TaskTitle  string        `json:"task_title,omitempty"`
	Activation Outlook       `json:"activation"`

	renewedAt time.Time
}

// Detail is an [Agent] with its latest dispatches and wakes, newest first.
type Detail struct {
	Agent
	Dispatches []dispatch.Dispatch `json:"dispatches" nullable:"false"`
	Wakes      []Wake              `json:"wakes" nullable:"false"`
}

// agentsOf adds their outlooks to some sessions.
func agentsOf(ctx context.Context, tx *store.Tx, rows []query.SessionListRecentRow) ([]Agent, error) {
	sessions := domain.Map(rows, func(row query.SessionListRecentRow) query.Session { return row.Session })
	standings, err := standingsOf(ctx, tx, sessions)
	if err != nil {
		return nil, err
	}
	ids := domain.Map(sessions, func(s query.Session) uuid.UUID { return s.ID })
	usages, err := usageBySession(ctx, tx, query.UsageSumBySessionParams{IDs: ids, MaxRows: domain.MaxPageSize + 1})
	agents := make([]Agent, len(rows))
	for i, row := range rows {
		s := standings[i]
		outlook := s.outlook()
		outlook.IsYours = s.session.UserID == tx.Actor.UserID
		outlook.Usage = domain.ValueOr(first(usages, func(u UsageItem) bool { return u.ID == s.session.ID.String() }), UsageItem{}).Usage
		agents[i] = Agent{agent.Describe(tx, s.session, row.TaskID), domain.ValueOr(row.TaskTitle, ""), outlook, s.session.RenewedAt}
	}
	return agents, err
}

func (s standing) outlook() Outlook {
	return Outlook{
		Machine: domain.ValueOr(s.runner, query.Runner{}).Name, Queued: len(s.inState(dispatch.Queued)), Failed: len(s.inState(dispatch.Failed)),
		Running: s.isRunning(), Resumable: len(s.obstacles(s.callBy(s.session.UserID, false))) == 0,
		Obstacles: append([]Obstacle{}, s.obstacles(s.queuedCall())...),
	}
}

type rosterPlace struct {
	RenewedAt time.Time `json:"r"`
	ID        uuid.UUID `json:"i"`
}

// Roster lists the agent sessions, the one that was heard from last first.
func (s *Service) Roster(ctx context.Context, actor domain.Actor, page domain.Page) (list domain.List[Agent], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (domain.List[Agent], error) {
		rows, err := recent(ctx, tx, page)
		if err != nil {
			return list, err
		}
		agents, err := agentsOf(ctx, tx, rows)
		if err != nil {
			return list, err
		}
		return domain.Cut(page, agents, func(a Agent) rosterPlace { return rosterPlace{a.renewedAt, a.Session.ID} })
	})
}

func recent(ctx context.Context, tx *store.Tx, page domain.Page) ([]query.SessionListRecentRow, error) {
	place := rosterPlace{RenewedAt: tx.Now.Add(usageSpan)}
	limit, err := page.Open(&place)
	if err != nil {
		return nil, err
	}
	return tx.SessionListRecent(ctx, query.SessionListRecentParams{
		WorkspaceID: tx.Actor.Workspace.ID, Before: place.RenewedAt, BeforeID: place.ID, MaxRows: limit,
	})
}

// Show returns the session with an id or alias.
func (s *Service) Show(ctx context.Context, actor domain.Actor, name string) (detail Detail, err error) {
	if err := actor.Require(domain.Read); err != nil {
		return detail, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Detail, error) {
		session, err := agent.Find(ctx, tx, name)
		if err != nil {
			return detail, err
		}
		row, err := tx.SessionGetWithTask(ctx, session.WorkspaceID, session.ID)
		if err != nil {
			return detail, err
		}
		agents, err := agentsOf(ctx, tx, []query.SessionListRecentRow{query.SessionListRecentRow(row)})
		if err != nil {
			return detail, err
		}
		wakes, err := tx.WakeListOfSession(ctx, session.WorkspaceID, session.ID, shownOfEach)
		if err != nil {
			return detail, err
		}
		detail = Detail{Agent: agents[0], Wakes: domain.Map(wakes, func(wake query.Wake) Wake { return wakeOf(wake, session.Alias) })}
		detail.Dispatches, err = listDispatches(ctx, tx, query.DispatchListParams{SessionID: &session.ID, Before: uuid.Max, MaxRows: shownOfEach})
		return detail, err
	})
}
