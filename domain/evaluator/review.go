package evaluator

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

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
	problem = domain.FirstProblem(actor.Require(domain.SignOff), problem)
	return s.change(ctx, actor, reference, problem, func(tx *store.Tx, run *storedRun) error {
		if run.Status != AwaitingReview {
			return domain.Errorf(domain.InvalidTransition, "%s is %s, and waits for no sign-off", run.ID, run.Status.Words()).Next("sinaris inbox")
		}
		for _, number := range request.Checkpoints {
			checkpoint, err := run.checkpoint(number)
			if err != nil {
				return err
			}
			if !checkpoint.IsOpen() {
				return domain.Errorf(domain.InvalidTransition, "checkpoint %d has been judged", number).Next("sinaris evaluator show %s", run.ID)
			}
		}
		verdict := Verdict{Passed: passes, Note: domain.Prose(request.Message), By: actor.Name(), ByKind: actor.Kind, At: tx.Now}
		if err := run.judgeWithAlike(ctx, tx, request.Checkpoints, verdict); err != nil {
			return err
		}
		if passes {
			return run.tell(ctx, tx, feed.JourneyRunApproved, "signed off "+run.ID.String()+" of")
		}
		return run.tell(ctx, tx, feed.JourneyRunRejected, "rejected "+run.ID.String()+" of")
	})
}

// waitingAlike returns the other runs that wait for a person on the same content and revision, if this one does.
func (r storedRun) waitingAlike(ctx context.Context, tx *store.Tx) ([]int64, error) {
	if r.Status != AwaitingReview {
		return nil, nil
	}
	ids, err := tx.RunListAwaiting(ctx, query.RunListAwaitingParams{
		WorkspaceID: tx.Actor.Workspace.ID, JourneyID: int64(r.Journey), Fingerprint: r.Fingerprint, Revision: r.Revision,
	})
	return slices.DeleteFunc(ids, func(id int64) bool { return id == int64(r.ID) }), err
}

// judgeWithAlike gives a verdict on some open checkpoints, or with no numbers on all. A person judges content, so it holds in every run that waits on that.
func (r *storedRun) judgeWithAlike(ctx context.Context, tx *store.Tx, numbers []int, verdict Verdict) error {
	var seen []int
	for _, checkpoint := range r.Checkpoints {
		if checkpoint.IsOpen() && (len(numbers) == 0 || slices.Contains(numbers, checkpoint.Number)) {
			seen = append(seen, checkpoint.Number)
		}
	}
	alike, err := r.waitingAlike(ctx, tx)
	r.judge(seen, verdict)
	verdict.From = r.ID
	for _, id := range alike {
		other, err := readRun(ctx, tx, domain.RunID(id).String())
		if err != nil {
			return err
		}
		other.judge(seen, verdict)
		if err := other.store(ctx, tx); err != nil {
			return err
		}
	}
	return err
}

func (r *storedRun) judge(numbers []int, verdict Verdict) {
	for _, number := range numbers {
		if checkpoint := &r.Checkpoints[number-1]; checkpoint.IsOpen() {
			checkpoint.Verdict = &verdict
		}
	}
	r.conclude()
}

// checkNotRejected keeps an agent from judging again what a person has rejected on the same content.
func (c Checkpoint) checkNotRejected(actor domain.Actor) error {
	if v := c.Doubt; v != nil && v.ByKind == domain.Person && actor.Require(domain.SignOff) != nil {
		return domain.Errorf(domain.Forbidden, "%s rejected checkpoint %d on this content in %s, so only a person may judge it again", v.By, c.Number, v.From).
			Next("mend the product; or finish the run, which then waits for a person")
	}
	return nil
}

// findDoubts keeps a new run from hiding a failure from whoever judges next.
func (r *storedRun) findDoubts(ctx context.Context, tx *store.Tx) error {
	if r.Status != AwaitingReview && !r.IsRunning() {
		return nil
	}
	latest, err := r.earlierVerdicts(ctx, tx)
	for i, verdict := range latest {
		if checkpoint := &r.Checkpoints[i]; checkpoint.IsOpen() && checkpoint.Check == "" && verdict != nil && !verdict.Passed {
			checkpoint.Doubt = verdict
		}
	}
	return err
}
