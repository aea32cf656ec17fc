package plan

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// PhaseStatus is where a phase stands among its milestone's.
type PhaseStatus string

// A phase has ended while each of its tasks is done, cancelled or deferred. The first that has not is current.
const (
	PhaseUpcoming PhaseStatus = "upcoming"
	PhaseCurrent  PhaseStatus = "current"
	PhaseEnded    PhaseStatus = "ended"
)

// Phase is one design, and the tasks that come from it.
type Phase struct {
	ID        domain.PhaseID     `json:"id"`
	Key       string             `json:"key"`
	Title     string             `json:"title"`
	Status    PhaseStatus        `json:"status" enum:"upcoming,current,ended"`
	Milestone domain.MilestoneID `json:"milestone"`
	Proposal  *domain.ProposalID `json:"proposal"`
	Order     int32              `json:"order" doc:"Its place in its milestone: lower runs first."`
	WaitsFor  *domain.PhaseID    `json:"waits_for" doc:"While it is upcoming: its milestone's current phase."`
	Progress  Progress           `json:"progress"`
	Path      string             `json:"path"`
	Revision  int32              `json:"revision"`
	CreatedAt time.Time          `json:"created_at"`
	UpdatedAt time.Time          `json:"updated_at"`

	rank int32
}

// PhaseDetail is a phase with its tasks and its design.
type PhaseDetail struct {
	Phase        Phase           `json:"phase"`
	Tasks        []task.Summary  `json:"tasks" nullable:"false"`
	Outside      []task.Summary  `json:"outside" nullable:"false" doc:"The tasks elsewhere that its own depend on."`
	CriticalPath []domain.TaskID `json:"critical_path" nullable:"false" doc:"The chain of dependencies with the most work left, first task first."`
	Document     Document        `json:"document"`
}

// PhaseListRequest selects phases.
type PhaseListRequest struct {
	domain.Page
	Milestone string `query:"milestone" doc:"Only this milestone's, by id or key."`
}

// ListPhases returns phases by milestone, in the order that they run.
func (s *Service) ListPhases(ctx context.Context, actor domain.Actor, request PhaseListRequest) (domain.List[Phase], error) {
	type position struct {
		Milestone int64 `json:"m"`
		Rank      int32 `json:"r"`
		ID        int64 `json:"n"`
	}
	return read(ctx, s, actor, func(tx *store.Tx) (list domain.List[Phase], err error) {
		var after position
		limit, err := request.Open(&after)
		if err != nil {
			return list, err
		}
		params := query.PhaseListParams{AfterMilestoneID: after.Milestone, AfterRank: after.Rank, AfterID: after.ID, MaxRows: &limit}
		if request.Milestone != "" {
			milestone, err := lookup.Milestone(ctx, tx, request.Milestone)
			if err != nil {
				return list, err
			}
			params.MilestoneIDs = []int64{milestone.ID}
		}
		phases, err := loadPhases(ctx, tx, params)
		if err != nil {
			return list, err
		}
		return domain.Cut(request.Page, phases, func(p Phase) position { return position{int64(p.Milestone), p.rank, int64(p.ID)} })
	})
}

// ShowPhase returns a phase with its tasks and its design.
func (s *Service) ShowPhase(ctx context.Context, actor domain.Actor, reference string, request ShowRequest) (PhaseDetail, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (detail PhaseDetail, err error) {
		if detail.Phase, err = findPhase(ctx, tx, reference); err != nil {
			return detail, err
		}
		if detail.Tasks, err = task.OfPhase(ctx, tx, detail.Phase.ID); err != nil {
			return detail, err
		}
		if detail.Outside, err = task.Outside(ctx, tx, detail.Tasks); err != nil {
			return detail, err
		}
		detail.CriticalPath = criticalPath(detail.Tasks, detail.Outside)
		detail.Document, err = request.load(ctx, tx, document.PhaseKind, detail.Phase.Key)
		return detail, err
	})
}

func findPhase(ctx context.Context, tx *store.Tx, reference string) (Phase, error) {
	row, err := lookup.Phase(ctx, tx, reference)
	if err != nil {
		return Phase{}, err
	}
	phases, err := loadPhases(ctx, tx, query.PhaseListParams{ID: &row.ID})
	if err != nil {
		return Phase{}, err
	}
	return phases[0], nil
}

func loadPhases(ctx context.Context, tx *store.Tx, params query.PhaseListParams) ([]Phase, error) {
	params.WorkspaceID = tx.Actor.Workspace.ID
	rows, err := tx.PhaseList(ctx, params)
	if err != nil {
		return nil, err
	}
	progress, err := progressByPhase(ctx, tx, domain.Map(rows, func(row query.PhaseListRow) int64 { return row.Phase.ID }))
	return domain.Map(rows, func(row query.PhaseListRow) Phase { return phaseOf(row, progress[domain.PhaseID(row.Phase.ID)]) }), err
}

func phaseOf(row query.PhaseListRow, progress Progress) Phase {
	phase := Phase{
		ID: domain.PhaseID(row.Phase.ID), Key: row.Phase.Key, Title: row.Phase.Title, Status: PhaseCurrent,
		Milestone: domain.MilestoneID(row.Phase.MilestoneID), Proposal: (*domain.ProposalID)(row.Phase.ProposalID),
		Order: row.Phase.Position, rank: row.Phase.Rank, Progress: progress,
		Path: row.Path, Revision: row.Revision, CreatedAt: row.Phase.CreatedAt, UpdatedAt: row.UpdatedAt,
	}
	switch {
	case progress.Remaining() == 0:
		phase.Status = PhaseEnded
	case row.AwaitedID != 0:
		phase.Status, phase.WaitsFor = PhaseUpcoming, new(domain.PhaseID(row.AwaitedID))
	}
	return phase
}
