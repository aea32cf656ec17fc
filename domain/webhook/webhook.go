// Package webhook sends a workspace's feed to outside addresses, signed as Standard Webhooks.
//
// A webhook follows the feed by a cursor, so writers do nothing for it. Each event that matches becomes a delivery: one row,
// which is both its entry in the log and its place in the queue. Any Hub takes a delivery that is due, and holds it for a minute
// while it tries it, so one whose Hub dies is tried again. An event can arrive twice, or out of order.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	maxWebhooks = 20
	secretBytes = 32
)

// Format is the shape of what is sent.
type Format string

// The formats.
const (
	JSON  Format = "json"
	Slack Format = "slack"
)

// Webhook is an address that is sent events.
type Webhook struct {
	ID        domain.WebhookID `json:"id"`
	Target    string           `json:"target" doc:"The scheme and host of its URL. The rest may be a secret, and is never shown."`
	Format    Format           `json:"format" enum:"json,slack"`
	Types     []string         `json:"types" nullable:"false" doc:"None stands for all."`
	CreatedBy string           `json:"created_by"`
	CreatedAt time.Time        `json:"created_at"`
}

// Events says which events it is sent.
func (w Webhook) Events() string {
	return cmp.Or(strings.Join(w.Types, ", "), "every event")
}

// Result is the answer that carries one webhook.
type Result struct {
	Webhook Webhook `json:"webhook"`
	Secret  string  `json:"secret,omitempty" doc:"What signs its requests. It is shown only when the webhook is made."`
}

// Service carries out the use cases of webhooks. Nothing is sent but while [Service.Run] runs.
type Service struct {
	store *store.Store
	feed  *feed.Service
}

// NewService returns the service.
func NewService(store *store.Store, feed *feed.Service) *Service {
	return &Service{store: store, feed: feed}
}

// CreateRequest asks for a webhook.
type CreateRequest struct {
	URL    string   `json:"url"`
	Format Format   `json:"format,omitempty" doc:"json, the default, or slack."`
	Types  []string `json:"types,omitempty" doc:"Types of event such as task.completed, or their first words such as task. By default, all."`
}

func (r CreateRequest) check() error {
	address, err := url.Parse(r.URL)
	if err != nil || (address.Scheme != "https" && address.Scheme != "http") || address.Hostname() == "" {
		return domain.Errorf(domain.Invalid, "a webhook's URL starts with https:// or http://, and names a host").
			Next("give one such as https://example.com/hooks/sinaris").With(domain.Details{Field: "url"})
	}
	if _, err := strconv.ParseUint(cmp.Or(address.Port(), "1"), 10, 16); err != nil {
		return domain.Errorf(domain.Invalid, "there is no port %s", address.Port()).Next("check the URL").With(domain.Details{Field: "url"})
	}
	if r.Format != JSON && r.Format != Slack {
		return domain.Errorf(domain.Invalid, "there is no format %.100q", r.Format).Next("use json or slack").With(domain.Details{Field: "format"})
	}
	eventType := regexp.MustCompile(`^[a-z_]{1,50}(\.[a-z_]{1,50})?$`)
	for _, name := range r.Types {
		if !eventType.MatchString(name) {
			return domain.Errorf(domain.Invalid, "%.100q is not a type of event", name).
				Next("write one such as task.completed, or task for all of that kind").With(domain.Details{Field: "types"})
		}
	}
	if err := domain.CheckText("url", r.URL, domain.MaxLineLength); err != nil {
		return err
	}
	return domain.CheckCount("types", len(r.Types), domain.MaxListLength)
}

