package evaluator

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// rememberedRuns is how far back a verdict is looked for, among the runs of the same content.
const rememberedRuns = 20

// endEvents holds the event for each status in which a runner can leave a run.
var endEvents = map[Status]feed.Type{
	Passed:         feed.JourneyRunPassed,
	Failed:         feed.JourneyRunFailed,
	AwaitingReview: feed.JourneyRunAwaitingReview,
	Cancelled:      feed.JourneyRunCancelled,
}

// Finish ends a run. A checkpoint that is still open keeps an earlier pass on the same content, and otherwise waits for a person.
func (s *Service) Finish(ctx context.Context, actor domain.Actor, reference string) (RunResult, error) {
	return s.change(ctx, actor, reference, nil, func(tx *store.Tx, run *storedRun) error {
		if err := run.mayGoOn(actor); err != nil {
			return err
		}
		if err := run.checkProved(); err != nil {
			return err
		}
		if err := run.carryOver(ctx, tx); err != nil {
			return err
		}
		run.conclude()
		summary := map[Status]string{Passed: "passed %s of", Failed: "failed %s of", AwaitingReview: "asked for a sign-off on %s of"}[run.Status]
		return run.tell(ctx, tx, endEvents[run.Status], fmt.Sprintf(summary, run.ID))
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
	latest, err := r.earlierVerdicts(ctx, tx)
	for i, verdict := range latest {
		if r.Checkpoints[i].IsOpen() && verdict != nil && verdict.Passed {
			r.Checkpoints[i].Verdict = verdict
		}
	}
	return err
}

// earlierVerdicts returns, for each checkpoint, its latest verdict in another run of the same content, or nil.
func (r storedRun) earlierVerdicts(ctx context.Context, tx *store.Tx) ([]*Verdict, error) {
	rows, err := tx.RunListSameContent(ctx, query.RunListSameContentParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(r.ID), JourneyID: int64(r.Journey), Revision: r.Revision, Fingerprint: r.Fingerprint, MaxRows: rememberedRuns,
	})
	latest := make([]*Verdict, len(r.Checkpoints))
	for _, row := range rows {
		var earlier []Checkpoint
		if err := json.Unmarshal(row.Checkpoints, &earlier); err != nil {
			return nil, err
		}
		for i, checkpoint := range earlier {
			if v := checkpoint.Verdict; v != nil && (latest[i] == nil || v.At.After(latest[i].At)) {
				v.From, latest[i] = cmp.Or(v.From, domain.RunID(row.ID)), v
			}
		}
	}
	return latest, err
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
		return run.tell(ctx, tx, endEvents[run.Status], "cancelled "+run.ID.String()+" of")
	})
}
