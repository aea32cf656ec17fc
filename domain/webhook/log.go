package webhook

import (
	"context"
	"math"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Status is where a delivery stands.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Failed    Status = "failed"
)

// Delivery is one event on its way to one webhook. It is kept for a week after its last try.
type Delivery struct {
	Seq       int64     `json:"seq" doc:"The event's."`
	Type      string    `json:"type"`
	Status    Status    `json:"status" enum:"pending,delivered,failed"`
	Tries     int32     `json:"tries"`
	Outcome   string    `json:"outcome" doc:"The status that the last try got, or why it got none."`
	UpdatedAt time.Time `json:"updated_at"`
}

// Deliveries returns a webhook's log, newest first.
func (s *Service) Deliveries(ctx context.Context, actor domain.Actor, id string, page domain.Page) (list domain.List[Delivery], err error) {
	if err := actor.Require(domain.ManageWebhooks); err != nil {
		return list, err
	}
	params := query.DeliveryListNewestParams{Before: math.MaxInt64}
	if params.MaxRows, err = page.Open(&params.Before); err != nil {
		return list, err
	}
	tx := s.store.Direct(actor)
	hook, err := find(ctx, tx, id)
	if err != nil {
		return list, err
	}
	params.WorkspaceID, params.WebhookID = hook.WorkspaceID, hook.ID
	rows, err := tx.DeliveryListNewest(ctx, params)
	if err != nil {
		return list, err
	}
	return domain.Cut(page, domain.Map(rows, func(row query.DeliveryListNewestRow) Delivery {
		d := row.Delivery
		return Delivery{Seq: d.Seq, Type: row.Type, Status: Status(d.Status), Tries: d.Tries, Outcome: d.Outcome, UpdatedAt: d.UpdatedAt}
	}), func(d Delivery) int64 { return d.Seq })
}

const deliveryLifetime = 7 * 24 * time.Hour

// Prune deletes the deliveries that ended more than a week ago.
func Prune(ctx context.Context, tx *store.Tx) error {
	return tx.DeliveryPrune(ctx, tx.Now.Add(-deliveryLifetime))
}
