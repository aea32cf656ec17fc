package agent

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// RegisterRequest asks for an agent session.
type RegisterRequest struct {
	Alias         string `json:"alias" doc:"Its name in the workspace: letters, digits and ._-"`
	Host          Host   `json:"host,omitempty" enum:"claude,codex,cursor,copilot,gemini,opencode" doc:"The coding tool."`
	HostSessionID string `json:"host_session_id,omitempty" doc:"The host's own id for the conversation."`
	From          string `json:"from,omitempty" doc:"HOST:ID of the conversation that asks. No other gets this alias until its lease lapses."`
	Machine       string `json:"machine,omitempty" doc:"The id of the machine that has the host's conversation."`
	Folder        string `json:"folder,omitempty" doc:"Where that conversation was started, if no hook has said."`
}

// Register makes an agent session. Registering the same alias or the same conversation again returns
// the session that exists, under the alias now given.
func (s *Service) Register(ctx context.Context, actor domain.Actor, request RegisterRequest) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	if err := checkAlias(request.Alias); err != nil {
		return Result{}, err
	}
	if err := checkConversation(request.Host, request.HostSessionID); err != nil {
		return Result{}, err
	}
	if err := domain.CheckText("from", request.From, domain.MaxLineLength); err != nil {
		return Result{}, err
	}
	if err := checkPlace(request.Machine, request.Folder); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		if err := tx.LockSessionNames(ctx, actor.Workspace.ID); err != nil {
			return Result{}, err
		}
		row, err := existing(ctx, tx, request)
		switch {
		case db.IsMissing(err):
			row, err = create(ctx, tx, domain.Agent, request)
		case err == nil:
			row, err = update(ctx, tx, row, request)
		}
		if err != nil {
			return Result{}, err
		}
		return ResultOf(ctx, tx, row)
	})
}

// existing returns the session that request names again, and refuses an alias that is another's.
func existing(ctx context.Context, tx *store.Tx, request RegisterRequest) (query.Session, error) {
	same, sameErr := conversationSession(ctx, tx, request)
	if sameErr != nil && !db.IsMissing(sameErr) {
		return query.Session{}, sameErr
	}
	holder, err := tx.SessionGetByAlias(ctx, tx.Actor.Workspace.ID, request.Alias)
	switch {
	case db.IsMissing(err):
		return same, sameErr
	case err != nil:
		return query.Session{}, err
	case holder.ID == same.ID, same.ID == uuid.Nil && mayAdopt(tx.Actor, holder, request) && !isInUseElsewhere(tx, holder, request):
		return holder, nil
	}
	return query.Session{}, domain.Errorf(domain.IDConflict, "the alias %s belongs to another session", holder.Alias).
		Next("choose another alias").With(domain.Details{Field: "alias"})
}

// mayAdopt reports whether request can mean the session that already has its alias.
func mayAdopt(actor domain.Actor, session query.Session, request RegisterRequest) bool {
	otherHost := request.Host != "" && session.Host != nil && *session.Host != string(request.Host)
	otherConversation := request.HostSessionID != "" && session.HostSessionID != nil
	isOwnAgent := session.UserID == actor.UserID && domain.ActorKind(session.Kind) == domain.Agent
	return isOwnAgent && !otherHost && !otherConversation
}

// isInUseElsewhere keeps two live conversations that choose one alias from becoming one session, with one task between them.
func isInUseElsewhere(tx *store.Tx, session query.Session, request RegisterRequest) bool {
	user := session.RegisteredFrom
	if user == nil && session.HostSessionID != nil {
		user = new(*session.Host + ":" + *session.HostSessionID)
	}
	isLive := !tx.Actor.Workspace.HasLapsed(tx.Now, session.RenewedAt)
	return isLive && user != nil && request.From != "" && request.From != *user
}

func conversationSession(ctx context.Context, tx *store.Tx, request RegisterRequest) (query.Session, error) {
	return tx.SessionGetByConversation(ctx, query.SessionGetByConversationParams{
		WorkspaceID: tx.Actor.Workspace.ID, UserID: tx.Actor.UserID,
		Host: string(request.Host), HostSessionID: request.HostSessionID,
	})
}

func create(ctx context.Context, tx *store.Tx, kind domain.ActorKind, request RegisterRequest) (query.Session, error) {
	row, err := tx.SessionCreate(ctx, query.SessionCreateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: domain.NewID(), UserID: tx.Actor.UserID,
		Kind: string(kind), Alias: request.Alias, Now: tx.Now,
		Host: domain.Optional(string(request.Host)), HostSessionID: domain.Optional(request.HostSessionID),
		RegisteredFrom: domain.Optional(request.From), Machine: request.Machine, Folder: request.Folder,
	})
	if err != nil {
		return row, err
	}
	tx.Actor = ActingAs(tx.Actor, row)
	if _, err := channel.Register(ctx, tx); err != nil {
		return row, err
	}
	return row, feed.Record(ctx, tx, feed.Fact{Type: feed.SessionRegistered, Summary: "started a session"})
}

