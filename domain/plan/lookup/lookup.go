// Package lookup finds the parts of a plan by id or by key. No key reads as an id of its own kind,
// so a reference never stands for two.
package lookup

import (
	"context"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Milestone returns the milestone that a reference stands for.
func Milestone(ctx context.Context, tx *store.Tx, reference string) (query.Milestone, error) {
	row, err := tx.MilestoneFind(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.MilestoneID](reference)), domain.Key(reference))
	return row, orNotFound(err, "milestone", reference)
}

// Phase returns the phase that a reference stands for.
func Phase(ctx context.Context, tx *store.Tx, reference string) (query.Phase, error) {
	row, err := tx.PhaseFind(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.PhaseID](reference)), domain.Key(reference))
	return row, orNotFound(err, "phase", reference)
}

// Proposal returns the proposal that a reference stands for.
func Proposal(ctx context.Context, tx *store.Tx, reference string) (query.ProposalSummary, error) {
	row, err := tx.ProposalFind(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.ProposalID](reference)), domain.Key(reference))
	return row, orNotFound(err, "proposal", reference)
}

// Exists tells a lookup that found nothing from one that failed.
func Exists(err error) (bool, error) {
	if domain.CodeOf(err) == domain.NotFound {
		return false, nil
	}
	return err == nil, err
}

func orNotFound(err error, noun, reference string) error {
	if db.IsMissing(err) {
		return domain.Errorf(domain.NotFound, "this workspace has no %s %.100s", noun, reference).Next("sinaris %s list", noun)
	}
	return err
}
