package webhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// job names a delivery. Round counts the times that a person has had it sent again.
type job struct {
	Workspace uuid.UUID `json:"workspace"`
	Webhook   int64     `json:"webhook"`
	Seq       int64     `json:"seq"`
	Round     int32     `json:"round"`
}

func (job) Kind() string { return "webhook" }

// InsertOpts gives ten tries, which River spreads over about four hours. A delivery that is queued twice has one job.
func (job) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: 10, UniqueOpts: river.UniqueOpts{ByArgs: true}}
}

var errGone = errors.New("410 Gone")

type sender struct {
	river.WorkerDefaults[job]
	store  *store.Store
	client *http.Client
	hub    *url.URL
	// failing has a mutex for each webhook whose last try failed. It gets one try at a time, so that it cannot hold up the others.
	failing sync.Map
}

// Work makes one try, and logs it.
func (s *sender) Work(ctx context.Context, try *river.Job[job]) error {
	tx, args := s.store.Direct(domain.Hub()), try.Args
	hook := job{Workspace: args.Workspace, Webhook: args.Webhook}
	if turn, isFailing := s.failing.Load(hook); isFailing {
		if !turn.(*sync.Mutex).TryLock() {
			return river.JobSnooze(sendTimeout)
		}
		defer turn.(*sync.Mutex).Unlock()
	}
	row, err := tx.DeliveryGetPending(ctx, args.Workspace, args.Webhook, args.Seq)
	if db.IsMissing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	event, err := feed.Get(ctx, tx, args.Workspace, args.Seq)
	if err != nil {
		return err
	}
	outcome, failure := s.send(ctx, row.Webhook, payloadOf(s.hub, Workspace{args.Workspace, row.WorkspaceName}, event))
	status := Delivered
	if failure == nil {
		s.failing.Delete(hook)
	} else {
		s.failing.LoadOrStore(hook, new(sync.Mutex))
		status, outcome = Pending, domain.OneLine(fmt.Sprintf("%.300s", failure))
		if try.Attempt >= try.MaxAttempts || errors.Is(failure, ErrPrivateTarget) || errors.Is(failure, errGone) {
			status, failure = Failed, nil
		}
	}
	return cmp.Or(tx.DeliveryRecord(ctx, query.DeliveryRecordParams{
		WorkspaceID: args.Workspace, WebhookID: args.Webhook, Seq: args.Seq, Status: string(status), Outcome: outcome, Now: tx.Now,
	}), failure)
}

// send keeps nothing of the answer but its status, and its errors never hold the URL.
func (s *sender) send(ctx context.Context, hook query.Webhook, payload Payload) (status string, err error) {
	request, err := signed(ctx, hook, payload)
	if err != nil {
		return "", err
	}
	response, err := s.client.Do(request)
	if failure, isOfURL := errors.AsType[*url.Error](err); isOfURL {
		return "", failure.Err
	}
	defer response.Body.Close()
	switch status = fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode)); {
	case response.StatusCode == http.StatusGone:
		return "", errGone
	case response.StatusCode >= http.StatusMultipleChoices:
		return "", errors.New(status)
	}
	return status, nil
}

func signed(ctx context.Context, hook query.Webhook, payload Payload) (*http.Request, error) {
	body, err := payload.as(Format(hook.Format))
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(hook.Secret)
	if err != nil {
		return nil, err
	}
	// The time keeps an id from being used again after a restore.
	id, now := fmt.Sprintf("msg_%s_%d_%d", hook.WorkspaceID, payload.Data.Seq, payload.Timestamp.UnixMicro()), time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Sinaris")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
