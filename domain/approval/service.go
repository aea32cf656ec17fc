package approval

import (
	"context"
	"math"
	"slices"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Service carries out the use cases of chains and requests.
type Service struct {
	store     *store.Store
	setReview ReviewSetter
}

// ReviewSetter changes the workspace's review setting. Package workspace owns that, and stands above this one.
type ReviewSetter func(context.Context, *store.Tx, domain.ReviewPolicy) error

// NewService returns the service.
func NewService(store *store.Store, setReview ReviewSetter) *Service {
	return &Service{store: store, setReview: setReview}
}

// List returns requests, newest first.
func (s *Service) List(ctx context.Context, actor domain.Actor, page domain.Page) (list domain.List[Request], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	params := query.ApprovalListNewestParams{Before: math.MaxInt64}
	params.MaxRows, err = page.Open(&params.Before)
	if err != nil {
		return list, err
	}
	tx := s.store.Direct(actor)
	chains, err := ChainsOf(ctx, tx)
	if err != nil {
		return list, err
	}
	requests, err := chains.list(ctx, tx, params)
	if err != nil {
		return list, err
	}
	return domain.Cut(page, requests, func(r Request) int64 { return int64(r.ID) })
}

func (c Chains) list(ctx context.Context, tx *store.Tx, params query.ApprovalListNewestParams) ([]Request, error) {
	params.WorkspaceID = tx.Actor.Workspace.ID
	rows, err := tx.ApprovalListNewest(ctx, params)
	if err != nil {
		return nil, err
	}
	return c.requestsOf(ctx, tx, domain.Map(rows, func(row query.ApprovalListNewestRow) query.Approval { return query.Approval(row) })...)
}

// Awaiting returns those of the newest requests that the actor's user could move on.
func (c Chains) Awaiting(ctx context.Context, tx *store.Tx, most int32) ([]Request, error) {
	if len(c) == 0 {
		return nil, nil
	}
	requests, err := c.list(ctx, tx, query.ApprovalListNewestParams{Before: math.MaxInt64, OnlyCurrent: true, MaxRows: most})
	return slices.DeleteFunc(requests, func(r Request) bool { return !r.WaitsFor(tx.Actor) }), err
}

// Show returns one request.
func (s *Service) Show(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Result{}, err
	}
	request, err := Get(ctx, s.store.Direct(actor), id)
	return Result{request}, err
}

// Get is [Service.Show] within a transaction.
func Get(ctx context.Context, tx *store.Tx, id string) (Request, error) {
	return get(ctx, tx, id, tx.ApprovalGet)
}

func get(ctx context.Context, tx *store.Tx, id string, read func(context.Context, uuid.UUID, int64) (query.Approval, error)) (Request, error) {
	row, err := read(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.ApprovalID](id)))
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no request %.100s", id).Next("run `sinaris approval list`; for a task, `sinaris task approve`")
	}
	if err != nil {
		return Request{}, err
	}
	chains, err := ChainsOf(ctx, tx)
	if err != nil {
		return Request{}, err
	}
	requests, err := chains.requestsOf(ctx, tx, row)
	return requests[0], err
}

// VoteRequest is what a voter says.
type VoteRequest struct {
	Message string `json:"message,omitempty" doc:"It is required to reject."`
}

// Approve adds the actor's yes, which also takes back a no of theirs.
func (s *Service) Approve(ctx context.Context, actor domain.Actor, id string, request VoteRequest) (Result, error) {
	if err := actor.Require(domain.Vote); err != nil {
		return Result{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxNoteLength); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return vote(ctx, tx, id, true, request.Message) })
}

// Reject stops the revision, for as long as the actor does not approve it after all.
func (s *Service) Reject(ctx context.Context, actor domain.Actor, id string, request VoteRequest) (Result, error) {
	if err := actor.Require(domain.Vote); err != nil {
		return Result{}, err
	}
	if err := domain.RequireText("message", request.Message, domain.MaxNoteLength); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return vote(ctx, tx, id, false, request.Message) })
}

func vote(ctx context.Context, tx *store.Tx, id string, isYes bool, message string) (Result, error) {
	r, err := get(ctx, tx, id, tx.ApprovalLock)
	switch {
	case err != nil:
		return Result{}, err
	case !r.TakesVotes():
		return Result{}, domain.Errorf(domain.RevisionConflict, "%s is about a revision that no longer waits", r.ID).Next("sinaris approval list")
	case isYes && r.Status == Approved:
		return Result{}, domain.Errorf(domain.InvalidTransition, "%s %s already", r.ID, r.Words()).Next("it needs no more")
	}
	was := r.Status
	if r.Standing, err = Cast(ctx, tx, r.Matter, r.Standing, isYes, message); err != nil {
		return Result{}, err
	}
	verb, event := Vote{Approved: isYes}.Verb(), feed.ApprovalRejected
	if isYes {
		event = feed.ApprovalApproved
	}
	fact := feed.Fact{Type: event, Subject: r.ID.String(), Summary: verb, Data: eventData{r.Kind, r.Subject, r.Revision, r.Status}, IsAudited: true}
	if err := feed.Record(ctx, tx, fact); err != nil || r.Asker == nil || r.Status == Open || r.Status == was {
		return Result{r}, err
	}
	facts := dispatch.Facts{Approval: r.ID, Question: r.Title, Allowed: new(r.Status == Approved)}
	_, err = dispatch.Queue(ctx, tx, dispatch.Draft{Type: dispatch.DecisionResumed, To: *r.Asker, Payload: message, Facts: facts, Answers: true})
	return Result{r}, err
}
