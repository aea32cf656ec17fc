package agent

import (
	"context"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// sessionOfHook returns the session that a hook reports for: the one named, that of its conversation,
// that of the conversation which it replaces, or a new one.
func (s *Service) sessionOfHook(ctx context.Context, actor domain.Actor, r HookRequest) (query.Session, error) {
	tx := s.store.Direct(actor)
	own, err := conversationSession(ctx, tx, RegisterRequest{Host: r.Host, HostSessionID: r.Conversation})
	isNew := db.IsMissing(err)
	switch {
	case err != nil && !isNew:
		return own, err
	case r.Session != "":
		return s.namedByHook(ctx, actor, r, isNew)
	case !isNew:
		return own, nil
	case r.Event == End || r.Event == Alive:
		return own, domain.Errorf(domain.NotFound, "the conversation has no session").Next("report its start first")
	}
	earlier, err := conversationSession(ctx, tx, RegisterRequest{Host: r.Host, HostSessionID: r.Replaces})
	if db.IsMissing(err) {
		return s.ofConversation(ctx, tx, r.Host, r.Conversation)
	}
	if err != nil {
		return earlier, err
	}
	return s.rebind(ctx, actor, earlier, r)
}

// namedByHook gives a new conversation the session that it was started as, unless another has that open.
func (s *Service) namedByHook(ctx context.Context, actor domain.Actor, r HookRequest, isNew bool) (query.Session, error) {
	tx := s.store.Direct(actor)
	named, err := s.named(ctx, tx, r.Session)
	if err != nil {
		return named, err
	}
	if err := checkUse(actor, named); err != nil {
		return named, err
	}
	isFree := named.HostSessionID == nil || *named.HostSessionID == r.Replaces || (r.Event == Start && StateOf(tx, named) == Offline)
	if !isNew || !isFree {
		return named, nil
	}
	return s.rebind(ctx, actor, named, r)
}

// isForeign reports whether a hook comes from a conversation that has only inherited the session's name,
// as a subagent with an id of its own has, or a host that was started from the agent's shell.
func (r HookRequest) isForeign(session query.Session) bool {
	return domain.ValueOr(session.HostSessionID, "") != r.Conversation
}

// rebind moves a session to a new conversation, and with it its task, its reservations and its alias.
func (s *Service) rebind(ctx context.Context, actor domain.Actor, session query.Session, r HookRequest) (query.Session, error) {
	request := RegisterRequest{Alias: session.Alias, Host: r.Host, HostSessionID: r.Conversation}
	return store.Write(store.WithRequest(ctx, store.Request{}), s.store, actor, func(tx *store.Tx) (query.Session, error) {
		if err := tx.LockSessionNames(ctx, actor.Workspace.ID); err != nil {
			return session, err
		}
		if row, err := conversationSession(ctx, tx, request); !db.IsMissing(err) {
			return row, err
		}
		if r.Replaces != "" {
			// Its subagents follow it, and the old conversation, if it is resumed, still may not review its work.
			request.From = string(r.Host) + ":" + r.Replaces
			err := tx.SessionMoveSubagents(ctx, query.SessionMoveSubagentsParams{
				WorkspaceID: session.WorkspaceID, UserID: session.UserID, Was: request.From, Conversation: string(r.Host) + ":" + r.Conversation,
			})
			if err != nil {
				return session, err
			}
		}
		return update(ctx, tx, session, request)
	})
}
