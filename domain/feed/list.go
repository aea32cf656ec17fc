package feed

import (
	"context"
	"log/slog"
	"math"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Service reads and follows feeds. Followers hear of new events only while [Service.Run] runs.
type Service struct {
	store   *store.Store
	log     *slog.Logger
	topics  *topics
	changes changes
}

// NewService returns the service.
func NewService(store *store.Store, log *slog.Logger) *Service {
	return &Service{store: store, log: log, topics: newTopics()}
}

// ListRequest selects events.
type ListRequest struct {
	domain.Page
	After  int64  `query:"after" doc:"Start after this seq."`
	Task   string `query:"task" doc:"Only the events of this task."`
	About  string `query:"about" doc:"Only what the session with this id or alias did, or was sent."`
	Kind   string `query:"kind" doc:"Only the types that start with this word, such as task, session, dispatch or wake."`
	Newest bool   `query:"newest" doc:"Start from the newest event and go back."`
}

// List returns events in order of seq.
func (s *Service) List(ctx context.Context, actor domain.Actor, request ListRequest) (domain.List[Event], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Event]{}, err
	}
	task, err := request.check()
	if err != nil {
		return domain.List[Event]{}, err
	}
	position := request.After
	if request.Newest {
		position = math.MaxInt64
	}
	limit, err := request.Open(&position)
	if err != nil {
		return domain.List[Event]{}, err
	}
	if err := s.drain(ctx); err != nil {
		return domain.List[Event]{}, err
	}

	session, err := request.session(ctx, s.store.Direct(actor))
	if err != nil {
		return domain.List[Event]{}, err
	}

	var events []Event
	if request.Newest {
		events, err = s.before(ctx, query.EventListBeforeParams{
			WorkspaceID: actor.Workspace.ID, Before: position, TaskID: task, Session: session, Kind: domain.Optional(request.Kind), MaxRows: limit,
		})
	} else {
		events, err = s.after(ctx, query.EventListAfterParams{
			WorkspaceID: actor.Workspace.ID, After: position, TaskID: task, Session: session, Kind: domain.Optional(request.Kind), MaxRows: limit,
		})
	}
	if err != nil {
		return domain.List[Event]{}, err
	}
	return domain.Cut(request.Page, events, func(event Event) int64 { return event.Seq })
}

// check returns the task to filter by, if there is one.
func (r ListRequest) check() (*int64, error) {
	if r.After < 0 || (r.After > 0 && r.Newest) {
		return nil, domain.Errorf(domain.Invalid, "after must be 0 or more, and does not go with newest").
			Next("pass the seq of the last event that you saw").With(domain.Details{Field: "after"})
	}
	task, ok := domain.ParseTaskID(r.Task)
	if !ok && r.Task != "" {
		return nil, domain.Errorf(domain.Invalid, "%q is not a task id", r.Task).
			Next("write it as T-12").With(domain.Details{Field: "task"})
	}
	return domain.Optional(int64(task)), domain.FirstProblem(
		domain.CheckText("about", r.About, domain.MaxNameLength),
		domain.CheckText("kind", r.Kind, domain.MaxNameLength),
	)
}

// session returns the id of the session to filter by, if there is one.
func (r ListRequest) session(ctx context.Context, tx *store.Tx) (*string, error) {
	if r.About == "" || uuid.Validate(r.About) == nil {
		return domain.Optional(strings.ToLower(r.About)), nil
	}
	session, err := tx.SessionGetByAlias(ctx, tx.Actor.Workspace.ID, r.About)
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no session %q", r.About).Next("sinaris agent list")
	}
	return new(session.ID.String()), err
}

// Head returns the seq of the workspace's newest event.
func (s *Service) Head(ctx context.Context, actor domain.Actor) (int64, error) {
	if err := actor.Require(domain.Read); err != nil {
		return 0, err
	}
	if err := s.drain(ctx); err != nil {
		return 0, err
	}
	return s.store.Direct(actor).EventHead(ctx, actor.Workspace.ID)
}

// Get returns an event that is in the log, for a use case that answers for the permission.
func Get(ctx context.Context, tx *store.Tx, workspace uuid.UUID, seq int64) (Event, error) {
	rows, err := tx.EventListAfter(ctx, query.EventListAfterParams{WorkspaceID: workspace, After: seq - 1, MaxRows: 1})
	if err != nil {
		return Event{}, err
	}
	if len(rows) == 0 {
		return Event{}, domain.Errorf(domain.NotFound, "there is no event %d", seq)
	}
	events, err := eventsOf(rows)
	if err != nil {
		return Event{}, err
	}
	return events[0], nil
}

func (s *Service) after(ctx context.Context, params query.EventListAfterParams) ([]Event, error) {
	rows, err := s.store.Direct(domain.Hub()).EventListAfter(ctx, params)
	if err != nil {
		return nil, err
	}
	return eventsOf(rows)
}

func (s *Service) before(ctx context.Context, params query.EventListBeforeParams) ([]Event, error) {
	rows, err := s.store.Direct(domain.Hub()).EventListBefore(ctx, params)
	if err != nil {
		return nil, err
	}
	return eventsOf(rows)
}
