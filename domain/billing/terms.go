// Package billing lets a Hub's operator charge for workspaces. It is off until they give it terms.
//
// No money moves here: a workspace's admin asks to pay, pays the operator directly, and a Hub admin confirms that.
// A limit only ever refuses one more of something, so what a workspace already has stays readable and can be finished.
package billing

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	maxTiers = 10
	maxPrice = 1_000_000_000_000
)

// Service carries out the use cases of billing.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// Terms are what a Hub charges.
type Terms struct {
	Currency     string `json:"currency" toml:"currency"`
	Instructions string `json:"instructions" toml:"instructions" doc:"How to pay the operator."`
	Tiers        []Tier `json:"tiers" toml:"tiers" nullable:"false" doc:"From least to most. A workspace that has not paid has the first."`
}

// Tier is what a workspace may have, for a price.
type Tier struct {
	Key    string             `json:"key" toml:"key"`
	Price  int64              `json:"price" toml:"price" doc:"For one month, in hundredths of the currency."`
	Limits map[Resource]int64 `json:"limits,omitempty" toml:"limits,inline,omitempty" doc:"By resource. One that is left out does not apply."`
}

// TermsResult is the answer that carries the terms.
type TermsResult struct {
	Enabled bool   `json:"enabled"`
	Terms   *Terms `json:"terms" doc:"Null until billing is first turned on."`
}

// rank is -1 for a tier that the terms do not have.
func (t Terms) rank(key string) int {
	return slices.IndexFunc(t.Tiers, func(tier Tier) bool { return tier.Key == key })
}

func (t Terms) check() error {
	problems := []error{
		domain.RequireText("currency", t.Currency, domain.MaxNameLength),
		domain.RequireText("text of the instructions", t.Instructions, domain.MaxLineLength),
		domain.CheckCount("tiers", len(t.Tiers), maxTiers),
	}
	if len(t.Tiers) == 0 || t.Tiers[0].Price != 0 {
		problems = append(problems, domain.Errorf(domain.Invalid, "the first tier is for those who have not paid, so its price is 0").Next("sinaris billing terms"))
	}
	for i, tier := range t.Tiers {
		problems = append(problems, tier.check(i == 0))
		if t.rank(tier.Key) != i {
			problems = append(problems, domain.Errorf(domain.Invalid, "two tiers have the key %.100q", tier.Key).Next("rename one"))
		}
	}
	return domain.FirstProblem(problems...)
}

func (t Tier) check(isFirst bool) error {
	if t.Key == "" || t.Key != domain.Key(t.Key) || len(t.Key) > domain.MaxNameLength {
		return domain.Errorf(domain.Invalid, "%.100q cannot be a tier's key", t.Key).Next("use small letters, digits and hyphens")
	}
	if !isFirst && (t.Price <= 0 || t.Price > maxPrice) {
		return domain.Errorf(domain.Invalid, "the tier %s has no price that can be paid", t.Key).Next("give it in hundredths: 2000 is 20.00")
	}
	for resource, limit := range t.Limits {
		if !slices.Contains(Resources(), resource) || limit < 0 {
			return domain.Errorf(domain.Invalid, "the tier %s cannot limit %.100q to %d", t.Key, resource, limit).
				Next("limit members, unfinished_tasks, approval_chains or webhooks, to 0 or more")
		}
	}
	return nil
}

func storedTerms(ctx context.Context, tx *store.Tx) (result TermsResult, err error) {
	row, err := tx.TermsGet(ctx)
	if db.IsMissing(err) {
		return result, nil
	}
	result.Enabled = row.IsEnabled
	if err == nil {
		err = json.Unmarshal(row.Terms, &result.Terms)
	}
	return result, err
}

// termsOf returns nil while billing is off.
func termsOf(ctx context.Context, tx *store.Tx) (*Terms, error) {
	stored, err := storedTerms(ctx, tx)
	if !stored.Enabled {
		stored.Terms = nil
	}
	return stored.Terms, err
}

// Terms returns those that were set last.
func (s *Service) Terms(ctx context.Context, actor domain.Actor) (TermsResult, error) {
	if err := actor.Require(domain.ManageBilling); err != nil {
		return TermsResult{}, err
	}
	return storedTerms(ctx, s.store.Direct(actor))
}

func (t Terms) checkKeepsPaidTiers(ctx context.Context, tx *store.Tx) error {
	if err := tx.LockBilling(ctx); err != nil {
		return err
	}
	inUse, err := tx.PaymentListTiersInUse(ctx, tx.Now)
	for _, key := range inUse {
		if t.rank(key) < 0 {
			return domain.Errorf(domain.InvalidTransition, "a workspace has paid for the tier %s, or asks to, and these terms lack it", key).
				Next("keep it until that has run out or been declined: `sinaris billing payments --all`")
		}
	}
	return err
}

// Enable turns billing on, or changes its terms. Payments that have been asked for keep their amounts.
func (s *Service) Enable(ctx context.Context, actor domain.Actor, terms Terms) (TermsResult, error) {
	if err := actor.Require(domain.ManageBilling); err != nil {
		return TermsResult{}, err
	}
	terms.Instructions = domain.Prose(terms.Instructions)
	if err := terms.check(); err != nil {
		return TermsResult{}, err
	}
	encoded, err := json.Marshal(terms)
	if err != nil {
		return TermsResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (TermsResult, error) {
		if err := terms.checkKeepsPaidTiers(ctx, tx); err != nil {
			return TermsResult{}, err
		}
		act := audit.Act{Action: "billing.enabled", Summary: "set the terms of billing", Details: terms}
		if err := tx.TermsSave(ctx, encoded); err != nil {
			return TermsResult{}, err
		}
		return TermsResult{true, &terms}, audit.Record(tx, act)
	})
}

// Disable turns billing off, which lifts every limit. The terms and the payments are kept.
func (s *Service) Disable(ctx context.Context, actor domain.Actor) (TermsResult, error) {
	if err := actor.Require(domain.ManageBilling); err != nil {
		return TermsResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (TermsResult, error) {
		if err := tx.TermsDisable(ctx); err != nil {
			return TermsResult{}, err
		}
		return TermsResult{}, audit.Record(tx, audit.Act{Action: "billing.disabled", Summary: "turned billing off"})
	})
}
