package task

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// ClaimRequest asks for a task.
type ClaimRequest struct {
	Task string `json:"task,omitempty" doc:"The task to claim. By default, the next that is ready."`
}

// ClaimResult is the task that a claim gives.
type ClaimResult struct {
	Task     Task     `json:"task"`
	Review   bool     `json:"review,omitempty" doc:"Whether it is another session's work, to approve or to ask for changes to."`
	Warnings []string `json:"warnings,omitempty" doc:"What may get in the way, such as paths that another session is working on."`
}

func claimOf(task Task) ClaimResult {
	return ClaimResult{Task: task, Review: task.Status == InReview}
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
type picker func(context.Context, *store.Tx) (Task, error)

func (s *Service) claim(ctx context.Context, actor domain.Actor, wanted string, pick picker) (ClaimResult, error) {
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (ClaimResult, error) {
		// This also locks the session, so its claims take turns.
		if err := agent.Renew(ctx, tx, actor.Session.ID); err != nil {
			return ClaimResult{}, err
		}
		own, err := tx.SessionOwnTask(ctx, actor.Workspace.ID, actor.Session.ID, offersReviews(actor))
		switch {
		case db.IsMissing(err):
		case err != nil:
			return ClaimResult{}, err
		case Status(own.Status) == InProgress:
			return reclaim(ctx, tx, domain.TaskID(own.ID), wanted)
		case wanted == "":
			pick = lockIfOffered(domain.TaskID(own.ID))
		}
		task, err := pick(ctx, tx)
		if err != nil {
			return ClaimResult{}, err
		}
		if err := checkAuthor(actor, task); err != nil {
			return ClaimResult{}, err
		}
		if task.Status == InReview {
			return takeReview(ctx, tx, task)
		}
		return takeWork(ctx, tx, task, wanted != "")
	})
}

// reclaim answers a claim by a session that already holds a task.
func reclaim(ctx context.Context, tx *store.Tx, held domain.TaskID, wanted string) (ClaimResult, error) {
	if wanted != "" {
		id, err := resolveOptional(ctx, tx, wanted)
		if err != nil {
			return ClaimResult{}, err
		}
		if id != held {
			return ClaimResult{}, domain.Errorf(domain.SessionBusy, "%s already holds %s, and a session holds one task at a time", tx.Actor.Name(), held).
				Next("complete it, fail it, or run `sinaris task release %s`", held).With(domain.Details{Task: held})
		}
	}
	// The lock waits out a takeover that is about to commit.
	task, err := lock(ctx, tx, held.String())
	if err != nil {
		return ClaimResult{}, err
	}
	if wanted == "" && !task.IsHeldBy(tx.Actor) {
		return ClaimResult{}, errLookAgain
	}
	return claimOf(task), checkOwner(ctx, tx, task.Summary, Claim, nil)
}

func lockNext(ctx context.Context, tx *store.Tx) (Task, error) {
	if review, err := reviewOnOffer(ctx, tx); err != nil {
		return Task{}, err
	} else if review != 0 {
		return lockIfOffered(review)(ctx, tx)
	}
	id, err := tx.TaskLockNext(ctx, tx.Actor.Workspace.ID, tx.Actor.ClaimsFrom(), tx.Actor.Workspace.LapsedBefore(tx.Now))
	if db.IsMissing(err) {
		return Task{}, errLookAgain
	}
	if err != nil {
		return Task{}, err
	}
	// The search saw leases as they were when it began.
	task, err := load(ctx, tx, domain.TaskID(id))
	if err == nil && !task.Ready {
		err = errLookAgain
	}
	return task, err
}

// lockIfOffered takes a task that a search has offered, if it still stands so.
func lockIfOffered(id domain.TaskID) picker {
	return func(ctx context.Context, tx *store.Tx) (Task, error) {
		task, err := lock(ctx, tx, id.String())
		isFreeReview := task.Status == InReview && task.ReservedFor == ""
		if err == nil && !task.Ready && !task.isKeptFor(tx.Actor) && !isFreeReview {
			err = errLookAgain
		}
		return task, err
	}
}

