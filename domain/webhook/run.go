package webhook

import (
	"context"
	"log/slog"
	"net/netip"
	"net/url"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	lookInterval = time.Second
	batch        = 1_000
	senders      = 16
	// abandonedAfter is when a try is taken to have died with its Hub.
	abandonedAfter = time.Minute
)

// Options are the operator's.
type Options struct {
	// Hub is the address at which people reach it.
	Hub *url.URL
	// Allowed are the private addresses that may be sent to.
	Allowed []netip.Prefix
	Log     *slog.Logger
}

// Run sends events until ctx ends. Any number of Hubs may run it. The job queue starts only once the Hub has a webhook.
func (s *Service) Run(ctx context.Context, actor domain.Actor, options Options) error {
	if err := actor.Require(domain.Operate); err != nil {
		return err
	}
	client, workers := newClient(options.Allowed), river.NewWorkers()
	defer client.CloseIdleConnections()
	river.AddWorker(workers, &sender{store: s.store, client: client, hub: options.Hub})
	jobs, err := river.NewClient(riverpgxv5.New(s.store.Pool()), &river.Config{
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: senders}}, Workers: workers,
		JobTimeout: 2 * sendTimeout, RescueStuckJobsAfter: abandonedAfter, Logger: options.Log,
	})
	if err != nil {
		return err
	}
	q := queue{store: s.store, jobs: jobs}
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	for {
		if err := q.look(ctx); err != nil && ctx.Err() == nil {
			options.Log.WarnContext(ctx, "could not queue webhooks", "cause", err)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			if q.isStarted {
				<-jobs.Stopped()
			}
			return nil
		}
	}
}

// queue gives each pending delivery a job. The log is the truth: a job that is lost, as in a restore, is made again.
type queue struct {
	store     *store.Store
	jobs      *river.Client[pgx.Tx]
	isStarted bool
}

func (q *queue) look(ctx context.Context) error {
	tx := q.store.Direct(domain.Hub())
	if !q.isStarted {
		if isNeeded, err := tx.WebhookExists(ctx); err != nil || !isNeeded {
			return err
		}
		if err := q.start(ctx, tx); err != nil {
			return err
		}
	}
	if err := tx.WebhookFanOut(ctx, tx.Now, batch); err != nil {
		return err
	}
	return db.Write(ctx, q.store.Pool(), func(queries *query.Queries) error {
		due, err := queries.DeliveryTakeUnqueued(ctx, batch)
		if err != nil || len(due) == 0 {
			return err
		}
		_, err = q.jobs.InsertMany(ctx, domain.Map(due, func(d query.Delivery) river.InsertManyParams {
			return river.InsertManyParams{Args: job{d.WorkspaceID, d.WebhookID, d.Seq, d.Round}}
		}))
		return err
	})
}

func (q *queue) start(ctx context.Context, tx *store.Tx) error {
	err := tx.DeliveryUnqueuePending(ctx)
	if err == nil {
		err = q.jobs.Start(ctx)
	}
	q.isStarted = err == nil
	return err
}
