package task

import (
	"cmp"
	"context"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// ReviewRequest is what a reviewer says.
type ReviewRequest struct {
	Message  string `json:"message,omitempty" doc:"Markdown. It is required to ask for changes."`
	Attempt  *int32 `json:"attempt,omitempty" doc:"The attempt that was reviewed. It is refused if there has been another."`
	Revision *int32 `json:"revision,omitempty" doc:"The revision that was reviewed. It is refused if the task has moved on."`
	From     string `json:"from,omitempty" doc:"HOST:ID of the conversation that calls, whatever session it names."`
}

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

// Approve makes a task in review done, if its checks still hold. Where a chain guards reviews, only the last approval that it needs does.
func (s *Service) Approve(ctx context.Context, actor domain.Actor, reference string, request ReviewRequest) (FinishResult, error) {
	if err := cmp.Or(actor.Require(domain.Work), domain.CheckText("message", request.Message, domain.MaxTextLength)); err != nil {
		return FinishResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (FinishResult, error) {
		task, err := lockForStep(ctx, tx, reference)
		if err != nil {
			return FinishResult{}, err
		}
		if err := request.check(ctx, tx, task.Summary, Approve); err != nil {
			return FinishResult{}, err
		}
		if task.Flagged && actor.Require(domain.SignOff) != nil {
			return FinishResult{}, domain.Errorf(domain.RevisionConflict, "the design of %s changed after its work was done", task.ID).
				Next("ask for changes, or leave it to a person; `sinaris task show %s` has the difference", task.ID)
		}
		checks, err := checksOf(ctx, tx, task.Task)
		if err := cmp.Or(err, checks.Hold(task.ID)); err != nil {
			return FinishResult{}, err
		}
		chain, err := voteFor(ctx, tx, task.Summary, request.Message)
		if err != nil || (chain != nil && chain.Status != approval.Approved) {
			return FinishResult{Task: task.Task, Unblocked: []domain.TaskID{}, Approval: chain}, err
		}
		review := request.review(tx, true)
		if chain != nil {
			review.Reviewer = chain.Voters()
		}
		if err := annotate(ctx, tx, task.Summary, annotation{Review: &review}); err != nil {
			return FinishResult{}, err
		}
		return task.take(ctx, tx, step{action: Approve, event: "task.approved", summary: "approved"})
	})
}

// RequestChanges returns a task in review to the session that worked on it, with the reviewer's comments.
func (s *Service) RequestChanges(ctx context.Context, actor domain.Actor, reference string, request ReviewRequest) (Result, error) {
	if err := cmp.Or(actor.Require(domain.Work), domain.RequireText("message", request.Message, domain.MaxTextLength)); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		task, err := lockWithOwner(ctx, tx, reference)
		if err != nil {
			return Result{}, err
		}
		if err := request.check(ctx, tx, task.Summary, Return); err != nil {
			return Result{}, err
		}
		if err := annotate(ctx, tx, task.Summary, annotation{Review: new(request.review(tx, false))}); err != nil {
			return Result{}, err
		}
		if err := feed.Record(ctx, tx, feed.Fact{Type: "task.changes_requested", Task: task.ID, Summary: "asked for changes to"}); err != nil {
			return Result{}, err
		}
		event := dispatch.Draft{Type: dispatch.ContinuationRequested, Payload: request.Message, Facts: dispatch.Facts{ChangesRequested: true}}
		task, err = comeBack(ctx, tx, task.Summary, event)
		return Result{task}, err
	})
}

// check refuses a verdict that the actor may not give, or that is on something else than what is in review now.
func (r ReviewRequest) check(ctx context.Context, tx *store.Tx, task Summary, verdict Action) error {
	if err := cmp.Or(checkTransition(task, verdict), checkAttempt(task, r.Attempt), domain.CheckText("from", r.From, domain.MaxLineLength)); err != nil {
		return err
	}
	if domain.ValueOr(r.Revision, task.Revision) != task.Revision {
		return domain.Errorf(domain.RevisionConflict, "%s has changed since you saw it", task.ID).
			Next("sinaris task show %s", task.ID).With(domain.Details{Revision: task.Revision})
	}
	return mayReview(ctx, tx, task, r.From)
}