// lockNamed waits for the task's lock, so that a refusal gives the true reason.
func lockNamed(reference string) picker {
	return func(ctx context.Context, tx *store.Tx) (Task, error) {
		task, err := lock(ctx, tx, reference)
		switch {
		case err != nil:
			return Task{}, err
		case task.Ready, task.isKeptFor(tx.Actor), task.Status == InProgress && task.Owner == nil:
			return task, nil
		case task.isHeldAt(tx.Now):
			return Task{}, alreadyClaimed(task.Summary, tx.Now)
		case task.ReservedFor != "" && !task.Blocked:
			return Task{}, reservedForAnother(task.Summary)
		case task.Status == InReview && offersReviews(tx.Actor):
			return task, nil
		case !task.Status.Allows(Claim):
			return Task{}, checkTransition(task.Summary, Claim)
		}
		reasons, err := reasonsFor(ctx, tx, task.Summary)
		if err != nil {
			return Task{}, err
		}
		cause := task.ID.String() + " waits for other tasks"
		if len(reasons) > 0 { // Its blocker may have finished since the task was read.
			cause = reasons[0].Message
		}
		return Task{}, domain.Errorf(domain.NotReady, "%s", cause).Next("sinaris why %s", task.ID)
	}
}

func alreadyClaimed(task Summary, now time.Time) error {
	return domain.Errorf(domain.AlreadyClaimed, "%s holds %s, and keeps it for %s more if it stays silent",
		*task.OwnerAlias, task.ID, task.LeaseExpiresAt.Sub(now).Round(time.Second)).
		Next("claim another task; if this one is stuck, %s", howToForce(task.ID)).
		With(domain.Details{Owner: task.Owner.String()})
}

type claimData struct {
	Attempt int32 `json:"attempt"`
	// TakenFrom is the alias of the session whose lease had lapsed.
	TakenFrom *string `json:"taken_from,omitempty"`
}

// takeWork starts an attempt. Work that has come back to the session is no new claim, and nothing holds it back.
func takeWork(ctx context.Context, tx *store.Tx, task Task, isNamed bool) (ClaimResult, error) {
	isNew := !task.isKeptFor(tx.Actor)
	if isNew {
		if err := checkReviewLimit(ctx, tx, isNamed); err != nil {
			return ClaimResult{}, err
		}
	}
	overlaps, err := lockOverlaps(ctx, tx, task)
	if err != nil {
		return ClaimResult{}, err
	}
	if len(overlaps) > 0 && isNew && !isNamed {
		return ClaimResult{}, errLookAgain
	}

	claimed := feed.Fact{Type: "task.claimed", Task: task.ID, Summary: "claimed", Data: claimData{task.Attempt + 1, task.OwnerAlias}}
	if task.Owner != nil {
		claimed.Summary = "took over from " + *task.OwnerAlias + " on"
		lapsed := query.AttemptEndParams{WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(task.ID), Outcome: string(Lapsed), Now: tx.Now}
		if err := tx.AttemptEnd(ctx, lapsed); err != nil {
			return ClaimResult{}, err
		}
	}
	if err := startAttempt(ctx, tx, task.ID, tx.Actor.Session.ID, false, claimed); err != nil {
		return ClaimResult{}, err
	}
	task, err = load(ctx, tx, task.ID)
	return ClaimResult{Task: task, Warnings: domain.Map(overlaps, func(reason Reason) string { return reason.Message })}, err
}

func startAttempt(ctx context.Context, tx *store.Tx, id domain.TaskID, session uuid.UUID, comesBack bool, fact feed.Fact) error {
	err := tx.TaskStartAttempt(ctx, query.TaskStartAttemptParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(id), SessionID: session, ComesBack: comesBack, Now: tx.Now,
	})
	if err != nil {
		return err
	}
	return feed.Record(ctx, tx, fact)
}
