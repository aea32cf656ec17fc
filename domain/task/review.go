package task

import (
	"context"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/store"
)

// Review is a reviewer's verdict on an attempt.
type Review struct {
	Approved  bool      `json:"approved"`
	Reviewer  string    `json:"reviewer"`
	Message   string    `json:"message" doc:"Markdown."`
	CreatedAt time.Time `json:"created_at"`
}

// Verb says what the reviewer did.
func (r Review) Verb() string {
	if r.Approved {
		return "approved"
	}
	return "asked for changes"
}

// Revised names a task as it is now.
type Revised struct {
	ID       domain.TaskID
	Revision int32
}

// Matter ties votes to the task's revision, which every edit and every new attempt moves on.
func (r Revised) Matter(authors []uuid.UUID) approval.Matter {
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
	return chains.Weigh(ctx, tx, domain.Map(tasks, func(task Revised) approval.Matter { return task.Matter(authors[int64(task.ID)]) })...)
}

// ChainOf returns nil unless the task is in review, and a chain guards that.
func ChainOf(ctx context.Context, tx *store.Tx, task Summary) (*approval.Standing, error) {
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

// MayBypassReview takes the usual permission, or where a chain guards reviews that of whoever could clear it.
func MayBypassReview(ctx context.Context, tx *store.Tx, usual domain.Permission) (bool, error) {
	chains, err := approval.ChainsOf(ctx, tx)
	if chains.For(approval.Review).IsSet() {
		usual = domain.AdministerPolicy
	}
	return tx.Actor.Require(usual) == nil, err
}

// OffersReviews reports whether the actor's claims may give it other sessions' work to review.
func OffersReviews(actor domain.Actor) bool {
	return actor.Workspace.Review == domain.AgentReview && actor.Kind == domain.Agent && actor.Session != nil
}
