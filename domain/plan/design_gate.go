package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/rework"
)

// designGate is the part of the design gate that needs the database. It stores the phase as it goes,
// since cycles depend on the phase's place, and so relies on a refusal to roll that back.
type designGate struct {
	document.Design
	*document.Findings
	// phase is 0 for a new one that has no milestone to go in.
	phase domain.PhaseID
	// newRevision is 0 if the design has not changed.
	newRevision int32
	// milestones holds the phase's present milestone and its next.
	milestones []domain.MilestoneID
	// places says where each dependency is written.
	places map[dependency]document.Place
}

// pass returns the work of saving the design, or a refusal with every finding.
func (g *designGate) pass(ctx context.Context, tx *store.Tx) (*rework.Rework, error) {
	milestone, err := lookup.Milestone(ctx, tx, g.Milestone.Text)
	hasMilestone, err := lookup.Exists(err)
	if err != nil {
		return nil, err
	}
	proposal, err := g.checkProposal(ctx, tx, cmp.Or(milestone.Key, domain.Key(g.Milestone.Text)))
	if err != nil {
		return nil, err
	}
	isOwed := slices.ContainsFunc(proposal.Owed, func(owed Owed) bool { return owed.Action == document.CreateMilestone })
	if !hasMilestone && g.Milestone.Text != "" && !isOwed {
		g.Add(g.Milestone.Place, "unknown_milestone", fmt.Sprintf("this workspace has no milestone %.100s", g.Milestone.Text),
			"name one from `sinaris milestone list`; or list it in the guide and publish that; or run `sinaris milestone create`")
	}
	if err := g.place(ctx, tx, milestone, proposal.ID); err != nil {
		return nil, err
	}

	if g.newRevision != 0 {
		if err := lifecycle.SettleGaps(ctx, tx, g.phase, g.newRevision); err != nil {
			return nil, err
		}
	}
	designs, err := g.resolveDependencies(ctx, tx)
	if err != nil {
		return nil, err
	}
	planned, err := rework.Plan(ctx, tx, g.phase, designs, g.milestones...)
	if err != nil {
		return nil, err
	}
	obstacles, err := planned.Obstacles(ctx, tx)
	for _, obstacle := range obstacles {
		g.addObstacle(obstacle)
	}
	if err != nil {
		return nil, err
	}
	if err := g.Err("design"); err != nil {
		return nil, err
	}
	return planned, planned.NeedConsent(ctx, tx)
}

// checkProposal holds a design to its proposal's gate, and returns that proposal, or the zero value if there is none.
func (g *designGate) checkProposal(ctx context.Context, tx *store.Tx, milestoneKey string) (Proposal, error) {
	at := g.Proposal.Place
	if g.Proposal.Text == "" {
		return Proposal{}, nil
	}
	proposal, err := findProposal(ctx, tx, g.Proposal.Text)
	if domain.CodeOf(err) == domain.NotFound {
		file := document.ProposalKind.Folder() + "/" + domain.Key(fmt.Sprintf("%.100s", g.Proposal.Text)) + ".md"
		g.Add(at, "unknown_proposal", fmt.Sprintf("no proposal %.100s has been published", g.Proposal.Text),
			"run `"+document.ProposalKind.Command(file)+"`, or name one from `sinaris proposal list`")
		return Proposal{}, nil
	}
	if proposal.Status == Rejected {
		g.Add(at, "proposal_rejected", proposal.ID.String()+" was rejected", "start another with `sinaris proposal new`")
	}
	for _, owed := range proposal.Owed {
		g.Add(at, "action_owed", owed.Message, "run `"+owed.Command+"`")
	}
	if targets := proposal.targets(); milestoneKey != "" && len(targets) > 0 && !slices.Contains(targets, milestoneKey) {
		g.Add(g.Milestone.Place, "wrong_milestone",
			fmt.Sprintf("%s is for the milestone %s, and this design is for %.100s", proposal.ID, strings.Join(targets, " or "), milestoneKey),
			"write `milestone: "+targets[0]+"`")
	}
	return proposal, err
}

// place stores the phase among its milestone's, if that exists.
func (g *designGate) place(ctx context.Context, tx *store.Tx, milestone query.Milestone, proposal domain.ProposalID) error {
	phase, err := lookup.Phase(ctx, tx, g.Key)
	exists, err := lookup.Exists(err)
	g.phase, g.milestones = domain.PhaseID(phase.ID), []domain.MilestoneID{domain.MilestoneID(phase.MilestoneID), domain.MilestoneID(milestone.ID)}
	if err != nil || milestone.ID == 0 {
		return err
	}
	if was := domain.ProposalID(domain.ValueOr(phase.ProposalID, 0)); was != 0 && was != proposal && tx.Actor.Require(domain.CancelPlan) != nil {
		g.Add(g.Proposal.Place, "wrong_proposal", fmt.Sprintf("%s is the design of %s, and only a maintainer may change that", g.phase, was),
			"write `proposal: "+was.String()+"`, or ask your user to save it")
	}
	if !exists {
		if phase.ID, err = tx.NextNumber(ctx, "phase"); err != nil {
			return err
		}
	}
	if phase.MilestoneID != milestone.ID {
		if phase.Position, err = g.lastPosition(ctx, tx, milestone); err != nil {
			return err
		}
	}
	g.phase = domain.PhaseID(phase.ID)
	return tx.PhaseSave(ctx, query.PhaseSaveParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: phase.ID, Key: g.Key, Title: g.Title, Now: tx.Now,
		MilestoneID: milestone.ID, ProposalID: domain.Optional(int64(proposal)),
		Position: domain.ValueOr(g.Order, phase.Position), Pinned: g.Order != nil,
	})
}

// lastPosition returns the position after a milestone's present phases.
func (g *designGate) lastPosition(ctx context.Context, tx *store.Tx, milestone query.Milestone) (int32, error) {
	others, err := tx.PhaseListOfMilestone(ctx, tx.Actor.Workspace.ID, milestone.ID)
	if len(others) == 0 {
		return 1, err
	}
	if len(others) >= domain.MaxPhases {
		g.Add(g.Milestone.Place, "too_many", fmt.Sprintf("%s has %d phases, which is the limit", milestone.Key, len(others)), "start another milestone")
	}
	return others[len(others)-1].Position + 1, err
}
