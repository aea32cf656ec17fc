package work

import (
	"context"
	"sync"
	"time"

	"github.com/sinaris/sinaris/handlers/ops"
)

// renewalsPerLease leaves room for some renewals to fail before a lease lapses.
const renewalsPerLease = 4

// RenewalInterval returns how often to renew a lease of some milliseconds.
func RenewalInterval(leaseMS int64) time.Duration {
	return time.Duration(leaseMS) * time.Millisecond / renewalsPerLease
}

// KeepAlive calls renew at an interval until stop is called. The context that it returns ends on an interrupt.
func KeepAlive(ctx context.Context, frontend Frontend, interval time.Duration, renew func(context.Context)) (_ context.Context, stop func()) {
	ctx, cancel := frontend.Interruptible(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for Pause(ctx, interval) == nil {
			renew(ctx)
		}
	})
	return ctx, func() {
		cancel()
		renewing.Wait()
	}
}

// holdLease renews the session's lease, of some milliseconds, until stop is called.
func holdLease(ctx context.Context, env Env, leaseMS int64) (_ context.Context, stop func()) {
	return KeepAlive(ctx, env, RenewalInterval(leaseMS), func(ctx context.Context) {
		// Any call renews the lease. One that fails is made up for by the next, and a lost claim shows when the result is sent.
		_, _ = ops.WorkspaceShow.Call(ctx, env.Hub)
	})
}

// Pause waits, unless ctx ends first.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}