func update(ctx context.Context, tx *store.Tx, old query.Session, request RegisterRequest) (query.Session, error) {
	params := query.SessionUpdateParams{
		WorkspaceID: old.WorkspaceID, ID: old.ID, Alias: request.Alias, Now: tx.Now,
		Host: old.Host, HostSessionID: old.HostSessionID, Machine: cmp.Or(old.Machine, request.Machine), Folder: cmp.Or(old.Folder, request.Folder),
		RegisteredFrom: cmp.Or(domain.Optional(request.From), old.RegisteredFrom),
	}
	if request.Host != "" {
		params.Host = new(string(request.Host))
	}
	if request.HostSessionID != "" {
		params.HostSessionID = &request.HostSessionID
	}
	row, err := tx.SessionUpdate(ctx, params)
	if err != nil {
		return row, err
	}
	tx.Actor = ActingAs(tx.Actor, row)
	if err := channel.Revive(ctx, tx); err != nil || row.Alias == old.Alias {
		return row, err
	}
	return row, feed.Record(ctx, tx, feed.Fact{Type: feed.SessionRenamed, Summary: "changed its alias from " + old.Alias})
}

// WithSession returns the actor with a session, for an act that needs one. A person gets their own
// on first use. An agent must have named one.
func (s *Service) WithSession(ctx context.Context, actor domain.Actor) (domain.Actor, error) {
	if err := actor.Require(domain.Work); err != nil {
		return domain.Actor{}, err
	}
	if actor.Session != nil {
		return actor, nil
	}
	if actor.Kind != domain.Person {
		return domain.Actor{}, domain.Errorf(domain.Invalid, "this needs an agent session, and the call names none").
			Next("run `sinaris agent register --alias NAME`, then pass --session NAME, or the header Sinaris-Session").
			With(domain.Details{Field: "session"})
	}
	row, err := s.firstUse(ctx, actor, domain.Person, RegisterRequest{Alias: aliasFrom(actor.UserName)})
	return ActingAs(actor, row), err
}

func (s *Service) ofConversation(ctx context.Context, tx *store.Tx, host Host, id string) (query.Session, error) {
	if err := domain.RequireText("host session id", id, maxHostSessionID); err != nil {
		return query.Session{}, err
	}
	if err := checkConversation(host, id); err != nil {
		return query.Session{}, err
	}
	request := RegisterRequest{Alias: string(host), Host: host, HostSessionID: id}
	row, err := conversationSession(ctx, tx, request)
	if !db.IsMissing(err) || tx.Actor.Require(domain.Work) != nil {
		return row, err
	}
	return s.firstUse(ctx, tx.Actor, domain.Agent, request)
}

// firstUse registers a session that no one asked for by name, under the first free form of request's alias.
func (s *Service) firstUse(ctx context.Context, actor domain.Actor, kind domain.ActorKind, request RegisterRequest) (query.Session, error) {
	// The caller's idempotency key is for the act that follows. This step is idempotent by itself.
	ctx = store.WithRequest(ctx, store.Request{})
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (row query.Session, err error) {
		if err := tx.LockSessionNames(ctx, actor.Workspace.ID); err != nil {
			return row, err
		}
		if kind == domain.Person {
			row, err = tx.SessionGetOfPerson(ctx, actor.Workspace.ID, actor.UserID)
		} else {
			row, err = conversationSession(ctx, tx, request)
		}
		if !db.IsMissing(err) {
			return row, err
		}
		if request.Alias, err = freeAlias(ctx, tx, request.Alias); err != nil {
			return row, err
		}
		return create(ctx, tx, kind, request)
	})
}

// CreateForLaunch makes a session that has no conversation yet, under the first free form of an alias. It is offline until a runner starts it.
func CreateForLaunch(ctx context.Context, tx *store.Tx, request RegisterRequest) (row query.Session, err error) {
	request.Alias = cmp.Or(request.Alias, string(request.Host))
	if err := domain.FirstProblem(
		checkConversation(request.Host, "launch"),
		checkAlias(request.Alias),
		checkPlace(request.Machine, request.Folder),
	); err != nil {
		return row, err
	}
	if err := tx.LockSessionNames(ctx, tx.Actor.Workspace.ID); err != nil {
		return row, err
	}
	if request.Alias, err = freeAlias(ctx, tx, request.Alias); err != nil {
		return row, err
	}
	if row, err = create(ctx, tx.As(tx.Actor), domain.Agent, request); err != nil {
		return row, err
	}
	row.Activity = string(Offline)
	return row, tx.SessionSetWoken(ctx, query.SessionSetWokenParams{WorkspaceID: row.WorkspaceID, ID: row.ID, Activity: row.Activity, Folder: row.Folder})
}

// freeAlias returns base if no session has it, and otherwise base with a number that has not been used.
func freeAlias(ctx context.Context, tx *store.Tx, base string) (string, error) {
	for alias := base; ; {
		_, err := tx.SessionGetByAlias(ctx, tx.Actor.Workspace.ID, alias)
		if db.IsMissing(err) {
			return alias, nil
		}
		if err != nil {
			return "", err
		}
		number, err := tx.NextNumber(ctx, "alias:"+base)
		if err != nil {
			return "", err
		}
		alias = fmt.Sprintf("%s-%d", base, number+1)
	}
}
