package plan

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/rework"
)

// RejectRequest turns a proposal down.
type RejectRequest struct {
	Reason string `json:"reason,omitempty" doc:"Why, for whoever thinks of it next."`
}

// RejectResult is a rejected proposal, and what became of its tasks.
type RejectResult struct {
	Proposal  Proposal        `json:"proposal"`
	Cancelled []domain.TaskID `json:"cancelled" nullable:"false" doc:"Its tasks that no one had begun."`
	Flagged   []domain.TaskID `json:"flagged" nullable:"false" doc:"Those in progress, whose owners are told that they were dropped."`
}

// RejectProposal ends a proposal for good. Its designs drop their tasks, so once it has any, only a person may.
func (s *Service) RejectProposal(ctx context.Context, actor domain.Actor, reference string, request RejectRequest) (RejectResult, error) {
	return change(ctx, s, actor, store.Write, func(tx *store.Tx) (RejectResult, error) {
		proposal, err := findProposal(ctx, tx, reference)
		if err != nil {
			return RejectResult{}, err
		}
		if err := proposal.mayBeRejected(actor); err != nil {
			return RejectResult{}, err
		}
		if err := domain.CheckText("reason", request.Reason, domain.MaxLineLength); err != nil {
			return RejectResult{}, err
		}
		rejection := query.ProposalRejectParams{WorkspaceID: actor.Workspace.ID, ID: int64(proposal.ID), Rejection: domain.Prose(request.Reason), Now: tx.Now}
		if err := tx.ProposalReject(ctx, rejection); err != nil {
			return RejectResult{}, err
		}
		if err := feed.Record(ctx, tx, feed.Fact{Type: feed.ProposalRejected, Subject: proposal.ID.String(), Summary: "rejected", Data: request}); err != nil {
			return RejectResult{}, err
		}
		result, err := dropTasks(ctx, tx, proposal)
		if err != nil {
			return RejectResult{}, err
		}
		result.Proposal, err = findProposal(ctx, tx, reference)
		return result, err
	})
}

func (p Proposal) mayBeRejected(actor domain.Actor) error {
	switch p.Status {
	case Drafted:
		return nil
	case Designed:
		return actor.Require(domain.CancelPlan)
	case Applied:
		return domain.Errorf(domain.InvalidTransition, "cannot reject %s, because it is applied", p.ID).Next("propose undoing it with `sinaris proposal new`")
	default:
		return domain.Errorf(domain.InvalidTransition, "%s is rejected already", p.ID).Next("there is nothing to do")
	}
}

func dropTasks(ctx context.Context, tx *store.Tx, proposal Proposal) (RejectResult, error) {
	result := RejectResult{Cancelled: []domain.TaskID{}, Flagged: []domain.TaskID{}}
	phases, err := proposal.phases(ctx, tx)
	// The last goes first, so that no task becomes ready just before it is cancelled.
	for _, phase := range slices.Backward(phases) {
		planned, err := rework.Plan(ctx, tx, phase.ID, nil, phase.Milestone)
		if err != nil {
			return result, err
		}
		if err := planned.Apply(ctx, tx); err != nil {
			return result, err
		}
		changes := planned.Changes()
		result.Cancelled, result.Flagged = append(changes.Cancelled, result.Cancelled...), append(changes.Flagged, result.Flagged...)
	}
	return result, err
}
