package services

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Admit does in one query what authenticating, entering a workspace and attaching a session do in three. It is for an
// agent's usual call, and explains nothing: if isAdmitted is false, those three say why, or register the session.
func (s Set) Admit(ctx context.Context, secret, workspaceID, session string) (actor domain.Actor, isAdmitted bool) {
	id, err := uuid.Parse(workspaceID)
	if err != nil || session == "" {
		return actor, false
	}
	tx := s.store.Direct(domain.Hub())
	params := query.AdmissionGetParams{SecretHash: access.Hash(secret), WorkspaceID: id, Now: tx.Now}
	if host, conversation, isConversation := strings.Cut(session, ":"); isConversation {
		params.Host, params.Conversation = host, conversation
	} else if sessionID, err := uuid.Parse(session); err == nil {
		params.SessionID = &sessionID
	} else {
		params.Alias = &session
	}
	row, err := tx.AdmissionGet(ctx, params)
	if err != nil || domain.ActorKind(row.Session.Kind) != domain.Agent || domain.ValueOr(row.Token.WorkspaceID, id) != id {
		return actor, false
	}
	if actor, err = access.Bearer(ctx, tx, row.Token, row.User); err != nil {
		return actor, false
	}
	actor.Kind, actor.Workspace, actor.Role = domain.Agent, workspace.Entered(row.Workspace), domain.Role(row.Role)
	actor, err = s.Sessions.AttachFound(ctx, actor, row.Session)
	return actor, err == nil
}
