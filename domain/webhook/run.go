package webhook

import (
	"context"
	"log/slog"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
)

const (
	pollInterval = time.Second
	// eventsAtOnce is how far one poll moves a webhook along its feed.
	eventsAtOnce = 1_000
	triesAtOnce  = 16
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

// Run sends events until ctx ends. Any number of Hubs may run it.
func (s *Service) Run(ctx context.Context, actor domain.Actor, options Options) error {
	if err := actor.Require(domain.Operate); err != nil {
		return err
	}
	client := newClient(options.Allowed)
	defer client.CloseIdleConnections()
	p := poller{
		sender: &sender{store: s.store, client: client, hub: options.Hub},
		slots:  semaphore.NewWeighted(triesAtOnce),
		log:    options.Log,
	}
	defer p.tries.Wait()
	for ctx.Err() == nil {
		p.poll(ctx)
	}
	return nil
}

// poller starts a try for each delivery that is due, a few at a time.
type poller struct {
	sender *sender
	slots  *semaphore.Weighted
	tries  sync.WaitGroup
	log    *slog.Logger
}

// poll makes the deliveries of new events, and then starts tries until the next poll is due.
func (p *poller) poll(ctx context.Context) {
	tx := p.sender.store.Direct(domain.Hub())
	if err := tx.WebhookFanOut(ctx, tx.Now, eventsAtOnce); err != nil {
		p.warn(ctx, "could not queue webhooks", err)
	}
	interval, cancel := context.WithTimeout(ctx, pollInterval)
	defer cancel()
	for p.slots.Acquire(interval, 1) == nil {
		if !p.startNext(ctx) {
			p.slots.Release(1)
			break
		}
	}
	<-interval.Done()
}

// startNext reports whether it has started a try, which frees a slot when it ends.
func (p *poller) startNext(ctx context.Context) bool {
	tx := p.sender.store.Direct(domain.Hub())
	due, err := tx.DeliveryTakeNext(ctx, tx.Now.Add(abandonedAfter), tx.Now)
	if db.IsMissing(err) {
		return false
	}
	if err != nil {
		p.warn(ctx, "could not take a webhook's delivery", err)
		return false
	}
	p.tries.Go(func() {
		defer p.slots.Release(1)
		if err := p.sender.try(ctx, due); err != nil {
			p.warn(ctx, "could not try a webhook's delivery", err)
		}
	})
	return true
}

// warn says nothing while the Hub stops, since that fails whatever is under way.
func (p *poller) warn(ctx context.Context, message string, err error) {
	if ctx.Err() == nil {
		p.log.WarnContext(ctx, message, "cause", err)
	}
}
