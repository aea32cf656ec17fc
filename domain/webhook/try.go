package webhook

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

const recordTimeout = 5 * time.Second

// sender tries the deliveries that this Hub has taken.
type sender struct {
	store  *store.Store
	client *http.Client
	hub    *url.URL
	// failing has a mutex for each webhook whose last try failed. It gets one try at a time, so that it cannot hold up the others.
	failing sync.Map
}

type webhookKey struct {
	workspace uuid.UUID
	id        int64
}

// try sends a delivery once, and records how that went. If it returns an error, the delivery is due again when its hold ends.
func (s *sender) try(ctx context.Context, due query.DeliveryTakeNextRow) error {
	hook := due.Webhook
	key := webhookKey{hook.WorkspaceID, hook.ID}
	if turn, isFailing := s.failing.Load(key); isFailing {
		if !turn.(*sync.Mutex).TryLock() {
			return s.postpone(ctx, due, sendTimeout)
		}
		defer turn.(*sync.Mutex).Unlock()
	}
	event, err := feed.Get(ctx, s.store.Direct(domain.Hub()), hook.WorkspaceID, due.Seq)
	if err != nil {
		return err
	}
	status, failure := send(ctx, s.client, hook, payloadOf(s.hub, Workspace{hook.WorkspaceID, due.WorkspaceName}, event))
	switch {
	case failure == nil:
		s.failing.Delete(key)
	case ctx.Err() != nil:
		// This Hub is stopping, which is no failure of the receiver's. The next Hub need not wait for the hold to end.
		return s.postpone(ctx, due, 0)
	default:
		s.failing.LoadOrStore(key, new(sync.Mutex))
	}
	return s.record(ctx, due, status, failure)
}

func (s *sender) postpone(ctx context.Context, due query.DeliveryTakeNextRow, by time.Duration) error {
	ctx, cancel := outlastStop(ctx)
	defer cancel()
	tx := s.store.Direct(domain.Hub())
	return tx.DeliveryPostpone(ctx, query.DeliveryPostponeParams{
		WorkspaceID: due.Webhook.WorkspaceID, WebhookID: due.Webhook.ID, Seq: due.Seq, DueAt: tx.Now.Add(by),
	})
}

func (s *sender) record(ctx context.Context, due query.DeliveryTakeNextRow, status string, failure error) error {
	ctx, cancel := outlastStop(ctx)
	defer cancel()
	tx := s.store.Direct(domain.Hub())
	params := query.DeliveryRecordParams{
		WorkspaceID: due.Webhook.WorkspaceID, WebhookID: due.Webhook.ID, Seq: due.Seq,
		Status: string(Delivered), Outcome: status, Failures: due.Failures, DueAt: tx.Now, Now: tx.Now,
	}
	if failure != nil {
		params.Failures++
		params.Outcome = domain.OneLine(fmt.Sprintf("%.300s", failure))
		if isFinal(failure, params.Failures) {
			params.Status = string(Failed)
		} else {
			params.Status, params.DueAt = string(Pending), tx.Now.Add(retryDelay(params.Failures))
		}
	}
	return tx.DeliveryRecord(ctx, params)
}

// outlastStop gives a Hub that is stopping a little time to write down how a try has ended.
func outlastStop(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
}
