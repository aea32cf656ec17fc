package plan

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// shownInOverview bounds each group of proposals, and the decisions.
const shownInOverview = 10

// Overview is the whole plan at a glance, as of one moment.
type Overview struct {
	// Guide has no files if it has not been published.
	Guide      Document
	Milestones domain.List[Milestone]
	// Proposals has a group for each status that any proposal has.
	Proposals []ProposalGroup
	Decisions domain.List[decision.Decision]
}

// IsEmpty reports whether nothing at all has been planned.
func (o Overview) IsEmpty() bool {
	return len(o.Guide.Files)+len(o.Milestones.Items)+len(o.Proposals)+len(o.Decisions.Items) == 0
}

// ProposalGroup is the newest proposals of one status.
type ProposalGroup struct {
	Status ProposalStatus
	Count  int64
	Newest []Proposal
}

// Overview returns the plan, with one page of its milestones.
func (s *Service) Overview(ctx context.Context, actor domain.Actor, milestones domain.Page) (Overview, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (overview Overview, err error) {
		overview.Guide, err = ShowRequest{}.load(ctx, tx, document.GuideKind, GuideID)
		if _, err := lookup.Exists(err); err != nil {
			return overview, err
		}
		if overview.Milestones, err = listMilestones(ctx, tx, milestones); err != nil {
			return overview, err
		}
		if overview.Proposals, err = groupProposals(ctx, tx); err != nil {
			return overview, err
		}
		overview.Decisions, err = decision.ListRequest{Page: domain.Page{Limit: shownInOverview}}.Find(ctx, tx)
		return overview, err
	})
}

func groupProposals(ctx context.Context, tx *store.Tx) (groups []ProposalGroup, err error) {
	counts, err := countProposals(ctx, tx)
	for _, status := range slices.DeleteFunc(ProposalStatuses(), func(status ProposalStatus) bool { return counts[status] == 0 }) {
		newest, err := ProposalListRequest{Page: domain.Page{Limit: shownInOverview}, Status: status}.list(ctx, tx)
		if err != nil {
			return nil, err
		}
		groups = append(groups, ProposalGroup{Status: status, Count: counts[status], Newest: newest.Items})
	}
	return groups, err
}

// Name is enough of a phase to choose it from a list.
type Name struct {
	Phase          domain.PhaseID
	Title          string
	Milestone      domain.MilestoneID
	MilestoneTitle string
}

// Names returns up to a page of phases: the newest milestone's first, in the order that they run.
func (s *Service) Names(ctx context.Context, actor domain.Actor) ([]Name, error) {
	if err := actor.Require(domain.Read); err != nil {
		return nil, err
	}
	rows, err := s.store.Direct(actor).PhaseListNames(ctx, actor.Workspace.ID, domain.MaxPageSize)
	return domain.Map(rows, func(row query.PhaseListNamesRow) Name {
		return Name{Phase: domain.PhaseID(row.ID), Title: row.Title, Milestone: domain.MilestoneID(row.MilestoneID), MilestoneTitle: row.MilestoneTitle}
	}), err
}
