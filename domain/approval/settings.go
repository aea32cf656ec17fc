package approval

import (
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// ChainResult is the answer to setting a chain.
type ChainResult struct {
	Chain   Chain  `json:"chain"`
	Warning string `json:"warning,omitempty" doc:"Why the present members could not always satisfy it."`
}

// Chains returns one for each kind.
func (s *Service) Chains(ctx context.Context, actor domain.Actor) (list domain.List[ChainResult], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (domain.List[ChainResult], error) {
		chains, err := ChainsOf(ctx, tx)
		if err == nil {
			list.Items, err = withWarnings(ctx, tx, domain.Map(Kinds(), chains.For)...)
		}
		return list, err
	})
}

// SetChain replaces the chain of a kind. One for reviews also sets the workspace's review to person, since only people vote.
func (s *Service) SetChain(ctx context.Context, actor domain.Actor, chain Chain) (ChainResult, error) {
	if err := actor.Require(domain.AdministerPolicy); err != nil {
		return ChainResult{}, err
	}
	if err := chain.check(); err != nil {
		return ChainResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (ChainResult, error) {
		if err := chain.save(ctx, tx, s.setReview); err != nil {
			return ChainResult{}, err
		}
		results, err := withWarnings(ctx, tx, chain)
		if err != nil {
			return ChainResult{}, err
		}
		summary := "set the " + string(chain.Kind) + " chain to " + chain.String()
		return results[0], feed.Record(ctx, tx, feed.Fact{Type: feed.ApprovalChainSet, Summary: summary, Data: chain, IsAudited: true})
	})
}

func (c Chain) save(ctx context.Context, tx *store.Tx, setReview ReviewSetter) error {
	// The workspace's row is what chains and the review setting take turns on.
	if _, err := tx.WorkspaceLock(ctx, tx.Actor.Workspace.ID); err != nil {
		return err
	}
	if !c.IsSet() {
		return tx.ChainRemove(ctx, tx.Actor.Workspace.ID, string(c.Kind))
	}
	if c.Kind == Review {
		if err := setReview(ctx, tx, domain.PersonReview); err != nil {
			return err
		}
	}
	before, err := ChainsOf(ctx, tx)
	if err != nil {
		return err
	}
	if !before.For(c.Kind).IsSet() {
		billing.Check(tx, billing.ApprovalChains)
	}
	return tx.ChainSave(ctx, query.ChainSaveParams{
		WorkspaceID: tx.Actor.Workspace.ID, Kind: string(c.Kind), AuthorsCount: c.AuthorsCount,
		Roles:  domain.Map(c.Stages, func(stage Stage) string { return string(stage.Role) }),
		People: domain.Map(c.Stages, func(stage Stage) int32 { return stage.People }),
	})
}

func withWarnings(ctx context.Context, tx *store.Tx, chains ...Chain) ([]ChainResult, error) {
	roles, err := tx.ChainListRolesOfPeople(ctx, tx.Actor.Workspace.ID)
	people := domain.Map(roles, func(role string) domain.Role { return domain.Role(role) })
	return domain.Map(chains, func(chain Chain) ChainResult { return ChainResult{chain, chain.shortage(people)} }), err
}

// CheckReviewPolicy refuses a setting that would get round the review chain. The caller holds the workspace's row.
func CheckReviewPolicy(ctx context.Context, tx *store.Tx, policy domain.ReviewPolicy) error {
	chains, err := ChainsOf(ctx, tx)
	if policy != domain.PersonReview && chains.For(Review).IsSet() {
		return domain.Errorf(domain.InvalidTransition, "review stays person while a chain guards reviews").Next("sinaris approval chain clear review")
	}
	return err
}
