package pipeline

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// StartRequest begins a run, as the actor's session.
type StartRequest struct {
	Pipeline string `json:"pipeline"`
	Goal     string `json:"goal"`
	Task     string `json:"task,omitempty" doc:"The task that it works on, which the session must hold."`
	Steps    []Step `json:"steps"`
}

// Start records a new run.
func (s *Service) Start(ctx context.Context, actor domain.Actor, request StartRequest) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	if err := domain.FirstProblem(
		domain.RequireText("pipeline", request.Pipeline, domain.MaxNameLength),
		domain.RequireText("goal", request.Goal, domain.MaxNoteLength),
		CheckGraph(request.Steps),
	); err != nil {
		return Result{}, err
	}
	if actor.Session == nil {
		return Result{}, domain.Errorf(domain.Invalid, "a run needs a session").Next("register one, and name it in Sinaris-Session")
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (_ Result, err error) {
		params := query.PipelineRunCreateParams{
			WorkspaceID: actor.Workspace.ID, Pipeline: request.Pipeline, Goal: domain.Prose(request.Goal), SessionID: actor.Session.ID, Now: tx.Now,
		}
		if params.TaskID, err = heldTask(ctx, tx, request.Task); err != nil {
			return Result{}, err
		}
		if params.ID, err = tx.NextNumber(ctx, "pipeline_run"); err != nil {
			return Result{}, err
		}
		if err := tx.PipelineRunCreate(ctx, params); err != nil {
			return Result{}, err
		}
		run := Summary{ID: domain.PipelineRunID(params.ID), Session: params.SessionID}
		if err := run.saveSteps(ctx, tx, request.Steps); err != nil {
			return Result{}, err
		}
		return run.tell(ctx, tx, feed.PipelineStarted, "started")
	})
}

func heldTask(ctx context.Context, tx *store.Tx, reference string) (id *int64, err error) {
	if reference == "" {
		return id, nil
	}
	detail, err := task.DetailOf(ctx, tx, reference)
	if err == nil && domain.ValueOr(detail.Task.Owner, uuid.Nil) != tx.Actor.Session.ID {
		err = domain.Errorf(domain.NotOwner, "this session does not hold %s", detail.Task.ID).Next("claim it first")
	}
	return new(int64(detail.Task.ID)), err
}

// MayResume refuses a run that has come to its end.
func (r Summary) MayResume() error {
	if r.Status != Running && !r.IsResumable() {
		return r.refuse("be resumed")
	}
	return nil
}

// Resume lets a run that stopped short go on, and shuts out any process that still has it.
func (s *Service) Resume(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	return change(ctx, s, actor, id, func(tx *store.Tx, run Summary) (Result, error) {
		if err := run.MayResume(); err != nil {
			return Result{}, err
		}
		if err := run.checkSession(actor); err != nil {
			return Result{}, err
		}
		run.Turn, run.Failure = run.Turn+1, ""
		if err := run.save(ctx, tx, Running); err != nil {
			return Result{}, err
		}
		return run.tell(ctx, tx, feed.PipelineResumed, "resumed")
	})
}

// Cancel stops a run at its next report.
func (s *Service) Cancel(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	return change(ctx, s, actor, id, func(tx *store.Tx, run Summary) (Result, error) {
		if run.author != actor.UserID {
			if err := actor.Require(domain.Steer); err != nil {
				return Result{}, err
			}
		}
		if run.stored != Running {
			return Result{}, run.refuse("be cancelled")
		}
		if err := run.save(ctx, tx, Cancelled); err != nil {
			return Result{}, err
		}
		return run.tell(ctx, tx, feed.PipelineCancelled, "cancelled")
	})
}
