package lifecycle

import (
	"context"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// ReviewRequest is what a reviewer says.
type ReviewRequest struct {
	Message  string `json:"message,omitempty" doc:"Markdown. It is required to ask for changes."`
	Attempt  *int32 `json:"attempt,omitempty" doc:"The attempt that was reviewed. It is refused if there has been another."`
	Revision *int32 `json:"revision,omitempty" doc:"The revision that was reviewed. It is refused if the task has moved on."`
	From     string `json:"from,omitempty" doc:"HOST:ID of the conversation that calls, whatever session it names."`
}

// Approve makes a task in review done, if its checks still hold. Where a chain guards reviews, only the last approval that it needs does.
func (s *Service) Approve(ctx context.Context, actor domain.Actor, reference string, request ReviewRequest) (FinishResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return FinishResult{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxTextLength); err != nil {
		return FinishResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (FinishResult, error) {
		t, err := task.LockForStep(ctx, tx, reference)
		if err != nil {
			return FinishResult{}, err
		}
		if err := request.check(ctx, tx, t.Summary, task.Approve); err != nil {
			return FinishResult{}, err
		}
		if t.Flagged && actor.Require(domain.SignOff) != nil {
			return FinishResult{}, domain.Errorf(domain.RevisionConflict, "the design of %s changed after its work was done", t.ID).
				Next("ask for changes, or leave it to a person; `sinaris task show %s` has the difference", t.ID)
		}
		checks, err := task.ChecksOf(ctx, tx, t.Task)
		if err != nil {
			return FinishResult{}, err
		}
		if err := checks.Hold(t.ID); err != nil {
			return FinishResult{}, err
		}
		chain, err := voteFor(ctx, tx, t.Summary, request.Message)
		if err != nil || (chain != nil && chain.Status != approval.Approved) {
			return FinishResult{Task: t.Task, Unblocked: []domain.TaskID{}, Approval: chain}, err
		}
		review := request.review(tx, true)
		if chain != nil {
			review.Reviewer = chain.Voters()
		}
		if err := task.Annotate(ctx, tx, t.Summary, task.Annotation{Review: &review}); err != nil {
			return FinishResult{}, err
		}
		return finishWith(ctx, tx, t, task.Step{Action: task.Approve, Event: feed.TaskApproved, Summary: "approved"})
	})
}

// RequestChanges returns a task in review to the session that worked on it, with the reviewer's comments.
func (s *Service) RequestChanges(ctx context.Context, actor domain.Actor, reference string, request ReviewRequest) (task.Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return task.Result{}, err
	}
	if err := domain.RequireText("message", request.Message, domain.MaxTextLength); err != nil {
		return task.Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (task.Result, error) {
		t, err := lockWithOwner(ctx, tx, reference)
		if err != nil {
			return task.Result{}, err
		}
		if err := request.check(ctx, tx, t.Summary, task.Return); err != nil {
			return task.Result{}, err
		}
		if err := task.Annotate(ctx, tx, t.Summary, task.Annotation{Review: new(request.review(tx, false))}); err != nil {
			return task.Result{}, err
		}
		if err := feed.Record(ctx, tx, feed.Fact{Type: feed.TaskChangesRequested, Task: t.ID, Summary: "asked for changes to"}); err != nil {
			return task.Result{}, err
		}
		event := dispatch.Draft{Type: dispatch.ContinuationRequested, Payload: request.Message, Facts: dispatch.Facts{ChangesRequested: true}}
		t, err = returnToOwner(ctx, tx, t.Summary, event)
		return task.Result{Task: t}, err
	})
}

// check refuses a verdict that the actor may not give, or that is on something else than what is in review now.
func (r ReviewRequest) check(ctx context.Context, tx *store.Tx, t task.Summary, verdict task.Action) error {
	if err := domain.FirstProblem(
		task.CheckTransition(t, verdict),
		task.CheckAttempt(t, r.Attempt),
		domain.CheckText("from", r.From, domain.MaxLineLength),
	); err != nil {
		return err
	}
	if domain.ValueOr(r.Revision, t.Revision) != t.Revision {
		return domain.Errorf(domain.RevisionConflict, "%s has changed since you saw it", t.ID).
			Next("sinaris task show %s", t.ID).With(domain.Details{Revision: t.Revision})
	}
	return mayReview(ctx, tx, t, r.From)
}

