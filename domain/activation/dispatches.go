package activation

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
)

// DispatchesRequest selects dispatches.
type DispatchesRequest struct {
	domain.Page
	To    string         `query:"to" doc:"Only those for this session."`
	Task  string         `query:"task" doc:"Only those about this task."`
	State dispatch.State `query:"state" enum:"queued,delivering,delivered,failed,dropped"`
}

// Dispatches lists them, newest first.
func (s *Service) Dispatches(ctx context.Context, actor domain.Actor, request DispatchesRequest) (list domain.List[dispatch.Dispatch], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	task, isTask := domain.ParseTaskID(request.Task)
	if !isTask && request.Task != "" {
		return list, domain.Errorf(domain.Invalid, "%.100q is not a task id", request.Task).Next("write it as T-12").With(domain.Details{Field: "task"})
	}
	params := query.DispatchListParams{Before: uuid.Max, TaskID: domain.Optional(int64(task)), State: domain.Optional(string(request.State))}
	if params.MaxRows, err = request.Open(&params.Before); err != nil {
		return list, err
	}
	tx := s.store.Direct(actor)
	if request.To != "" {
		session, err := agent.Find(ctx, tx, request.To)
		if err != nil {
			return list, err
		}
		params.SessionID = &session.ID
	}
	dispatches, err := listDispatches(ctx, tx, params)
	if err != nil {
		return list, err
	}
	return domain.Cut(request.Page, dispatches, func(d dispatch.Dispatch) uuid.UUID { return d.ID })
}

func listDispatches(ctx context.Context, tx *store.Tx, params query.DispatchListParams) ([]dispatch.Dispatch, error) {
	params.WorkspaceID = tx.Actor.Workspace.ID
	rows, err := tx.DispatchList(ctx, params)
	if err != nil {
		return nil, err
	}
	return dispatch.Of(rows...)
}
