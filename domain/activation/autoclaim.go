package activation

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// offers is the tasks that sessions have been told of and have not claimed yet. Each is offered to one session at a time,
// so no more sessions wake than there are tasks. It is read at first use, under the workspace's wakes lock.
type offers struct {
	tasks []domain.TaskID
}

func isOffer(d dispatch.Dispatch) bool {
	return d.Event.Type == dispatch.AutoClaimAvailable
}

// make queues an offer for a session that could be woken, if it has auto-claim on, holds nothing, and there is a task for it.
func (o *offers) make(ctx context.Context, tx *store.Tx, s standing) (isMade bool, err error) {
	// An offer that is still pending has failed on its depth, and waits for a person.
	if !s.session.AutoClaim || slices.ContainsFunc(s.pending, isOffer) {
		return false, nil
	}
	if _, err := tx.SessionHeldTask(ctx, s.workspace.ID, s.session.ID); !db.IsMissing(err) {
		return false, err
	}
	if o.tasks == nil {
		numbers, err := tx.DispatchListOffered(ctx, s.workspace.ID)
		if err != nil {
			return false, err
		}
		o.tasks = domain.Map(numbers, func(number int64) domain.TaskID { return domain.TaskID(number) })
	}
	s.session.ClaimsFrom = s.runner.Wakers
	id, err := lifecycle.Offer(ctx, tx.As(agent.ActingAs(tx.Actor, s.session)), o.tasks)
	if err != nil || id == 0 {
		return false, err
	}
	o.tasks = append(o.tasks, id)
	offer, err := dispatch.Queue(ctx, tx.AsHub(), dispatch.Draft{Type: dispatch.AutoClaimAvailable, To: s.session.ID, Task: id})
	return err == nil && offer.State == dispatch.Queued, err
}
