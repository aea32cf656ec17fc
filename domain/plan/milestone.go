package plan

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// MilestoneStatus is where a milestone stands.
type MilestoneStatus string

// A milestone is planned until it has a phase, and ended while all its phases have.
const (
	MilestonePlanned MilestoneStatus = "planned"
	MilestoneActive  MilestoneStatus = "active"
	MilestoneEnded   MilestoneStatus = "ended"
)

// What made a milestone.
const (
	fromGuide    = "guide"
	fromProposal = "proposal"
	fromCommand  = "command"
)

// Milestone is a goal that phases lead to. Milestones run side by side.
type Milestone struct {
	ID          domain.MilestoneID `json:"id"`
	Key         string             `json:"key"`
	Title       string             `json:"title"`
	Description string             `json:"description" doc:"Markdown."`
	Status      MilestoneStatus    `json:"status" enum:"planned,active,ended"`
	Source      string             `json:"source" enum:"guide,proposal,command" doc:"What made it."`
	Proposal    *domain.ProposalID `json:"proposal" doc:"The proposal that made it."`
	Current     *domain.PhaseID    `json:"current_phase" doc:"The one phase whose tasks can be ready."`
	Progress    Progress           `json:"progress"`
	Phases      []Phase            `json:"phases" nullable:"false" doc:"In the order that they run."`
	Revision    int32              `json:"revision"`
	CreatedAt   time.Time          `json:"created_at"`
}

// MilestoneResult is the answer that carries one milestone.
type MilestoneResult struct {
	Milestone Milestone `json:"milestone"`
}

// ListMilestones returns milestones, oldest first.
func (s *Service) ListMilestones(ctx context.Context, actor domain.Actor, page domain.Page) (domain.List[Milestone], error) {
	return read(ctx, s, actor, func(tx *store.Tx) (domain.List[Milestone], error) { return listMilestones(ctx, tx, page) })
}

func listMilestones(ctx context.Context, tx *store.Tx, page domain.Page) (list domain.List[Milestone], err error) {
	var after int64
	limit, err := page.Open(&after)
	if err != nil {
		return list, err
	}
	rows, err := tx.MilestoneList(ctx, tx.Actor.Workspace.ID, after, limit)
	if err != nil {
		return list, err
	}
	milestones, err := milestonesOf(ctx, tx, rows)
	if err != nil {
		return list, err
	}
	return domain.Cut(page, milestones, func(m Milestone) int64 { return int64(m.ID) })
}

// ShowMilestone returns a milestone with its phases.
func (s *Service) ShowMilestone(ctx context.Context, actor domain.Actor, reference string) (MilestoneResult, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (MilestoneResult, error) { return findMilestone(ctx, tx, reference) })
}

func findMilestone(ctx context.Context, tx *store.Tx, reference string) (MilestoneResult, error) {
	row, err := lookup.Milestone(ctx, tx, reference)
	if err != nil {
		return MilestoneResult{}, err
	}
	milestones, err := milestonesOf(ctx, tx, []query.Milestone{row})
	return MilestoneResult{milestones[0]}, err
}

func milestonesOf(ctx context.Context, tx *store.Tx, rows []query.Milestone) ([]Milestone, error) {
	ids := domain.Map(rows, func(row query.Milestone) int64 { return row.ID })
	phases, err := loadPhases(ctx, tx, query.PhaseListParams{MilestoneIDs: ids})
	byMilestone := map[domain.MilestoneID][]Phase{}
	for _, phase := range phases {
		byMilestone[phase.Milestone] = append(byMilestone[phase.Milestone], phase)
	}
	return domain.Map(rows, func(row query.Milestone) Milestone { return milestoneOf(row, byMilestone[domain.MilestoneID(row.ID)]) }), err
}

func milestoneOf(row query.Milestone, phases []Phase) Milestone {
	milestone := Milestone{
		ID: domain.MilestoneID(row.ID), Key: row.Key, Title: row.Title, Description: row.Description, Status: MilestonePlanned,
		Source: row.Source, Proposal: (*domain.ProposalID)(row.ProposalID), Phases: append([]Phase{}, phases...),
		Revision: row.Revision, CreatedAt: row.CreatedAt,
	}
	if len(phases) > 0 {
		milestone.Status = MilestoneEnded
	}
	for _, phase := range phases {
		milestone.Progress = milestone.Progress.plus(phase.Progress)
		if phase.Status == PhaseCurrent {
			milestone.Status, milestone.Current = MilestoneActive, &phase.ID
		}
	}
	return milestone
}