func (r ReviewRequest) review(tx *store.Tx, isApproved bool) Review {
	return Review{Approved: isApproved, Reviewer: tx.Actor.Name(), Message: domain.Prose(r.Message), CreatedAt: tx.Now}
}

// mayReview is the rule for reviewers: any person; or, if the workspace lets agents review, one from another conversation.
func mayReview(ctx context.Context, tx *store.Tx, task Summary, conversation string) error {
	actor := tx.Actor
	if err := actor.Require(domain.ReviewAny); err == nil || actor.Workspace.Review != domain.AgentReview {
		return err
	}
	if actor.Session == nil {
		return domain.Errorf(domain.Forbidden, "an agent reviews as a session, so that its own work can be told from others'").
			Next("sinaris agent register --alias NAME")
	}
	isAuthor, err := tx.SessionWorkedOn(ctx, query.SessionWorkedOnParams{
		WorkspaceID: actor.Workspace.ID, SessionID: actor.Session.ID, TaskID: int64(task.ID), Conversation: conversation,
	})
	switch {
	case isAuthor:
		return domain.Errorf(domain.Forbidden, "this conversation worked on %s, so it may not review it", task.ID).
			Next("leave it to a session of another conversation, or to a person")
	case task.ReservedFor != "" && !task.isKeptFor(actor):
		return reservedForAnother(task)
	}
	return err
}

func offersReviews(actor domain.Actor) bool {
	return actor.Workspace.Review == domain.AgentReview && actor.Kind == domain.Agent && actor.Session != nil
}

// reviewOnOffer returns the first task that the actor could review and no one else is reviewing, or 0.
func reviewOnOffer(ctx context.Context, tx *store.Tx, but ...domain.TaskID) (domain.TaskID, error) {
	if !offersReviews(tx.Actor) {
		return 0, nil
	}
	id, err := tx.TaskFindReview(ctx, query.TaskFindReviewParams{
		WorkspaceID: tx.Actor.Workspace.ID, LapsedBefore: tx.Actor.Workspace.LapsedBefore(tx.Now),
		SessionID: tx.Actor.Session.ID, Authors: tx.Actor.ClaimsFrom(), But: domain.Numbers(but),
	})
	return domain.TaskID(id), orNone(err)
}

// takeReview keeps a task from other reviewers for one lease.
func takeReview(ctx context.Context, tx *store.Tx, task Task) (ClaimResult, error) {
	if err := mayReview(ctx, tx, task.Summary, ""); err != nil {
		return ClaimResult{}, err
	}
	reservation := query.TaskReserveParams{WorkspaceID: tx.Actor.Workspace.ID, ID: int64(task.ID), SessionID: tx.Actor.Session.ID, Now: tx.Now}
	if err := tx.TaskReserve(ctx, reservation); err != nil {
		return ClaimResult{}, err
	}
	if !task.isKeptFor(tx.Actor) {
		if err := feed.Record(ctx, tx, feed.Fact{Type: "task.review_claimed", Task: task.ID, Summary: "began to review"}); err != nil {
			return ClaimResult{}, err
		}
	}
	task, err := load(ctx, tx, task.ID)
	return claimOf(task), err
}

// checkReviewLimit refuses new work while reviews have piled up.
func checkReviewLimit(ctx context.Context, tx *store.Tx, isNamed bool) error {
	limit := tx.Actor.Workspace.ReviewLimit
	if limit == 0 {
		return nil
	}
	waiting, err := tx.TaskCountInReview(ctx, tx.Actor.Workspace.ID)
	if err != nil || waiting < int64(limit) {
		return err
	}
	code := domain.NoReadyTask
	if isNamed {
		code = domain.NotReady
	}
	return domain.Errorf(code, "no new work starts with %s in review, since review_limit is %d", domain.Counted(waiting, "task"), limit).
		Next("sinaris task list --status in_review").With(domain.Details{Limit: int(limit)})
}
