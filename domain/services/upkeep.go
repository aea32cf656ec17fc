package services

import (
	"context"
	"errors"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/webhook"
)

// Prune deletes the rows that have expired. One kind that fails does not keep the others.
func (s Set) Prune(ctx context.Context) error {
	tx := s.store.Direct(domain.Hub())
	return errors.Join(store.PruneReceipts(ctx, tx), access.Prune(ctx, tx), webhook.Prune(ctx, tx))
}

// FoldTallies runs [task.FoldTallies].
func (s Set) FoldTallies(ctx context.Context) error {
	return task.FoldTallies(ctx, s.store.Direct(domain.Hub()))
}
