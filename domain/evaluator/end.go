package evaluator

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// rememberedRuns is how far back a verdict is looked for, among the runs of the same content.
const rememberedRuns = 20

// Finish ends a run. A checkpoint that is still open keeps an earlier pass on the same content, and otherwise waits for a person.
func (s *Service) Finish(ctx context.Context, actor domain.Actor, reference string) (RunResult, error) {
	return s.change(ctx, actor, reference, nil, func(tx *store.Tx, run *storedRun) error {
		if err := cmp.Or(run.mayGoOn(actor), run.checkProved()); err != nil {
			return err
		}
		if err := run.carryOver(ctx, tx); err != nil {
			return err
		}
		run.conclude()
		summary := map[Status]string{Passed: "passed %s of", Failed: "failed %s of", AwaitingReview: "asked for a sign-off on %s of"}[run.Status]
		return run.tell(ctx, tx, string(run.Status), fmt.Sprintf(summary, run.ID))
	})
}

// conclude is the rule for a run's status once its runner has done.
func (r *storedRun) conclude() {
	switch {
	case slices.ContainsFunc(r.Checkpoints, Checkpoint.HasFailed):
		r.Status = Failed
	case slices.ContainsFunc(r.Checkpoints, Checkpoint.IsOpen):
		r.Status = AwaitingReview
	default:
		r.Status = Passed
	}
}

// carryOver spares a person from signing the same content again whenever CI runs. Only the latest verdict counts, and only if it is a pass.
func (r *storedRun) carryOver(ctx context.Context, tx *store.Tx) error {
	if !slices.ContainsFunc(r.Checkpoints, Checkpoint.IsOpen) {
		return nil
	}
	rows, err := tx.RunListSameContent(ctx, query.RunListSameContentParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(r.ID), JourneyID: int64(r.Journey), Revision: r.Revision, Fingerprint: r.Fingerprint, MaxRows: rememberedRuns,
	})
	latest := make([]*Verdict, len(r.Checkpoints))
	for _, row := range rows {
		var earlier []Checkpoint
		if err := json.Unmarshal(row.Checkpoints, &earlier); err != nil {
			return err
		}
		for i, checkpoint := range earlier {
			if v := checkpoint.Verdict; v != nil && (latest[i] == nil || v.At.After(latest[i].At)) {
				v.From, latest[i] = cmp.Or(v.From, domain.RunID(row.ID)), v
			}
		}
	}
	for i, verdict := range latest {
		if r.Checkpoints[i].IsOpen() && verdict != nil && verdict.Passed {
			r.Checkpoints[i].Verdict = verdict
		}
	}
	return err
}

// Cancel gives a run up. One with a failed checkpoint ends as failed, so that cancelling hides nothing.
func (s *Service) Cancel(ctx context.Context, actor domain.Actor, reference string) (RunResult, error) {
	return s.change(ctx, actor, reference, nil, func(tx *store.Tx, run *storedRun) error {
		if !run.IsRunning() && run.Status != AwaitingReview {
			return run.mayGoOn(actor)
		}
		if err := run.checkOwner(actor); err != nil && actor.Require(domain.OverrideClaim) != nil {
			return err
		}
		if run.conclude(); run.Status != Failed {
			run.Status = Cancelled
		}
		return run.tell(ctx, tx, string(run.Status), "cancelled "+run.ID.String()+" of")
	})
}

// ReviewRequest is what a person says of a run that waits for them.
type ReviewRequest struct {
	Message     string `json:"message,omitempty" doc:"Markdown. It is required to reject."`
	Checkpoints []int  `json:"checkpoints,omitempty" maxItems:"100" doc:"Their numbers. By default, all that are open."`
}

// Approve signs off open checkpoints. The run passes once none is left.
func (s *Service) Approve(ctx context.Context, actor domain.Actor, reference string, request ReviewRequest) (RunResult, error) {
	return s.review(ctx, actor, reference, request, true, domain.CheckText("message", request.Message, domain.MaxNoteLength))
}

// Reject fails open checkpoints, and with them the run.
func (s *Service) Reject(ctx context.Context, actor domain.Actor, reference string, request ReviewRequest) (RunResult, error) {
	return s.review(ctx, actor, reference, request, false, domain.RequireText("message", request.Message, domain.MaxNoteLength))
}

func (s *Service) review(ctx context.Context, actor domain.Actor, reference string, request ReviewRequest, passes bool, problem error) (RunResult, error) {
	return s.change(ctx, actor, reference, cmp.Or(actor.Require(domain.SignOff), problem), func(tx *store.Tx, run *storedRun) error {
		if run.Status != AwaitingReview {
			return domain.Errorf(domain.InvalidTransition, "%s is %s, and waits for no sign-off", run.ID, run.Status.Words()).Next("sinaris inbox")
		}
		for _, number := range request.Checkpoints {
			if checkpoint, err := run.checkpoint(number); err != nil || !checkpoint.IsOpen() {
				return cmp.Or[error](err, domain.Errorf(domain.InvalidTransition, "checkpoint %d has been judged", number).Next("sinaris evaluator show %s", run.ID))
			}
		}
		for i, checkpoint := range run.Checkpoints {
			if checkpoint.IsOpen() && (len(request.Checkpoints) == 0 || slices.Contains(request.Checkpoints, checkpoint.Number)) {
				run.Checkpoints[i].Verdict = &Verdict{Passed: passes, Note: domain.Prose(request.Message), By: actor.Name(), ByKind: actor.Kind, At: tx.Now}
			}
		}
		run.conclude()
		if passes {
			return run.tell(ctx, tx, "approved", "signed off "+run.ID.String()+" of")
		}
		return run.tell(ctx, tx, "rejected", "rejected "+run.ID.String()+" of")
	})
}
