package inbox

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// underChains adds the requests for approval that the actor's user could move on, and takes out the reviews that they could not.
func underChains(ctx context.Context, tx *store.Tx, items []Item) ([]Item, error) {
	chains, err := approval.ChainsOf(ctx, tx)
	if err == nil && chains.For(approval.Review).IsSet() {
		items, err = withOwnReviews(ctx, tx, chains, items)
	}
	if err != nil {
		return nil, err
	}
	requests, err := chains.Awaiting(ctx, tx, oldestOfKind)
	return append(items, domain.Map(requests, func(r approval.Request) Item {
		return Item{
			ID: r.ID.String(), Kind: Approval, Summary: r.AskedBy + " asks for " + r.ID.String() + ": " + r.Title,
			Command: "sinaris approval show " + r.ID.String(), Since: r.CreatedAt, Approval: &r, Session: r.Asker, gates: true,
		}
	})...), err
}

func withOwnReviews(ctx context.Context, tx *store.Tx, chains approval.Chains, items []Item) ([]Item, error) {
	reviews := slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Kind != Review })
	items = slices.DeleteFunc(items, func(item Item) bool { return item.Kind == Review })
	tasks := domain.Map(reviews, func(item Item) task.Revised { return task.Revised{ID: *item.Task, Revision: item.Revision} })
	standings, err := task.WeighReviews(ctx, tx, chains, tasks...)
	for i, standing := range standings {
		// A chain that has been loosened may have all that it needs, and then anyone finishes the task.
		if review := reviews[i]; standing.WaitsFor(tx.Actor) || standing.Status == approval.Approved {
			review.Summary += "; it " + standing.Words()
			items = append(items, review)
		}
	}
	return items, err
}
