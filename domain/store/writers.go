package store

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/sinaris/sinaris/domain"
)

// writers limits each workspace's writes to a share of the connections. A write keeps its connection while it
// waits for a lock, so otherwise those behind one long import would leave none for the rest of the Hub.
type writers struct {
	share       int32
	byWorkspace sync.Map
}

func (w *writers) enter(ctx context.Context, workspace *domain.Workspace) (leave func(), err error) {
	if workspace == nil {
		return func() {}, nil
	}
	stored, _ := w.byWorkspace.LoadOrStore(workspace.ID, semaphore.NewWeighted(int64(w.share)))
	places := stored.(*semaphore.Weighted)
	return func() { places.Release(1) }, places.Acquire(ctx, 1)
}
