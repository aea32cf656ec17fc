package pipeline

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

func (r Summary) matter() approval.Matter {
	return approval.Matter{Kind: approval.Patch, Subject: r.ID.String(), Revision: r.Patch.Digest, Authors: []uuid.UUID{r.author}}
}

// weigh works out where patches stand. With no chain, any one person who may work decides.
func weigh(ctx context.Context, tx *store.Tx, runs []Summary) error {
	var patched []*Summary
	for i := range runs {
		if runs[i].Patch != nil {
			patched = append(patched, &runs[i])
		}
	}
	if len(patched) == 0 {
		return nil
	}
	chains, err := approval.ChainsOf(ctx, tx)
	if err != nil {
		return err
	}
	isGuarded := chains.For(approval.Patch).IsSet()
	if !isGuarded {
		chains = approval.Chains{{Kind: approval.Patch, Stages: []approval.Stage{{Role: domain.Member, People: 1}}, AuthorsCount: true}}
	}
	standings, err := chains.Weigh(ctx, tx, domain.Map(patched, (*Summary).matter)...)
	for i, r := range patched {
		switch r.Approval, r.RequiresApproval = &standings[i], isGuarded || r.Risk.Score >= approvalScore; {
		case r.stored != proposed:
		case r.Approval.Status == approval.Approved:
			r.Status = Approved
		case r.Approval.Status == approval.Rejected:
			r.Status = Rejected
		case r.RequiresApproval:
			r.Status = AwaitingApproval
		default:
			r.Status = Ready
		}
	}
	return err
}

// Awaiting returns those of the newest patches that the actor's user could move on.
func Awaiting(ctx context.Context, tx *store.Tx, most int32) ([]Summary, error) {
	rows, err := tx.PipelineRunListProposed(ctx, tx.Actor.Workspace.ID, most)
	if err != nil {
		return nil, err
	}
	runs, err := summariesOf(ctx, tx, rows...)
	return slices.DeleteFunc(runs, func(r Summary) bool { return r.Status != AwaitingApproval || !r.Approval.WaitsFor(tx.Actor) }), err
}

// Approve adds the actor's yes to a run's patch, which also takes back a no of theirs.
func (s *Service) Approve(ctx context.Context, actor domain.Actor, id string, request approval.VoteRequest) (Result, error) {
	if err := actor.Require(domain.Vote); err != nil {
		return Result{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxNoteLength); err != nil {
		return Result{}, err
	}
	return s.vote(ctx, actor, id, true, request.Message)
}

// Reject keeps a patch from being applied, even one that needs no approval.
func (s *Service) Reject(ctx context.Context, actor domain.Actor, id string, request approval.VoteRequest) (Result, error) {
	if err := actor.Require(domain.Vote); err != nil {
		return Result{}, err
	}
	if err := domain.RequireText("message", request.Message, domain.MaxNoteLength); err != nil {
		return Result{}, err
	}
	return s.vote(ctx, actor, id, false, request.Message)
}

func (s *Service) vote(ctx context.Context, actor domain.Actor, id string, isYes bool, message string) (Result, error) {
	verb, event := approval.Vote{Approved: isYes}.Verb(), feed.PipelineRejected
	if isYes {
		event = feed.PipelineApproved
	}
	return change(ctx, s, actor, id, func(tx *store.Tx, run Summary) (Result, error) {
		// One that was rolled back can be applied again, so people may still stop it, or satisfy a chain that has been set since.
		if (!run.TakesVotes() && run.Status != RolledBack) || (isYes && run.Approval.Status == approval.Approved) {
			return Result{}, run.refuse("be " + verb + " now")
		}
		if _, err := approval.Cast(ctx, tx, run.matter(), *run.Approval, isYes, message); err != nil {
			return Result{}, err
		}
		return run.tell(ctx, tx, event, verb+" the patch of")
	})
}

// MayApply is the gate, which a client also asks before it touches a file. A patch that was rolled back may be applied again.
func (r Summary) MayApply() error {
	switch {
	case r.Patch == nil || r.Status == Applied:
		return r.refuse("be applied")
	case r.Approval.Status == approval.Rejected:
		return domain.Errorf(domain.ApprovalRequired, "nothing was changed: %s %s", r.ID, r.Approval.Words()).Next("start another run that heeds that")
	case r.RequiresApproval && r.Approval.Status != approval.Approved:
		return domain.Errorf(domain.ApprovalRequired, "nothing was changed: the patch of %s %s", r.ID, r.Approval.Words()).
			Next("a person reads `sinaris pipeline show %s`, and runs `sinaris pipeline approve %[1]s`", r.ID)
	}
	return nil
}

// AppliedRequest names the patch that a client has applied.
type AppliedRequest struct {
	Digest string `json:"digest"`
}

// MarkApplied records that a patch is in its checkout. If this is refused, the client takes it out again.
func (s *Service) MarkApplied(ctx context.Context, actor domain.Actor, id string, request AppliedRequest) (Result, error) {
	return change(ctx, s, actor, id, func(tx *store.Tx, run Summary) (Result, error) {
		if err := run.checkAuthor(actor); err != nil {
			return Result{}, err
		}
		if err := run.MayApply(); err != nil {
			return Result{}, err
		}
		if request.Digest != run.Patch.Digest {
			return Result{}, domain.Errorf(domain.RevisionConflict, "that is not the patch that %s proposed", run.ID).Next("start another run")
		}
		if err := run.save(ctx, tx, Applied); err != nil {
			return Result{}, err
		}
		return run.tell(ctx, tx, feed.PipelineApplied, "applied the patch of")
	})
}

func (r Summary) checkAuthor(actor domain.Actor) error {
	if actor.UserID != r.author {
		return domain.Errorf(domain.NotOwner, "the patch of %s is in the checkout of whoever ran it", r.ID).Next("leave it to them")
	}
	return nil
}
