package plan

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// ProposalStatus is where a proposal stands.
type ProposalStatus string

// A proposal is a draft once published, designed once a design for it is saved, and applied
// once those designs' tasks are all done or cancelled, and at least one is done.
const (
	Drafted  ProposalStatus = "draft"
	Designed ProposalStatus = "designed"
	Applied  ProposalStatus = "applied"
	Rejected ProposalStatus = "rejected"
)

// ProposalStatuses returns every status, in the order that a proposal passes them.
func ProposalStatuses() []ProposalStatus {
	return []ProposalStatus{Drafted, Designed, Applied, Rejected}
}

// Proposal is one demand.
type Proposal struct {
	ID            domain.ProposalID `json:"id"`
	Key           string            `json:"key"`
	Title         string            `json:"title"`
	Status        ProposalStatus    `json:"status" enum:"draft,designed,applied,rejected"`
	Summary       string            `json:"summary,omitempty" doc:"Its final summary, as Markdown. Lists leave it out."`
	ContextAction document.Action   `json:"context_action" enum:"create_milestone,update_milestone,update_project,record_decision,multiple"`
	Actions       []document.Action `json:"context_actions" nullable:"false" doc:"Each action that it asks for."`
	Milestone     *string           `json:"milestone" doc:"The key of the milestone that its designs must belong to."`
	Changes       []ContextChange   `json:"context_changes" nullable:"false" doc:"The actions that have been carried out."`
	Owed          []Owed            `json:"owed" nullable:"false" doc:"Those that have not."`
	Rejection     string            `json:"rejection,omitempty" doc:"Why it was rejected."`
	Path          string            `json:"path"`
	Revision      int32             `json:"revision"`
	CreatedAt     time.Time         `json:"created_at"`
	UpdatedAt     time.Time         `json:"updated_at"`
}

// ProposalDetail is a proposal with its text and its designs.
type ProposalDetail struct {
	Proposal Proposal `json:"proposal"`
	Phases   []Phase  `json:"phases" nullable:"false"`
	Document Document `json:"document"`
}

// ProposalListRequest selects proposals.
type ProposalListRequest struct {
	domain.Page
	Status ProposalStatus `query:"status" enum:"draft,designed,applied,rejected"`
}

// ListProposals returns proposals, newest first.
func (s *Service) ListProposals(ctx context.Context, actor domain.Actor, request ProposalListRequest) (domain.List[Proposal], error) {
	return read(ctx, s, actor, func(tx *store.Tx) (domain.List[Proposal], error) { return request.list(ctx, tx) })
}

func (r ProposalListRequest) list(ctx context.Context, tx *store.Tx) (list domain.List[Proposal], err error) {
	if r.Status != "" && !slices.Contains(ProposalStatuses(), r.Status) {
		return list, domain.Errorf(domain.Invalid, "a proposal has no status %q", r.Status).
			Next("use one of %v", ProposalStatuses()).With(domain.Details{Field: "status"})
	}
	params := query.ProposalListNewestParams{WorkspaceID: tx.Actor.Workspace.ID, Status: string(r.Status), Before: math.MaxInt64}
	if params.MaxRows, err = r.Open(&params.Before); err != nil {
		return list, err
	}
	rows, err := tx.ProposalListNewest(ctx, params)
	if err != nil {
		return list, err
	}
	proposals, err := proposalsOf(ctx, tx, rows)
	if err != nil {
		return list, err
	}
	return domain.Cut(r.Page, proposals, func(p Proposal) int64 { return int64(p.ID) })
}

// ShowProposal returns a proposal with its text and its designs.
func (s *Service) ShowProposal(ctx context.Context, actor domain.Actor, reference string, request ShowRequest) (ProposalDetail, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (detail ProposalDetail, err error) {
		if detail.Proposal, err = findProposal(ctx, tx, reference); err != nil {
			return detail, err
		}
		if detail.Phases, err = detail.Proposal.phases(ctx, tx); err != nil {
			return detail, err
		}
		detail.Document, err = request.load(ctx, tx, document.ProposalKind, detail.Proposal.Key)
		return detail, err
	})
}

func (p Proposal) phases(ctx context.Context, tx *store.Tx) ([]Phase, error) {
	return loadPhases(ctx, tx, query.PhaseListParams{ProposalID: new(int64(p.ID))})
}

func findProposal(ctx context.Context, tx *store.Tx, reference string) (Proposal, error) {
	row, err := lookup.Proposal(ctx, tx, reference)
	if err != nil {
		return Proposal{}, err
	}
	proposals, err := proposalsOf(ctx, tx, []query.ProposalSummary{row})
	proposals[0].Summary = row.Summary
	return proposals[0], err
}

func proposalsOf(ctx context.Context, tx *store.Tx, rows []query.ProposalSummary) ([]Proposal, error) {
	changes, err := changesOf(ctx, tx, rows)
	return domain.Map(rows, func(row query.ProposalSummary) Proposal {
		proposal := Proposal{
			ID: domain.ProposalID(row.ID), Key: row.Key, Title: row.Title, Status: ProposalStatus(row.Status),
			ContextAction: document.Action(row.ContextAction), Milestone: row.MilestoneKey,
			Actions: domain.Map(row.Actions, func(action string) document.Action { return document.Action(action) }),
			Changes: append([]ContextChange{}, changes[row.ID]...), Owed: []Owed{}, Rejection: domain.ValueOr(row.Rejection, ""),
			Path: row.Path, Revision: row.Revision, CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
		}
		if proposal.Status != Rejected {
			proposal.Owed = proposal.owed()
		}
		return proposal
	}), err
}