// Create adds a webhook, which is sent what happens from now on.
func (s *Service) Create(ctx context.Context, actor domain.Actor, request CreateRequest) (Result, error) {
	request.URL, request.Format = strings.TrimSpace(request.URL), cmp.Or(request.Format, JSON)
	request.Types = domain.Map(request.Types, func(name string) string { return strings.ToLower(strings.TrimSpace(name)) })
	if err := actor.Require(domain.ManageWebhooks); err != nil {
		return Result{}, err
	}
	if err := request.check(); err != nil {
		return Result{}, err
	}
	head, err := s.feed.Head(ctx, actor)
	if err != nil {
		return Result{}, err
	}
	key := make([]byte, secretBytes)
	_, _ = rand.Read(key) // It never fails.
	params := query.WebhookCreateParams{
		WorkspaceID: actor.Workspace.ID, URL: request.URL, Secret: "whsec_" + base64.StdEncoding.EncodeToString(key),
		Format: string(request.Format), Types: request.Types, FeedSeq: head, CreatedBy: actor.Name(),
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (_ Result, err error) {
		if params.ID, err = tx.NextNumber(ctx, "webhook"); err != nil {
			return Result{}, err
		}
		others, err := tx.WebhookList(ctx, params.WorkspaceID)
		if err != nil {
			return Result{}, err
		}
		if err := domain.CheckCount("webhooks", len(others)+1, maxWebhooks); err != nil {
			return Result{}, err
		}
		billing.Check(tx, billing.Webhooks)
		params.Now = tx.Now
		row, err := tx.WebhookCreate(ctx, params)
		if err != nil {
			return Result{}, err
		}
		return Result{webhookOf(row), row.Secret}, recordEvent(ctx, tx, row, feed.WebhookCreated, "created")
	})
}

// List returns the workspace's webhooks, oldest first.
func (s *Service) List(ctx context.Context, actor domain.Actor) (domain.List[Webhook], error) {
	if err := actor.Require(domain.ManageWebhooks); err != nil {
		return domain.List[Webhook]{}, err
	}
	rows, err := s.store.Direct(actor).WebhookList(ctx, actor.Workspace.ID)
	return domain.List[Webhook]{Items: domain.Map(rows, webhookOf)}, err
}

// Remove deletes a webhook with its log, and with all that it has still to be sent.
func (s *Service) Remove(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	return s.change(ctx, actor, id, func(tx *store.Tx, row query.Webhook) error {
		if err := tx.WebhookRemove(ctx, row.WorkspaceID, row.ID); err != nil {
			return err
		}
		return recordEvent(ctx, tx, row, feed.WebhookRemoved, "removed")
	})
}

// Test adds an event that goes to this webhook alone.
func (s *Service) Test(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	return s.change(ctx, actor, id, func(tx *store.Tx, row query.Webhook) error {
		return recordEvent(ctx, tx, row, feed.WebhookTested, "tested")
	})
}

// Retry sends again each delivery that has failed.
func (s *Service) Retry(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	return s.change(ctx, actor, id, func(tx *store.Tx, row query.Webhook) error {
		return tx.DeliveryRetryFailed(ctx, tx.Now, row.WorkspaceID, row.ID)
	})
}

func (s *Service) change(ctx context.Context, actor domain.Actor, id string, do func(*store.Tx, query.Webhook) error) (Result, error) {
	if err := actor.Require(domain.ManageWebhooks); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		row, err := find(ctx, tx, id)
		if err != nil {
			return Result{}, err
		}
		return Result{Webhook: webhookOf(row)}, do(tx, row)
	})
}

func find(ctx context.Context, tx *store.Tx, id string) (query.Webhook, error) {
	row, err := tx.WebhookGet(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.WebhookID](id)))
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no webhook %.100s", id).Next("sinaris webhook list")
	}
	return row, err
}

func recordEvent(ctx context.Context, tx *store.Tx, row query.Webhook, event feed.Type, verb string) error {
	w := webhookOf(row)
	return feed.Record(ctx, tx, feed.Fact{
		Type: event, Subject: w.ID.String(), Summary: verb + " the webhook", Data: w, IsAudited: event != feed.WebhookTested,
	})
}

func webhookOf(row query.Webhook) Webhook {
	w := Webhook{ID: domain.WebhookID(row.ID), Format: Format(row.Format), Types: row.Types, CreatedBy: row.CreatedBy, CreatedAt: row.CreatedAt}
	if address, err := url.Parse(row.URL); err == nil {
		w.Target = address.Scheme + "://" + address.Host
	}
	return w
}
