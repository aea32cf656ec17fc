package hosts

import (
	"cmp"
	"context"
	"time"

	"github.com/gofrs/flock"

	"github.com/sinaris/sinaris/domain/agent"
)

const (
	// idleWatch is how long a keeper stays with an idle session. The next hook starts another.
	idleWatch = 10 * time.Minute
	// longestSilence ends a turn that a user has interrupted, for which most hosts send no stop.
	longestSilence = 4 * time.Hour
	reportTimeout  = 5 * time.Second
	// renewalsPerLease lets a few renewals fail in a row.
	renewalsPerLease = 4
)

// Reporter sends an event to the Hub.
type Reporter func(context.Context, agent.HookRequest) (agent.HookResult, error)

func keeperLock(file string) *flock.Flock {
	return flock.New(file + ".lock")
}

// HasKeeper reports whether some process is in [Keep] for the conversation that is noted in file.
func HasKeeper(file string) bool {
	lock := keeperLock(file)
	defer lock.Close()
	isFree, err := lock.TryLock()
	return err == nil && !isFree
}

// Keep renews the lease of the conversation that is noted in file while it is busy, and reports its end if its host dies.
// It returns once there is nothing left to watch, or at once if the conversation has a keeper.
func Keep(ctx context.Context, file string, report Reporter) error {
	lock := keeperLock(file)
	defer lock.Close()
	// A hook that asks whether there is a keeper holds the lock for a moment.
	waiting, stop := context.WithTimeout(ctx, time.Second)
	defer stop()
	if isOurs, _ := lock.TryLockContext(waiting, 20*time.Millisecond); !isOurs {
		return nil
	}

	var lease time.Duration
	var renewedAt time.Time
	for c := ReadConversation(file); c.needsKeeper() && ctx.Err() == nil; c = ReadConversation(file) {
		if !c.Process.IsAlive() {
			_, err := c.report(ctx, report, agent.End)
			return err
		}
		lease = cmp.Or(lease, time.Duration(c.LeaseMS)*time.Millisecond, time.Minute)
		// Asking every few seconds is how it learns that the lease has been shortened.
		if c.State == agent.Busy && time.Since(renewedAt) >= min(lease/renewalsPerLease, 10*time.Second) {
			if result, err := c.report(ctx, report, agent.Alive); err == nil {
				lease, renewedAt = time.Duration(result.LeaseMS)*time.Millisecond, time.Now()
			}
		}
		time.Sleep(min(lease/renewalsPerLease, time.Second/2))
	}
	return nil
}

func (c Conversation) needsKeeper() bool {
	silence := time.Since(c.HeardAt)
	return (c.State == agent.Busy && silence < longestSilence) || (c.State == agent.Idle && silence < idleWatch)
}

func (c Conversation) report(ctx context.Context, report Reporter, event agent.Event) (agent.HookResult, error) {
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	return report(ctx, agent.HookRequest{Host: c.Host, Conversation: c.ID, Event: event})
}
