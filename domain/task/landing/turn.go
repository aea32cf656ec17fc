package landing

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// TurnLength is how long a turn to land lasts unless it is renewed, and so how long one that was killed holds others up.
const TurnLength = 30 * time.Second

// TurnRequest takes or renews the workspace's one turn to land.
type TurnRequest struct {
	Turn    uuid.UUID `json:"turn" doc:"An id that the client makes up for this landing."`
	Content string    `json:"content,omitempty" doc:"The digest of what is being landed, as a completion reports it."`
}

// EndTurnRequest gives the turn up.
type EndTurnRequest struct {
	TurnRequest
	Landed *task.Landed       `json:"landed,omitempty" doc:"Absent if the landing failed."`
	Change *task.ChangeReport `json:"change,omitempty" doc:"What has landed. It replaces the change of a done task, if that was another."`
}

// TakeTurn lets the actor land a task, unless another landing is under way.
func (s *Service) TakeTurn(ctx context.Context, actor domain.Actor, reference string, request TurnRequest) (task.Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return task.Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (task.Result, error) {
		t, err := task.Find(ctx, tx, reference)
		if err != nil {
			return task.Result{}, err
		}
		if err := request.mayLand(ctx, tx, t.Summary); err != nil {
			return task.Result{}, err
		}
		holder, err := tx.LandingTake(ctx, query.LandingTakeParams{
			WorkspaceID: actor.Workspace.ID, TaskID: int64(t.ID), Turn: request.Turn, ExpiresAt: tx.Now.Add(TurnLength), Now: tx.Now,
		})
		if other := domain.TaskID(holder.TaskID); err == nil && holder.Turn != request.Turn {
			err = domain.Errorf(domain.AlreadyClaimed, "%s is being landed, and a workspace lands one task at a time", other).
				Next("try again shortly").With(domain.Details{Task: other})
		}
		return task.Result{Task: t}, err
	})
}

// mayLand keeps a landing from getting round a review.
func (r TurnRequest) mayLand(ctx context.Context, tx *store.Tx, t task.Summary) error {
	switch {
	case t.Status == task.Done:
		return r.checkReviewed(ctx, tx, t)
	case t.Status == task.InProgress && tx.Actor.Workspace.Review == domain.NoReview:
		return task.CheckOwner(ctx, tx, t, "land", nil)
	default:
		return domain.Errorf(domain.InvalidTransition, "cannot land %s, because it is %s", t.ID, t.Status.Words()).Next("land it once it is done")
	}
}

// checkReviewed lets an agent land only the content that was approved, if any was.
func (r TurnRequest) checkReviewed(ctx context.Context, tx *store.Tx, t task.Summary) error {
	last, err := task.AttemptsOf(ctx, tx, t.ID, 1)
	if err != nil || len(last) == 0 || last[0].Review == nil {
		return err
	}
	if may, err := task.MayBypassReview(ctx, tx, domain.ReviewAny); may || err != nil {
		return err
	}
	if reviewed := domain.ValueOr(last[0].Change, task.Change{}).Content; reviewed == "" || reviewed != r.Content {
		return domain.Errorf(domain.ApprovalRequired, "the work of %s has changed since it was reviewed", t.ID).
			Next("a person, or under a chain an admin, lands it as it is; or run `sinaris task reopen %s`, and complete it again", t.ID)
	}
	return nil
}

// recordChange keeps a task's diff true when work was added after its completion. What was reviewed is replaced only by whoever may bypass a review.
func (r EndTurnRequest) recordChange(ctx context.Context, tx *store.Tx, t task.Task) error {
	if r.Change == nil || t.Status != task.Done {
		return nil
	}
	last, err := task.AttemptsOf(ctx, tx, t.ID, 1)
	if err != nil || len(last) == 0 || domain.ValueOr(last[0].Change, task.Change{}).Content == r.Change.Content {
		return err
	}
	if err := (TurnRequest{Content: r.Change.Content}).checkReviewed(ctx, tx, t.Summary); err != nil {
		return err
	}
	if err := task.ReplaceChange(ctx, tx, t, *r.Change); err != nil {
		return err
	}
	return feed.Record(ctx, tx, feed.Fact{Type: feed.TaskUpdated, Task: t.ID, Summary: "recorded what changed after the completion of"})
}

// EndTurn ends a landing, and records where the work went if it did.
func (s *Service) EndTurn(ctx context.Context, actor domain.Actor, reference string, request EndTurnRequest) (task.Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return task.Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (task.Result, error) {
		t, err := task.Lock(ctx, tx, reference)
		if err != nil {
			return task.Result{}, err
		}
		landed := request.Landed
		if err := tx.LandingEnd(ctx, actor.Workspace.ID, request.Turn); err != nil || landed == nil {
			return task.Result{Task: t}, err
		}
		if err := domain.RequireText("branch", landed.Branch, domain.MaxTitleLength); err != nil {
			return task.Result{}, err
		}
		if err := proof.CheckCommit(landed.Commit); err != nil {
			return task.Result{}, err
		}
		if err := request.recordChange(ctx, tx, t); err != nil {
			return task.Result{}, err
		}
		if err := task.Annotate(ctx, tx, t.Summary, task.Annotation{Landed: landed}); err != nil {
			return task.Result{}, err
		}
		return task.Result{Task: t}, feed.Record(ctx, tx, feed.Fact{Type: feed.TaskLanded, Task: t.ID, Summary: "landed", Data: landed})
	})
}
