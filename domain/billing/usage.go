package billing

import (
	"context"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Resource is something that a tier can limit.
type Resource string

// The resources.
const (
	Members         Resource = "members"
	UnfinishedTasks Resource = "unfinished_tasks"
	ApprovalChains  Resource = "approval_chains"
	Webhooks        Resource = "webhooks"
)

// Resources returns them all.
func Resources() []Resource {
	return []Resource{Members, UnfinishedTasks, ApprovalChains, Webhooks}
}

// Words names the resource for a reader.
func (r Resource) Words() string {
	return strings.ReplaceAll(string(r), "_", " ")
}

// Usage is how much of a resource a workspace has.
type Usage struct {
	Resource Resource `json:"resource"`
	Used     int64    `json:"used"`
	Limit    *int64   `json:"limit" doc:"Null for none."`
}

// Account is where a workspace stands. While billing is off, it has nothing else.
type Account struct {
	Enabled   bool       `json:"enabled"`
	Tier      string     `json:"tier,omitempty"`
	PaidUntil *time.Time `json:"paid_until,omitempty"`
	Usage     []Usage    `json:"usage,omitempty"`
	Currency  string     `json:"currency,omitempty"`
	Tiers     []Tier     `json:"tiers,omitempty"`
}

// AccountResult is the answer that carries one.
type AccountResult struct {
	Billing Account `json:"billing"`
}

// Check is the one test of entitlement and usage. A use case that adds to a resource calls it, and is then undone if that leaves
// the workspace over its tier's limit. The caller holds a lock on which such additions take turns.
func Check(tx *store.Tx, resource Resource) {
	tx.BeforeCommit(func(ctx context.Context) error {
		terms, err := termsOf(ctx, tx)
		if terms == nil {
			return err
		}
		tier, _, err := terms.tierOf(ctx, tx)
		limit, isLimited := tier.Limits[resource]
		if err != nil || !isLimited {
			return err
		}
		used, err := tx.BillingCountUsage(ctx, string(resource), tx.Actor.Workspace.ID)
		if err != nil || used <= limit {
			return err
		}
		return domain.Errorf(domain.BudgetExhausted, "the tier %s limits %s to %d, and this would make %d", tier.Key, resource.Words(), limit, used).
			Next("all that is here stays; `sinaris billing show` lists the tiers").With(domain.Details{Limit: int(limit)})
	})
}

// tierOf returns the best tier that the workspace has paid for.
func (t Terms) tierOf(ctx context.Context, tx *store.Tx) (tier Tier, paidUntil *time.Time, err error) {
	paid, err := tx.PaymentListPaid(ctx, tx.Actor.Workspace.ID, tx.Now)
	best := 0
	for _, payment := range paid {
		if rank := t.rank(payment.Tier); rank >= best {
			best, paidUntil = rank, payment.EndsAt
		}
	}
	return t.Tiers[best], paidUntil, err
}

// Show returns the workspace's tier and usage.
func (s *Service) Show(ctx context.Context, actor domain.Actor) (AccountResult, error) {
	if err := actor.Require(domain.Read); err != nil {
		return AccountResult{}, err
	}
	tx := s.store.Direct(actor)
	terms, err := termsOf(ctx, tx)
	if terms == nil {
		return AccountResult{}, err
	}
	tier, paidUntil, err := terms.tierOf(ctx, tx)
	if err != nil {
		return AccountResult{}, err
	}
	account := Account{Enabled: true, Tier: tier.Key, PaidUntil: paidUntil, Currency: terms.Currency, Tiers: terms.Tiers}
	for _, resource := range Resources() {
		usage := Usage{Resource: resource}
		if usage.Used, err = tx.BillingCountUsage(ctx, string(resource), actor.Workspace.ID); err != nil {
			return AccountResult{}, err
		}
		if limit, isLimited := tier.Limits[resource]; isLimited {
			usage.Limit = &limit
		}
		account.Usage = append(account.Usage, usage)
	}
	return AccountResult{account}, nil
}
