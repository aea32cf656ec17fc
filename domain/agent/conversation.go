package agent

import (
	"cmp"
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
		named, err := s.named(ctx, tx, r.Session)
		if err := cmp.Or(err, checkUse(actor, named)); err != nil || !isNew || (named.HostSessionID != nil && *named.HostSessionID != r.Replaces) {
			return named, err
		}
		return s.rebind(ctx, actor, named, r)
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
