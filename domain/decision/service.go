package decision

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Service reads decisions.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// ListRequest selects decisions.
type ListRequest struct {
	domain.Page
	Status Status `query:"status" enum:"open,answered,withdrawn"`
	Search string `query:"q" doc:"Text in the question or the answer, in any case."`
}

// List returns decisions, newest first.
func (s *Service) List(ctx context.Context, actor domain.Actor, request ListRequest) (domain.List[Decision], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Decision]{}, err
	}
	return request.Find(ctx, s.store.Direct(actor))
}

// Find is [Service.List] within a transaction.
func (r ListRequest) Find(ctx context.Context, tx *store.Tx) (list domain.List[Decision], err error) {
	if !slices.Contains([]Status{"", Open, Answered, Withdrawn}, r.Status) {
		return list, domain.Errorf(domain.Invalid, "a decision has no status %.100q", r.Status).
			Next("use open, answered or withdrawn").With(domain.Details{Field: "status"})
	}
	params := query.DecisionListNewestParams{
		WorkspaceID: tx.Actor.Workspace.ID, Before: math.MaxInt64, Status: string(r.Status), Search: strings.TrimSpace(r.Search),
	}
	params.MaxRows, err = r.Open(&params.Before)
	if err != nil {
		return list, err
	}
	if err := domain.CheckText("search", r.Search, domain.MaxLineLength); err != nil {
		return list, err
	}
	rows, err := tx.DecisionListNewest(ctx, params)
	if err != nil {
		return list, err
	}
	return domain.Cut(r.Page, domain.Map(rows, Of), func(d Decision) int64 { return int64(d.ID) })
}

// Show returns one decision.
func (s *Service) Show(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Result{}, err
	}
	d, err := Get(ctx, s.store.Direct(actor), id)
	return Result{d}, err
}

// Get returns the decision that has an id.
func Get(ctx context.Context, tx *store.Tx, id string) (Decision, error) {
	row, err := tx.DecisionGet(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.DecisionID](id)))
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no decision %.100s", id).Next("sinaris decision list")
	}
	return Of(row), err
}
