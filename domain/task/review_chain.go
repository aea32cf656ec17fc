package task

import (
	"context"
	"strconv"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Revised names a task as it is now.
type Revised struct {
	ID       domain.TaskID
	Revision int32
}

// matter ties votes to the task's revision, which every edit and every new attempt moves on.
func (r Revised) matter(authors []uuid.UUID) approval.Matter {
	return approval.Matter{Kind: approval.Review, Subject: r.ID.String(), Revision: strconv.Itoa(int(r.Revision)), Authors: authors}
}

// WeighReviews returns where tasks in review stand in the chain. Their authors are the users of all who have made an attempt.
func WeighReviews(ctx context.Context, tx *store.Tx, chains approval.Chains, tasks ...Revised) ([]approval.Standing, error) {
	rows, err := tx.AttemptListAuthors(ctx, tx.Actor.Workspace.ID, domain.Map(tasks, func(task Revised) int64 { return int64(task.ID) }))
	if err != nil {
		return nil, err
	}
	authors := map[int64][]uuid.UUID{}
	for _, row := range rows {
		authors[row.TaskID] = append(authors[row.TaskID], row.UserID)
	}
	return chains.Weigh(ctx, tx, domain.Map(tasks, func(task Revised) approval.Matter { return task.matter(authors[int64(task.ID)]) })...)
}

// chainOf returns nil unless the task is in review, and a chain guards that.
func chainOf(ctx context.Context, tx *store.Tx, task Summary) (*approval.Standing, error) {
	if task.Status != InReview {
		return nil, nil //nolint:nilnil // Having no chain is no failure.
	}
	chains, err := approval.ChainsOf(ctx, tx)
	if err != nil || !chains.For(approval.Review).IsSet() {
		return nil, err
	}
	standings, err := WeighReviews(ctx, tx, chains, Revised{task.ID, task.Revision})
	if err != nil {
		return nil, err
	}
	return &standings[0], nil
}

// mayBypassReview takes the usual permission, or where a chain guards reviews that of whoever could clear it.
func mayBypassReview(ctx context.Context, tx *store.Tx, usual domain.Permission) (bool, error) {
	chains, err := approval.ChainsOf(ctx, tx)
	if chains.For(approval.Review).IsSet() {
		usual = domain.AdministerPolicy
	}
	return tx.Actor.Require(usual) == nil, err
}

type voteData struct {
	Revision int32 `json:"revision"`
	Stage    int   `json:"stage"`
}

// voteFor adds the actor's yes, if a chain still needs one, and returns how the task then stands in it.
func voteFor(ctx context.Context, tx *store.Tx, task Summary, message string) (*approval.Standing, error) {
	before, err := chainOf(ctx, tx, task)
	if before == nil || before.Status == approval.Approved {
		return before, err
	}
	after, err := approval.Cast(ctx, tx, Revised{task.ID, task.Revision}.matter(nil), *before, true, message)
	if err != nil || after.Status == approval.Approved {
		return &after, err
	}
	fact := feed.Fact{Type: "task.endorsed", Task: task.ID, Summary: "added an approval to", Data: voteData{task.Revision, before.Stage + 1}, IsAudited: true}
	return &after, feed.Record(ctx, tx, fact)
}