func (r ReviewRequest) review(tx *store.Tx, isApproved bool) task.Review {
	return task.Review{Approved: isApproved, Reviewer: tx.Actor.Name(), Message: domain.Prose(r.Message), CreatedAt: tx.Now}
}

// mayReview is the rule for reviewers: any person; or, if the workspace lets agents review, one from another conversation,
// unless a doubt holds the task.
func mayReview(ctx context.Context, tx *store.Tx, t task.Summary, conversation string) error {
	actor := tx.Actor
	switch err := actor.Require(domain.ReviewAny); {
	case err != nil && t.AwaitsPerson():
		return domain.Errorf(domain.Forbidden, "only a person may review %s: %s", t.ID, t.Doubts[0].Message).Next("%s", task.NextStepFor(t))
	case err == nil, actor.Workspace.Review != domain.AgentReview:
		return err
	}
	if actor.Session == nil {
		return domain.Errorf(domain.Forbidden, "an agent reviews as a session, so that its own work can be told from others'").
			Next("sinaris agent register --alias NAME")
	}
	isAuthor, err := tx.SessionWorkedOn(ctx, query.SessionWorkedOnParams{
		WorkspaceID: actor.Workspace.ID, SessionID: actor.Session.ID, TaskID: int64(t.ID), Conversation: conversation,
	})
	switch {
	case isAuthor:
		return domain.Errorf(domain.Forbidden, "this conversation worked on %s, so it may not review it", t.ID).
			Next("leave it to a session of another conversation, or to a person")
	case t.ReservedFor != "" && !t.IsKeptFor(actor):
		return reservedForAnother(t)
	}
	return err
}

// reviewOnOffer returns the first task that the actor could review and no one else is reviewing, or 0.
func reviewOnOffer(ctx context.Context, tx *store.Tx, but ...domain.TaskID) (domain.TaskID, error) {
	if !task.OffersReviews(tx.Actor) {
		return 0, nil
	}
	id, err := tx.TaskFindReview(ctx, query.TaskFindReviewParams{
		WorkspaceID: tx.Actor.Workspace.ID, LapsedBefore: tx.Actor.Workspace.LapsedBefore(tx.Now),
		SessionID: tx.Actor.Session.ID, Authors: tx.Actor.ClaimsFrom(), But: domain.Numbers(but),
	})
	return domain.TaskID(id), db.IgnoreMissing(err)
}

// takeReview keeps a task from other reviewers for one lease.
func takeReview(ctx context.Context, tx *store.Tx, t task.Task) (ClaimResult, error) {
	if err := mayReview(ctx, tx, t.Summary, ""); err != nil {
		return ClaimResult{}, err
	}
	if err := task.Reserve(ctx, tx, t.ID); err != nil {
		return ClaimResult{}, err
	}
	if !t.IsKeptFor(tx.Actor) {
		if err := feed.Record(ctx, tx, feed.Fact{Type: feed.TaskReviewClaimed, Task: t.ID, Summary: "began to review"}); err != nil {
			return ClaimResult{}, err
		}
	}
	t, err := task.Load(ctx, tx, t.ID)
	return claimOf(t), err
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

type voteData struct {
	Revision int32 `json:"revision"`
	Stage    int   `json:"stage"`
}

// voteFor adds the actor's yes, if a chain still needs one, and returns how the task then stands in it.
func voteFor(ctx context.Context, tx *store.Tx, t task.Summary, message string) (*approval.Standing, error) {
	before, err := task.ChainOf(ctx, tx, t)
	if before == nil || before.Status == approval.Approved {
		return before, err
	}
	after, err := approval.Cast(ctx, tx, task.Revised{ID: t.ID, Revision: t.Revision}.Matter(nil), *before, true, message)
	if err != nil || after.Status == approval.Approved {
		return &after, err
	}
	fact := feed.Fact{Type: feed.TaskEndorsed, Task: t.ID, Summary: "added an approval to", Data: voteData{t.Revision, before.Stage + 1}, IsAudited: true}
	return &after, feed.Record(ctx, tx, fact)
}
