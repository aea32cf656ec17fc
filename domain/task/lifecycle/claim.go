package lifecycle

import (
	"context"
	"errors"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
)

// ClaimRequest asks for a task.
type ClaimRequest struct {
	Task string `json:"task,omitempty" doc:"The task to claim. By default, the next that is ready."`
}

// ClaimResult is the task that a claim gives.
type ClaimResult struct {
	Task        task.Task `json:"task"`
	Review      bool      `json:"review,omitempty" doc:"Whether it is another session's work, to approve or to ask for changes to."`
	AlreadyHeld bool      `json:"already_held,omitempty" doc:"Whether the session held it before this claim."`
	Warnings    []string  `json:"warnings,omitempty" doc:"What may get in the way, such as paths that another session is working on."`
}

func claimOf(t task.Task) ClaimResult {
	return ClaimResult{Task: t, Review: t.Status == task.InReview}
}

// errLookAgain ends a plain claim's transaction that found nothing certain to take.
var errLookAgain = errors.New("other writers have the tasks that looked ready")

// Claim gives the actor's session a task: the one named, or else the one that [Service.Next] would.
// A session that holds a task gets that task back, unless it names another.
func (s *Service) Claim(ctx context.Context, actor domain.Actor, request ClaimRequest) (ClaimResult, error) {
	actor, err := s.sessions.WithSession(ctx, actor)
	if err != nil {
		return ClaimResult{}, err
	}
	if request.Task != "" {
		return s.claim(ctx, actor, request.Task, lockNamed(request.Task))
	}
	result, err := s.claim(ctx, actor, "", lockNext)
	for errors.Is(err, errLookAgain) {
		// A ready task that is merely being edited was skipped, so wait for it before saying that there is none.
		if result, err = s.Next(ctx, actor); err == nil {
			result, err = s.claim(ctx, actor, "", lockIfOffered(result.Task.ID))
		}
	}
	return result, err
}

// picker locks a task that may be claimed, or says why there is none.
type picker func(context.Context, *store.Tx) (task.Task, error)

func (s *Service) claim(ctx context.Context, actor domain.Actor, wanted string, pick picker) (ClaimResult, error) {
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (ClaimResult, error) {
		// This also locks the session, so its claims take turns.
		if err := agent.Renew(ctx, tx, actor.Session.ID); err != nil {
			return ClaimResult{}, err
		}
		own, err := tx.SessionOwnTask(ctx, actor.Workspace.ID, actor.Session.ID, task.OffersReviews(actor))
		switch {
		case db.IsMissing(err):
		case err != nil:
			return ClaimResult{}, err
		case task.Status(own.Status) == task.InProgress:
			return reclaim(ctx, tx, domain.TaskID(own.ID), wanted)
		case wanted == "":
			pick = lockIfOffered(domain.TaskID(own.ID))
		}
		t, err := pick(ctx, tx)
		if err != nil {
			return ClaimResult{}, err
		}
		if err := checkAuthor(actor, t); err != nil {
			return ClaimResult{}, err
		}
		if t.Status == task.InReview {
			return takeReview(ctx, tx, t)
		}
		return takeWork(ctx, tx, t, wanted != "")
	})
}

// reclaim answers a claim by a session that already holds a task.
func reclaim(ctx context.Context, tx *store.Tx, held domain.TaskID, wanted string) (ClaimResult, error) {
	if wanted != "" {
		id, err := task.ResolveOptional(ctx, tx, wanted)
		if err != nil {
			return ClaimResult{}, err
		}
		if id != held {
			return ClaimResult{}, domain.Errorf(domain.SessionBusy, "%s already holds %s, and a session holds one task at a time", tx.Actor.Name(), held).
				Next("complete it, fail it, or run `sinaris task release %s`", held).With(domain.Details{Task: held})
		}
	}
	// The lock waits out a takeover that is about to commit.
	t, err := task.Lock(ctx, tx, held.String())
	if err != nil {
		return ClaimResult{}, err
	}
	if wanted == "" && !t.IsHeldBy(tx.Actor) {
		return ClaimResult{}, errLookAgain
	}
	return ClaimResult{Task: t, AlreadyHeld: true}, task.CheckOwner(ctx, tx, t.Summary, task.Claim, nil)
}

