package billing

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	maxMonths    = 36
	maxRequested = 10
	// referenceLength leaves a reference short enough for a bank's form, at 60 random bits.
	referenceLength = 12
)

// Status is where a payment stands.
type Status string

// The statuses. Only a requested payment can change.
const (
	Requested Status = "requested"
	Confirmed Status = "confirmed"
	Declined  Status = "declined"
)

// Payment is a workspace's offer to pay for some months of a tier.
type Payment struct {
	Reference     string     `json:"reference" doc:"The payer quotes it."`
	Status        Status     `json:"status" enum:"requested,confirmed,declined"`
	Workspace     uuid.UUID  `json:"workspace"`
	WorkspaceName string     `json:"workspace_name"`
	Tier          string     `json:"tier"`
	Months        int32      `json:"months"`
	Amount        int64      `json:"amount" doc:"In hundredths of the currency."`
	Currency      string     `json:"currency"`
	Instructions  string     `json:"instructions" doc:"How to pay the operator."`
	RequestedBy   string     `json:"requested_by"`
	SettledBy     string     `json:"settled_by,omitempty"`
	CreatedAt     time.Time  `json:"created_at"`
	StartsAt      *time.Time `json:"starts_at"`
	EndsAt        *time.Time `json:"ends_at"`

	id uuid.UUID
}

// PaymentResult is the answer that carries one payment.
type PaymentResult struct {
	Payment Payment `json:"payment"`
}

// PaymentRequest asks how to pay.
type PaymentRequest struct {
	Tier   string `json:"tier"`
	Months int32  `json:"months,omitempty" doc:"From 1, the default, to 36."`
}

// Request returns what to pay and how. Asking again for what is still unsettled gives the same reference.
func (s *Service) Request(ctx context.Context, actor domain.Actor, request PaymentRequest) (PaymentResult, error) {
	if err := actor.Require(domain.Pay); err != nil {
		return PaymentResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (PaymentResult, error) {
		if err := tx.LockBilling(ctx); err != nil {
			return PaymentResult{}, err
		}
		params, err := request.priced(ctx, tx)
		if err != nil {
			return PaymentResult{}, err
		}
		waiting, err := tx.PaymentListRequested(ctx, actor.Workspace.ID)
		for _, row := range waiting {
			if row.Tier == params.Tier && row.Months == params.Months && row.Amount == params.Amount && row.Instructions == params.Instructions {
				return PaymentResult{paymentOf(row)}, nil
			}
		}
		if len(waiting) >= maxRequested {
			err = domain.Errorf(domain.TooLarge, "%d payments wait already", len(waiting)).Next("ask a Hub admin to confirm or decline them")
		}
		if err != nil {
			return PaymentResult{}, err
		}
		row, err := tx.PaymentCreate(ctx, params)
		if err != nil {
			return PaymentResult{}, err
		}
		payment := paymentOf(row)
		return PaymentResult{payment}, payment.audit(tx)
	})
}

func (r PaymentRequest) priced(ctx context.Context, tx *store.Tx) (params query.PaymentCreateParams, err error) {
	terms, err := termsOf(ctx, tx)
	if err != nil {
		return params, err
	}
	if terms == nil {
		return params, domain.Errorf(domain.InvalidTransition, "this Hub charges nothing, and limits nothing").Next("there is no need to pay")
	}
	rank, months := terms.rank(domain.Key(r.Tier)), cmp.Or(r.Months, 1)
	if rank < 1 {
		return params, domain.Errorf(domain.Invalid, "there is no tier %.100q to pay for", r.Tier).Next("sinaris billing show").With(domain.Details{Field: "tier"})
	}
	if months < 1 || months > maxMonths {
		return params, domain.Errorf(
			domain.Invalid,
			"a payment is for 1 to %d months",
			maxMonths,
		).Next(
			"name a number between those",
		).With(
			domain.Details{Field: "months"},
		)
	}
	tier, workspace := terms.Tiers[rank], tx.Actor.Workspace
	return query.PaymentCreateParams{
		ID: domain.NewID(), Reference: "SX-" + rand.Text()[:referenceLength], WorkspaceID: workspace.ID, WorkspaceName: workspace.Name,
		Tier: tier.Key, Months: months, Amount: tier.Price * int64(months), Currency: terms.Currency, Instructions: terms.Instructions,
		RequestedBy: tx.Actor.Name(), Now: tx.Now,
	}, nil
}

