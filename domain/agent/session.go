// Package agent owns sessions and their leases.
//
// A session is one conversation in a coding host, or one person's own work. Any call that it makes
// renews its lease. A lease that lapses is no write: readers compare its last renewal with the
// workspace's lease length, so a session that comes back before anyone took its task just carries on.
package agent

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// State is what a session is doing.
type State string

const (
	// Busy is a session in the middle of a turn; or, if its host has no hooks, one that holds a task.
	Busy State = "busy"
	// Idle is any other live session.
	Idle State = "idle"
	// Offline is a session whose conversation has ended, or whose lease has lapsed.
	Offline State = "offline"
)

// Session is one conversation in a coding host, or a person's own.
type Session struct {
	ID               uuid.UUID        `json:"id"`
	Alias            string           `json:"alias"`
	Kind             domain.ActorKind `json:"kind" enum:"person,agent"`
	Host             *string          `json:"host"`
	HostSessionID    *string          `json:"host_session_id"`
	State            State            `json:"state" enum:"busy,idle,offline"`
	Task             *domain.TaskID   `json:"task" doc:"The task that it holds."`
	Transcript       string           `json:"transcript,omitempty" doc:"Where its host keeps the conversation, on the machine that it runs on."`
	Folder           string           `json:"folder,omitempty" doc:"Where it was started."`
	Machine          string           `json:"machine,omitempty" doc:"The id of the machine that it runs on."`
	AutoClaim        bool             `json:"auto_claim" doc:"Whether it is woken, while offline, when there is work that it could claim."`
	SharesTranscript bool             `json:"shares_transcript" doc:"Whether other members may read its transcript."`
	LeaseExpiresAt   time.Time        `json:"lease_expires_at"`
	CreatedAt        time.Time        `json:"created_at"`
}

// Result is the answer that carries one session.
type Result struct {
	Session Session `json:"session"`
}

// Service carries out the use cases of sessions.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// Get returns the session with the given id or alias.
func (s *Service) Get(ctx context.Context, actor domain.Actor, name string) (Result, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Result{}, err
	}
	tx := s.store.Direct(actor)
	row, err := Find(ctx, tx, name)
	if err != nil {
		return Result{}, err
	}
	return ResultOf(ctx, tx, row)
}

// List returns every session, whatever its state, oldest first.
func (s *Service) List(ctx context.Context, actor domain.Actor, page domain.Page) (domain.List[Session], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Session]{}, err
	}
	var after uuid.UUID
	limit, err := page.Open(&after)
	if err != nil {
		return domain.List[Session]{}, err
	}
	tx := s.store.Direct(actor)
	rows, err := tx.SessionList(ctx, actor.Workspace.ID, after, limit)
	if err != nil {
		return domain.List[Session]{}, err
	}
	sessions := domain.Map(rows, func(row query.SessionListRow) Session { return Describe(tx, row.Session, row.TaskID) })
	return domain.Cut(page, sessions, func(session Session) uuid.UUID { return session.ID })
}

// Find returns the workspace's session with the given id or alias.
func Find(ctx context.Context, tx *store.Tx, name string) (row query.Session, err error) {
	if err := domain.CheckText("session", name, domain.MaxNameLength); err != nil {
		return row, err
	}
	if id, notID := uuid.Parse(name); notID == nil {
		row, err = tx.SessionGet(ctx, tx.Actor.Workspace.ID, id)
	} else {
		row, err = tx.SessionGetByAlias(ctx, tx.Actor.Workspace.ID, name)
	}
	if db.IsMissing(err) {
		return row, domain.Errorf(domain.NotFound, "this workspace has no session %q", name).
			Next("see them with `sinaris agent list`, or make one with `sinaris agent register --alias NAME`")
	}
	return row, err
}

// ResultOf returns the session in a row, with the task that it holds.
func ResultOf(ctx context.Context, tx *store.Tx, row query.Session) (Result, error) {
	held, err := tx.SessionHeldTask(ctx, row.WorkspaceID, row.ID)
	if err != nil && !db.IsMissing(err) {
		return Result{}, err
	}
	return Result{Describe(tx, row, domain.Optional(held))}, nil
}

// Describe returns the session in a row, given the task that it holds.
func Describe(tx *store.Tx, row query.Session, held *int64) Session {
	session := Session{
		ID:               row.ID,
		Alias:            row.Alias,
		Kind:             domain.ActorKind(row.Kind),
		Host:             row.Host,
		HostSessionID:    row.HostSessionID,
		State:            Idle,
		Transcript:       row.Transcript,
		Folder:           row.Folder,
		Machine:          row.Machine,
		AutoClaim:        row.AutoClaim,
		SharesTranscript: row.SharesTranscript,
		Task:             (*domain.TaskID)(held),
		LeaseExpiresAt:   tx.Actor.Workspace.LeaseEnd(row.RenewedAt),
		CreatedAt:        row.CreatedAt,
	}
	switch {
	case tx.Actor.Workspace.HasLapsed(tx.Now, row.RenewedAt):
		session.State = Offline
	case row.Activity != "":
		session.State = State(row.Activity)
	case held != nil:
		session.State = Busy
	}
	return session
}

// StateOf returns a session's state, for a caller to whom busy and idle are alike.
func StateOf(tx *store.Tx, row query.Session) State {
	return Describe(tx, row, nil).State
}
