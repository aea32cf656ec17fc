package access

import (
	"context"
	"errors"

	"github.com/sinaris/sinaris/domain/store"
)

// Prune deletes the sign-in links, device codes, invitations, counts of tries and browser sessions that have expired.
func Prune(ctx context.Context, tx *store.Tx) error {
	return errors.Join(
		tx.LoginLinkPrune(ctx, tx.Now),
		tx.DevicePrune(ctx, tx.Now),
		tx.InvitationPrune(ctx, tx.Now),
		tx.PasswordTryPrune(ctx, tx.Now),
		tx.BrowserSessionPrune(ctx, tx.Now),
	)
}
