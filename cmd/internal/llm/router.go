package llm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
)

const (
	triesEach    = 3
	firstBackoff = 500 * time.Millisecond
	// longestWait is the most that a provider may ask for. Past it, the next one is quicker.
	longestWait = 30 * time.Second
)

// Router gets a reply from the first provider of a route that gives one.
type Router struct {
	Route []Provider
	// OnText, if set, gets the text as it comes. OnFailure, if set, is told of each try that fails, whose text is then void.
	OnText    func(text string)
	OnFailure func(provider, reason string)
	// Wait, if set, stands in for sleeping.
	Wait func(context.Context, time.Duration)
}

// Complete tries a provider again after a failure that may pass, and otherwise goes on to the next. If all fail, it gives each one's reason.
func (r Router) Complete(ctx context.Context, request Request) (reply Reply, err error) {
	var reasons []string
	for _, p := range r.Route {
		err := r.persist(ctx, func() (err error) {
			if reply, err = p.Complete(ctx, request, r.OnText); err != nil && r.OnFailure != nil && ctx.Err() == nil {
				r.OnFailure(p.Name, p.explain(err))
			}
			return err
		})
		if err == nil || ctx.Err() != nil {
			return reply, ctx.Err()
		}
		reasons = append(reasons, fmt.Sprintf("%s (%s): %s", p.Name, p.Model, p.explain(err)))
	}
	return Reply{}, domain.Errorf(domain.NotReady, "no provider answered:\n%s", strings.Join(reasons, "\n")).
		Next("mend one of them; `sinaris provider list` shows their settings")
}

func (r Router) persist(ctx context.Context, try func() error) error {
	if r.Wait == nil {
		r.Wait = sleep
	}
	for made := 1; ; made++ {
		err := try()
		failed, isFailure := errors.AsType[*failure](err)
		if !isFailure || !failed.isPassing || made == triesEach || ctx.Err() != nil {
			return err
		}
		if failed.after > longestWait {
			return fmt.Errorf("it asks for a wait of %s, after %w", failed.after.Round(time.Second), err)
		}
		backoff := firstBackoff << (made - 1)
		r.Wait(ctx, max(failed.after, backoff/2+rand.N(backoff/2))) //nolint:gosec // Jitter is no secret.
	}
}

func sleep(ctx context.Context, wait time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}
