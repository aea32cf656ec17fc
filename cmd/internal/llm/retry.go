package llm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v7"
)

const (
	triesEach = 3
	// With its jitter, the first wait is from a quarter to half a second. Each later one is twice as long.
	firstWait = 375 * time.Millisecond
	jitter    = 1.0 / 3
	// longestWait is the most that a provider may ask for. Past it, the next one is quicker.
	longestWait = 30 * time.Second
)

// schedule backs off, and waits at least as long as the provider has asked.
type schedule struct {
	backoff.ExponentialBackOff
	asked  time.Duration
	adjust func(wait time.Duration) time.Duration
}

func (s *schedule) NextBackOff() time.Duration {
	wait := max(s.asked, s.ExponentialBackOff.NextBackOff())
	if s.adjust != nil {
		return s.adjust(wait)
	}
	return wait
}

// retry calls try again after a temporary failure. It returns what the last try did.
func retry[T any](ctx context.Context, adjustWait func(time.Duration) time.Duration, try func() (T, error)) (T, error) {
	waits := &schedule{
		ExponentialBackOff: backoff.ExponentialBackOff{InitialInterval: firstWait, RandomizationFactor: jitter, Multiplier: 2, MaxInterval: longestWait},
		adjust:             adjustWait,
	}
	result, err := backoff.Retry(ctx, func() (T, error) {
		result, err := try()
		failed, isFailure := errors.AsType[*failure](err)
		switch {
		case !isFailure || !failed.isTemporary:
			return result, backoff.Permanent(err)
		case failed.after > longestWait:
			return result, backoff.Permanent(fmt.Errorf("it asks for a wait of %s, after %w", failed.after.Round(time.Second), err))
		}
		waits.asked = failed.after
		return result, err
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(triesEach), backoff.WithMaxElapsedTime(0))
	if stopped := backoff.AsRetryError(err); stopped != nil {
		return result, stopped.LastErr
	}
	return result, err
}
