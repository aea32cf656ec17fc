package workspace

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// SetRole lets a user into the actor's workspace, or changes their role there. The caller answers for the permission.
func SetRole(ctx context.Context, tx *store.Tx, user uuid.UUID, role domain.Role) error {
	return tx.MembershipSave(ctx, query.MembershipSaveParams{WorkspaceID: tx.Actor.Workspace.ID, UserID: user, Role: string(role), Now: tx.Now})
}

// RemoveMember ends a user's membership of the actor's workspace. The caller answers for the permission, and frees their claims.
func RemoveMember(ctx context.Context, tx *store.Tx, user uuid.UUID) error {
	return tx.MembershipRemove(ctx, tx.Actor.Workspace.ID, user)
}
