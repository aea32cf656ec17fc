package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// ProposalResult is the answer to publishing a proposal.
type ProposalResult struct {
	Proposal Proposal `json:"proposal"`
	Changed  bool     `json:"changed" doc:"Whether a revision was stored."`
}

// PublishProposal stores a proposal that passes its gate. The first revision gives it its id.
func (s *Service) PublishProposal(ctx context.Context, actor domain.Actor, request PublishRequest) (ProposalResult, error) {
	return s.publishProposal(ctx, actor, request, store.Write)
}

// CheckProposal answers as [Service.PublishProposal] would, and changes nothing.
func (s *Service) CheckProposal(ctx context.Context, actor domain.Actor, request PublishRequest) (Verdict, error) {
	result, err := s.publishProposal(ctx, actor, request, store.Rehearse)
	return Verdict{Passed: err == nil, Changed: result.Changed}, err
}

func (s *Service) publishProposal(ctx context.Context, actor domain.Actor, request PublishRequest, how run[ProposalResult]) (ProposalResult, error) {
	p, err := newPublication(actor, document.ProposalKind, document.Files{request.File}, request.Revision)
	if err != nil {
		return ProposalResult{}, err
	}
	proposal := document.ReadProposal(p.files[0], &p.findings)
	return change(ctx, s, actor, how, func(tx *store.Tx) (ProposalResult, error) {
		id, err := proposalID(ctx, tx, p.key)
		if err != nil {
			return ProposalResult{}, err
		}
		if err := p.open(ctx, tx); err != nil {
			return ProposalResult{}, err
		}
		milestone, err := milestoneKeyOf(ctx, tx, id, proposal, &p.findings)
		if err != nil {
			return ProposalResult{}, err
		}
		if err := checkStillDesigned(ctx, tx, p, proposal, milestone); err != nil {
			return ProposalResult{}, err
		}
		if err := p.findings.Err("proposal"); err != nil {
			return ProposalResult{}, err
		}
		if err := saveProposal(ctx, tx, id, proposal, milestone); err != nil {
			return ProposalResult{}, err
		}
		if err := p.store(ctx, tx, id.String(), proposal.Title); err != nil {
			return ProposalResult{}, err
		}
		stored, err := findProposal(ctx, tx, p.key)
		return ProposalResult{Proposal: stored, Changed: p.isChanged()}, err
	})
}

// proposalID returns the id that a key has, or else the next.
func proposalID(ctx context.Context, tx *store.Tx, key string) (domain.ProposalID, error) {
	row, err := lookup.Proposal(ctx, tx, key)
	switch {
	case domain.CodeOf(err) == domain.NotFound:
		row.ID, err = tx.NextNumber(ctx, "proposal")
	case row.RejectedAt != nil:
		err = wasRejected(row)
	}
	return domain.ProposalID(row.ID), err
}

// milestoneKeyOf returns the key of the milestone that a proposal names, which need not exist if it is to create it.
func milestoneKeyOf(ctx context.Context, tx *store.Tx, id domain.ProposalID, proposal document.Proposal, findings *document.Findings) (string, error) {
	named := proposal.Milestone
	if named.Text == "" {
		return "", nil
	}
	creates := slices.Contains(proposal.Actions, document.CreateMilestone)
	row, err := lookup.Milestone(ctx, tx, named.Text)
	switch {
	case domain.CodeOf(err) != domain.NotFound:
		if creator := domain.ProposalID(domain.ValueOr(row.ProposalID, int64(id))); creates && creator != id {
			findings.Add(named.Place, "milestone_exists", fmt.Sprintf("%s has already created the milestone %s", creator, row.Key),
				"give this one another key, or make the action update_milestone")
		}
		return row.Key, err
	case creates || len(proposal.Actions) == 0:
		key := domain.Key(named.Text)
		return key, findings.AddRefusal(named.Place, "bad_key", document.CheckKey("milestone", key))
	default:
		findings.Add(named.Place, "unknown_milestone", err.Error(), "name one from `sinaris milestone list`, or make the action create_milestone")
		return "", nil
	}
}

// checkStillDesigned keeps a proposal from changing what its designs were held to.
func checkStillDesigned(ctx context.Context, tx *store.Tx, p *publication, next document.Proposal, milestone string) error {
	if p.previous.Number == 0 {
		return nil
	}
	was, err := findProposal(ctx, tx, p.key)
	isSame := slices.Equal(slices.Sorted(slices.Values(was.Actions)), slices.Sorted(slices.Values(next.Actions))) && domain.ValueOr(was.Milestone, "") == milestone
	if err == nil && was.Status != Drafted && !isSame {
		p.findings.Add(next.Milestone.Place, "proposal_designed", was.ID.String()+" has a design, so its actions and its milestone are settled",
			"put them back, and propose the rest with `sinaris proposal new`")
	}
	return err
}

func saveProposal(ctx context.Context, tx *store.Tx, id domain.ProposalID, proposal document.Proposal, milestone string) error {
	guideRevision, err := tx.DocumentRevision(ctx, tx.Actor.Workspace.ID, string(document.GuideKind), GuideID)
	if err != nil {
		return err
	}
	return tx.ProposalSave(ctx, query.ProposalSaveParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(id), Key: proposal.Key, Title: proposal.Title, Summary: proposal.Summary,
		ContextAction: string(proposal.Action), Actions: domain.Map(proposal.Actions, func(action document.Action) string { return string(action) }),
		MilestoneKey: domain.Optional(milestone), GuideRevision: guideRevision, Now: tx.Now,
	})
}