// Confirm says that the money has come. The tier runs from now, or from the end of what has been paid for it already.
func (s *Service) Confirm(ctx context.Context, actor domain.Actor, reference string) (PaymentResult, error) {
	return s.settle(ctx, actor, reference, Confirmed)
}

// Decline closes a request that will not be paid.
func (s *Service) Decline(ctx context.Context, actor domain.Actor, reference string) (PaymentResult, error) {
	return s.settle(ctx, actor, reference, Declined)
}

func (s *Service) settle(ctx context.Context, actor domain.Actor, reference string, status Status) (PaymentResult, error) {
	if err := actor.Require(domain.ManageBilling); err != nil {
		return PaymentResult{}, err
	}
	if err := domain.CheckText("reference", reference, domain.MaxNameLength); err != nil {
		return PaymentResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (PaymentResult, error) {
		row, err := lockRequested(ctx, tx, reference)
		if err != nil {
			return PaymentResult{}, err
		}
		params := query.PaymentSettleParams{ID: row.ID, Status: string(status), SettledBy: actor.Name()}
		if status == Confirmed {
			start, err := startOf(ctx, tx, row)
			if err != nil {
				return PaymentResult{}, err
			}
			params.StartsAt, params.EndsAt = &start, new(start.AddDate(0, int(row.Months), 0))
		}
		row, err = tx.PaymentSettle(ctx, params)
		if err != nil {
			return PaymentResult{}, err
		}
		payment, inside := paymentOf(row), actor
		inside.Workspace = &domain.Workspace{ID: row.WorkspaceID}
		return PaymentResult{payment}, payment.audit(tx.As(inside))
	})
}

func lockRequested(ctx context.Context, tx *store.Tx, reference string) (row query.Payment, err error) {
	if err := tx.LockBilling(ctx); err != nil {
		return row, err
	}
	switch row, err = tx.PaymentGet(ctx, strings.ToUpper(strings.TrimSpace(reference))); {
	case db.IsMissing(err):
		return row, domain.Errorf(domain.NotFound, "there is no payment %s", reference).Next("sinaris billing payments --all")
	case err == nil && Status(row.Status) != Requested:
		return row, domain.Errorf(domain.InvalidTransition, "%s has %s %s already", row.SettledBy, row.Status, row.Reference).Next("sinaris billing payments --all")
	}
	return row, err
}

func startOf(ctx context.Context, tx *store.Tx, payment query.Payment) (time.Time, error) {
	start := tx.Now
	paid, err := tx.PaymentListPaid(ctx, payment.WorkspaceID, tx.Now)
	for _, earlier := range paid {
		if earlier.Tier == payment.Tier {
			start = *earlier.EndsAt
		}
	}
	return start, err
}

// Payments lists those of the actor's workspace, or outside one those of the Hub, newest first.
func (s *Service) Payments(ctx context.Context, actor domain.Actor, page domain.Page) (list domain.List[Payment], err error) {
	permission, before, workspace := domain.ManageBilling, uuid.Max, (*uuid.UUID)(nil)
	if actor.Workspace != nil {
		permission, workspace = domain.Pay, &actor.Workspace.ID
	}
	if err := actor.Require(permission); err != nil {
		return list, err
	}
	limit, err := page.Open(&before)
	if err != nil {
		return list, err
	}
	rows, err := s.store.Direct(actor).PaymentListNewest(ctx, before, workspace, limit)
	if err != nil {
		return list, err
	}
	return domain.Cut(page, domain.Map(rows, paymentOf), func(p Payment) uuid.UUID { return p.id })
}

func (p Payment) audit(tx *store.Tx) error {
	return audit.Record(tx, audit.Act{Action: "payment." + string(p.Status), Subject: p.Reference, Summary: string(p.Status) + " the payment", Details: p})
}

func paymentOf(row query.Payment) Payment {
	return Payment{
		Reference: row.Reference, Status: Status(row.Status), Workspace: row.WorkspaceID, WorkspaceName: row.WorkspaceName, Tier: row.Tier,
		Months: row.Months, Amount: row.Amount, Currency: row.Currency, Instructions: row.Instructions, RequestedBy: row.RequestedBy,
		SettledBy: row.SettledBy, CreatedAt: row.CreatedAt, StartsAt: row.StartsAt, EndsAt: row.EndsAt, id: row.ID,
	}
}
