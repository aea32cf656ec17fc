package agent

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain/store"
)

// Woken is what the start or the end of a wake makes of its session.
type Woken struct {
	Activity State
	Folder   string
	// ClaimsFrom, if set, holds the only users whose tasks the session and its subagents may claim.
	ClaimsFrom []uuid.UUID
}

// SetWoken stores that. A session that has no hooks keeps having no activity, since nothing would ever say that it had come back.
func SetWoken(ctx context.Context, tx *store.Tx, session query.Session, woken Woken) error {
	params := query.SessionSetWokenParams{WorkspaceID: session.WorkspaceID, ID: session.ID, Folder: woken.Folder, ClaimsFrom: woken.ClaimsFrom}
	if session.Activity != "" {
		params.Activity = string(woken.Activity)
	}
	return tx.SessionSetWoken(ctx, params)
}

// RenewWoken renews the leases of the sessions of the actor's user that some running wakes belong to.
func RenewWoken(ctx context.Context, tx *store.Tx, wakes []uuid.UUID) error {
	return tx.SessionRenewWoken(ctx, query.SessionRenewWokenParams{WorkspaceID: tx.Actor.Workspace.ID, UserID: tx.Actor.UserID, IDs: wakes, Now: tx.Now})
}

// BindConversation gives a launched session its host's conversation, unless it has one, or another session has that one.
func BindConversation(ctx context.Context, tx *store.Tx, session query.Session, conversation string) error {
	return tx.SessionBindConversation(ctx, conversation, session.WorkspaceID, session.ID)
}

// SetOptions changes those of a session's options that are not nil, and returns the session.
func SetOptions(ctx context.Context, tx *store.Tx, session query.Session, autoClaim, sharesTranscript *bool) (query.Session, error) {
	return tx.SessionSetOptions(ctx, query.SessionSetOptionsParams{
		WorkspaceID: session.WorkspaceID, ID: session.ID, AutoClaim: autoClaim, SharesTranscript: sharesTranscript,
	})
}
