package listing

import (
	"context"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// ListRequest selects tasks.
type ListRequest struct {
	domain.Page
	Filter
	Status task.Status `query:"status" enum:"open,deferred,in_progress,waiting,in_review,done,failed,cancelled"`
	Ready  bool        `query:"ready" doc:"Only tasks that are ready, in the order that claims take them."`
}

// position is where a page of tasks ended, in either order.
type position struct {
	Priority  int32     `json:"p"`
	CreatedAt time.Time `json:"t"`
	ID        int64     `json:"n"`
}

func beforeFirst() position {
	return position{Priority: task.FirstPriority - 1}
}

// List returns tasks by id, or the ready ones in the order that claims take them.
func (s *Service) List(ctx context.Context, actor domain.Actor, request ListRequest) (domain.List[task.Summary], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[task.Summary]{}, err
	}
	if request.Status != "" && !slices.Contains(task.Statuses(), request.Status) {
		return domain.List[task.Summary]{}, domain.Errorf(domain.Invalid, "there is no status %q", request.Status).
			Next("use one of %v", task.Statuses()).With(domain.Details{Field: "status"})
	}
	after := beforeFirst()
	limit, err := request.Open(&after)
	if err != nil {
		return domain.List[task.Summary]{}, err
	}
	tx := s.store.Direct(actor)
	m, err := request.resolve(ctx, tx)
	if err != nil {
		return domain.List[task.Summary]{}, err
	}

	list := listByID
	if request.Ready {
		list = listReady
	}
	rows, err := list(ctx, tx, m, request.Status, after, limit)
	if err != nil {
		return domain.List[task.Summary]{}, err
	}
	return domain.Cut(request.Page, task.SummariesOf(tx, rows), func(t task.Summary) position {
		return position{Priority: t.Priority, CreatedAt: t.CreatedAt, ID: int64(t.ID)}
	})
}

func listByID(ctx context.Context, tx *store.Tx, m match, status task.Status, after position, limit int32) ([]query.TaskSummary, error) {
	return tx.TaskListByID(ctx, query.TaskListByIDParams{
		WorkspaceID: tx.Actor.Workspace.ID, Status: domain.Optional(string(status)), AfterID: after.ID, MaxRows: limit,
		Search: m.search, Label: m.label, Priority: m.priority, OwnerID: m.owner, ParentID: m.parent, PhaseIDs: m.phases,
	})
}

func listReady(ctx context.Context, tx *store.Tx, m match, status task.Status, after position, limit int32) ([]query.TaskSummary, error) {
	return tx.TaskListReady(ctx, query.TaskListReadyParams{
		WorkspaceID: tx.Actor.Workspace.ID, Status: domain.Optional(string(status)),
		LapsedBefore:  tx.Actor.Workspace.LapsedBefore(tx.Now),
		AfterPriority: after.Priority, AfterCreatedAt: after.CreatedAt, AfterID: after.ID, MaxRows: limit,
		Search: m.search, Label: m.label, Priority: m.priority, OwnerID: m.owner, ParentID: m.parent, PhaseIDs: m.phases,
	})
}
