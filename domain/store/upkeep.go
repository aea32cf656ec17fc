package store

import (
	"context"
	"errors"
	"time"

	"github.com/sinaris/sinaris/domain"
)

const deliveryLifetime = 7 * 24 * time.Hour

// Prune deletes receipts, links, counts of tries, webhook deliveries and browser sessions that have expired.
func (s *Store) Prune(ctx context.Context) error {
	tx := s.Direct(domain.Hub())
	return errors.Join(
		tx.ReceiptPrune(ctx, tx.Now.Add(-ReceiptLifetime)),
		tx.LoginLinkPrune(ctx, tx.Now),
		tx.DevicePrune(ctx, tx.Now),
		tx.InvitationPrune(ctx, tx.Now),
		tx.PasswordTryPrune(ctx, tx.Now),
		tx.DeliveryPrune(ctx, tx.Now.Add(-deliveryLifetime)),
		tx.BrowserSessionPrune(ctx, tx.Now),
	)
}

// FoldTallies keeps the counts of tasks quick to read. It changes none of them.
func (s *Store) FoldTallies(ctx context.Context) error {
	return s.Direct(domain.Hub()).TaskTallyFold(ctx)
}
