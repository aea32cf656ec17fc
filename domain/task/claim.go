package task

import (
	"context"
	"errors"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// ClaimRequest asks for a task.
type ClaimRequest struct {
	Task string `json:"task,omitempty" doc:"The task to claim. By default, the next that is ready."`
}

// errLookAgain ends a plain claim's transaction that found nothing certain to take.
var errLookAgain = errors.New("other writers have the tasks that looked ready")

// Claim gives the actor's session a task: the one named, or else the ready one with the highest priority,
// oldest first. A session that holds a task gets that task back, unless it names another.
func (s *Service) Claim(ctx context.Context, actor domain.Actor, request ClaimRequest) (Result, error) {
	actor, err := s.sessions.WithSession(ctx, actor)
	if err != nil {
		return Result{}, err
	}
	if request.Task != "" {
		return s.claim(ctx, actor, request.Task, lockNamed(request.Task))
	}
	for {
		result, err := s.claim(ctx, actor, "", lockNext)
		if !errors.Is(err, errLookAgain) {
			return result, err
		}
		// A ready task that is merely being edited was skipped, so wait for it before saying that there is none.
		next, err := s.Next(ctx, actor)
		if err != nil {
			return Result{}, err
		}
		result, err = s.claim(ctx, actor, "", lockIfReady(next.Task.ID.String()))
		if !errors.Is(err, errLookAgain) {
			return result, err
		}
	}
}

// picker locks a task that may be claimed, or says why there is none.
type picker func(context.Context, *store.Tx) (Task, error)

func (s *Service) claim(ctx context.Context, actor domain.Actor, wanted string, pick picker) (Result, error) {
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		// This also locks the session, so its claims take turns.
		if err := tx.SessionRenew(ctx, tx.Now, actor.Workspace.ID, actor.Session.ID); err != nil {
			return Result{}, err
		}
		held, err := tx.SessionHeldTask(ctx, actor.Workspace.ID, actor.Session.ID)
		if err == nil {
			return reclaim(ctx, tx, domain.TaskID(held), wanted)
		}
		if !db.IsMissing(err) {
			return Result{}, err
		}
		task, err := pick(ctx, tx)
		if err != nil {
			return Result{}, err
		}
		return startAttempt(ctx, tx, task)
	})
}

// reclaim answers a claim by a session that already holds a task.
func reclaim(ctx context.Context, tx *store.Tx, held domain.TaskID, wanted string) (Result, error) {
	if wanted != "" {
		id, err := resolveOptional(ctx, tx, wanted)
		if err != nil {
			return Result{}, err
		}
		if id != held {
			return Result{}, domain.Errorf(domain.SessionBusy, "%s already holds %s, and a session holds one task at a time", tx.Actor.Name(), held).
				Next("complete it, fail it, or run `sinaris task release %s`", held).With(domain.Details{Task: held})
		}
	}
	// The lock waits out a takeover that is about to commit.
	task, err := lock(ctx, tx, held.String())
	if err != nil {
		return Result{}, err
	}
	if wanted == "" && !task.IsOwnedBy(tx.Actor) {
		return Result{}, errLookAgain
	}
	return Result{task}, checkOwner(ctx, tx, task.Summary, Claim, nil)
}

func lockNext(ctx context.Context, tx *store.Tx) (Task, error) {
	id, err := tx.TaskLockNext(ctx, tx.Actor.Workspace.ID, tx.Actor.Workspace.LapsedBefore(tx.Now))
	if db.IsMissing(err) {
		return Task{}, errLookAgain
	}
	if err != nil {
		return Task{}, err
	}
	// The search saw leases as they were when it began.
	return ifReady(load(ctx, tx, domain.TaskID(id)))
}

func lockIfReady(reference string) picker {
	return func(ctx context.Context, tx *store.Tx) (Task, error) {
		return ifReady(lock(ctx, tx, reference))
	}
}

func ifReady(task Task, err error) (Task, error) {
	if err == nil && !task.Ready {
		return Task{}, errLookAgain
	}
	return task, err
}

// lockNamed waits for the task's lock, so that a refusal gives the true reason.
func lockNamed(reference string) picker {
	return func(ctx context.Context, tx *store.Tx) (Task, error) {
		task, err := lock(ctx, tx, reference)
		switch {
		case err != nil:
			return Task{}, err
		case task.Ready, task.Status == InProgress && task.Owner == nil:
			return task, nil
		case task.isHeldAt(tx.Now):
			return Task{}, alreadyClaimed(task.Summary, tx.Now)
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

func startAttempt(ctx context.Context, tx *store.Tx, task Task) (Result, error) {
	workspace := tx.Actor.Workspace.ID
	claimed := feed.Fact{Type: "task.claimed", Task: task.ID, Summary: "claimed", Data: claimData{task.Attempt + 1, task.OwnerAlias}}
	if task.Owner != nil {
		claimed.Summary = "took over from " + *task.OwnerAlias + " on"
		lapsed := query.AttemptEndParams{WorkspaceID: workspace, TaskID: int64(task.ID), Outcome: string(Lapsed), Now: tx.Now}
		if err := tx.AttemptEnd(ctx, lapsed); err != nil {
			return Result{}, err
		}
	}
	started := query.TaskStartAttemptParams{WorkspaceID: workspace, ID: int64(task.ID), SessionID: tx.Actor.Session.ID, Now: tx.Now}
	if err := tx.TaskStartAttempt(ctx, started); err != nil {
		return Result{}, err
	}
	if err := feed.Record(ctx, tx, claimed); err != nil {
		return Result{}, err
	}
	return resultOf(ctx, tx, task.ID)
}
