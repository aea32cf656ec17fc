package runner

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/sinaris/sinaris/cmd/internal/work"
)

const slotInterval = 50 * time.Millisecond

// takeSlot waits for one of the home's slots. Each is a lock, so the cap holds across runners, and one that dies frees its own.
func (r *Runner) takeSlot(ctx context.Context, slots int) (release func(), err error) {
	dir := filepath.Join(r.Home.Data, "runner", "slots")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	for {
		for number := range slots {
			slot := flock.New(filepath.Join(dir, strconv.Itoa(number)))
			if isTaken, err := slot.TryLock(); isTaken || err != nil {
				return func() { _ = slot.Close() }, err
			}
		}
		if err := work.Pause(ctx, slotInterval); err != nil {
			return nil, err
		}
	}
}