func lockNext(ctx context.Context, tx *store.Tx) (task.Task, error) {
	if review, err := reviewOnOffer(ctx, tx); err != nil {
		return task.Task{}, err
	} else if review != 0 {
		return lockIfOffered(review)(ctx, tx)
	}
	id, err := tx.TaskLockNext(ctx, tx.Actor.Workspace.ID, tx.Actor.ClaimsFrom(), tx.Actor.Workspace.LapsedBefore(tx.Now))
	if db.IsMissing(err) {
		return task.Task{}, errLookAgain
	}
	if err != nil {
		return task.Task{}, err
	}
	// The search saw leases as they were when it began.
	t, err := task.Load(ctx, tx, domain.TaskID(id))
	if err == nil && !t.Ready {
		err = errLookAgain
	}
	return t, err
}

// lockIfOffered takes a task that a search has offered, if it still stands so.
func lockIfOffered(id domain.TaskID) picker {
	return func(ctx context.Context, tx *store.Tx) (task.Task, error) {
		t, err := task.Lock(ctx, tx, id.String())
		isFreeReview := t.Status == task.InReview && t.ReservedFor == ""
		isOnOffer := t.Ready || t.IsKeptFor(tx.Actor) || isFreeReview
		if err == nil && (!isOnOffer || t.AwaitsPerson()) {
			err = errLookAgain
		}
		return t, err
	}
}

// lockNamed waits for the task's lock, so that a refusal gives the true reason.
func lockNamed(reference string) picker {
	return func(ctx context.Context, tx *store.Tx) (task.Task, error) {
		t, err := task.Lock(ctx, tx, reference)
		switch {
		case err != nil:
			return task.Task{}, err
		case t.Ready, t.IsKeptFor(tx.Actor), t.Status == task.InProgress && t.Owner == nil:
			return t, nil
		case t.IsHeldAt(tx.Now):
			return task.Task{}, alreadyClaimed(t.Summary, tx.Now)
		case t.ReservedFor != "" && !t.Blocked:
			return task.Task{}, reservedForAnother(t.Summary)
		case t.Status == task.InReview && task.OffersReviews(tx.Actor):
			return t, nil
		case !t.Status.Allows(task.Claim):
			return task.Task{}, task.CheckTransition(t.Summary, task.Claim)
		}
		reasons, err := diagnosis.Waits(ctx, tx, t.Summary)
		if err != nil {
			return task.Task{}, err
		}
		cause := t.ID.String() + " waits for other tasks"
		if len(reasons) > 0 { // Its blocker may have finished since the task was read.
			cause = reasons[0].Message
		}
		return task.Task{}, domain.Errorf(domain.NotReady, "%s", cause).Next("sinaris why %s", t.ID)
	}
}

func alreadyClaimed(t task.Summary, now time.Time) error {
	return domain.Errorf(domain.AlreadyClaimed, "%s holds %s, and keeps it for %s more if it stays silent",
		*t.OwnerAlias, t.ID, t.LeaseExpiresAt.Sub(now).Round(time.Second)).
		Next("claim another task; if this one is stuck, %s", task.HowToForce(t.ID)).
		With(domain.Details{Owner: t.Owner.String()})
}

type claimData struct {
	Attempt int32 `json:"attempt"`
	// TakenFrom is the alias of the session whose lease had lapsed.
	TakenFrom *string `json:"taken_from,omitempty"`
}

// takeWork starts an attempt. Work that has come back to the session is no new claim, and nothing holds it back.
func takeWork(ctx context.Context, tx *store.Tx, t task.Task, isNamed bool) (ClaimResult, error) {
	isNew := !t.IsKeptFor(tx.Actor)
	if isNew {
		if err := checkReviewLimit(ctx, tx, isNamed); err != nil {
			return ClaimResult{}, err
		}
	}
	overlaps, err := lockOverlaps(ctx, tx, t)
	if err != nil {
		return ClaimResult{}, err
	}
	if len(overlaps) > 0 && isNew && !isNamed {
		return ClaimResult{}, errLookAgain
	}

	claimed := feed.Fact{Type: feed.TaskClaimed, Task: t.ID, Summary: "claimed", Data: claimData{t.Attempt + 1, t.OwnerAlias}}
	if t.Owner != nil {
		claimed.Summary = "took over from " + *t.OwnerAlias + " on"
		if err := task.EndAttempt(ctx, tx, t.ID, task.Lapsed); err != nil {
			return ClaimResult{}, err
		}
	}
	if err := task.StartAttempt(ctx, tx, t.ID, tx.Actor.Session.ID, false, claimed); err != nil {
		return ClaimResult{}, err
	}
	t, err = task.Load(ctx, tx, t.ID)
	return ClaimResult{Task: t, Warnings: domain.Map(overlaps, func(reason diagnosis.Reason) string { return reason.Message })}, err
}
