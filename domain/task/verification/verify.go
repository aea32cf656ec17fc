package verification

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// shownOtherPaths bounds the paths of other tasks in a [Checklist].
const shownOtherPaths = 2_000

// Checklist is what a client needs to verify a task and to report its change.
type Checklist struct {
	Task       task.Task    `json:"task"`
	Checks     proof.Checks `json:"checks" nullable:"false"`
	OtherPaths []string     `json:"other_paths" nullable:"false" doc:"The paths of the other tasks that have been worked on since it was first claimed."`
	GivenPaths []string     `json:"given_paths,omitempty" doc:"Those of its paths that its worker did not add. A script among them is no test."`
	ClaimedAt  time.Time    `json:"claimed_at,omitzero" doc:"When it was first claimed."`
	LeaseMS    int64        `json:"lease_ms" doc:"The workspace's lease, which a long run has to renew."`
}

// ProofResult is some proofs that were recorded.
type ProofResult struct {
	Task   task.Task     `json:"task"`
	Proofs []proof.Proof `json:"proofs" nullable:"false"`
}

// WaiveRequest lets checks go.
type WaiveRequest struct {
	Reason string   `json:"reason"`
	Checks []string `json:"checks,omitempty" doc:"Their commands. By default, all that are not waived yet."`
}

// TrustRequest names checks that are about to run on a person's word.
type TrustRequest struct {
	Checks []string `json:"checks"`
}

// Checklist returns a task's checks, with the proof that counts for each.
func (s *Service) Checklist(ctx context.Context, actor domain.Actor, reference string) (Checklist, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Checklist{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (list Checklist, err error) {
		list.LeaseMS, list.OtherPaths = actor.Workspace.Lease.Milliseconds(), []string{}
		if list.Task, err = task.Find(ctx, tx, reference); err != nil {
			return list, err
		}
		if list.Checks, err = task.ChecksOf(ctx, tx, list.Task); err != nil {
			return list, err
		}
		if list.GivenPaths, err = task.GivenPaths(ctx, tx, list.Task); err != nil {
			return list, err
		}
		if list.ClaimedAt, err = tx.AttemptFirstStart(ctx, actor.Workspace.ID, int64(list.Task.ID)); err != nil {
			return list, db.IgnoreMissing(err)
		}
		others, err := tx.TaskListPathsBeside(ctx, query.TaskListPathsBesideParams{
			WorkspaceID: actor.Workspace.ID, ID: int64(list.Task.ID), Since: list.ClaimedAt, MaxRows: shownOtherPaths,
		})
		list.OtherPaths = domain.Distinct(others)
		return list, err
	})
}

type verifyData struct {
	Purpose proof.Purpose `json:"purpose"`
	Passed  int           `json:"passed"`
	Failed  int           `json:"failed"`
}

// Verify records runs of a task's checks. While a session holds the task, only it or a person may.
func (s *Service) Verify(ctx context.Context, actor domain.Actor, reference string, report proof.Report) (ProofResult, error) {
	return s.withChecks(ctx, actor, reference, func(tx *store.Tx, t task.Task, checks proof.Checks) ([]proof.Proof, error) {
		if t.Status == task.InProgress && t.Owner != nil && actor.Require(domain.OverrideClaim) != nil {
			if err := task.CheckOwner(ctx, tx, t.Summary, "verify", nil); err != nil {
				return nil, err
			}
		}
		subject := proof.Subject{ID: t.ID, Checks: checks, IsInReview: t.Status == task.InReview, IsDone: t.Status == task.Done}
		proofs, err := proof.Record(ctx, tx, subject, report)
		if err != nil {
			return nil, err
		}
		failed := len(slices.DeleteFunc(slices.Clone(report.Runs), proof.Run.HasPassed))
		fact := feed.Fact{Type: feed.TaskVerified, Task: t.ID, Summary: "passed the checks of", Data: verifyData{proofs[0].Purpose, len(proofs) - failed, failed}}
		if failed > 0 {
			fact.Type, fact.Summary = feed.TaskCheckFailed, fmt.Sprintf("failed %s of", domain.Counted(failed, "check"))
		}
		return proofs, feed.Record(ctx, tx, fact)
	})
}

// Waive lets a task be completed without some of its checks. Only a person may.
func (s *Service) Waive(ctx context.Context, actor domain.Actor, reference string, request WaiveRequest) (ProofResult, error) {
	if err := actor.Require(domain.Waive); err != nil {
		return ProofResult{}, err
	}
	return s.withChecks(ctx, actor, reference, func(tx *store.Tx, t task.Task, checks proof.Checks) ([]proof.Proof, error) {
		if len(request.Checks) == 0 {
			request.Checks = checks.Unwaived()
		}
		if len(request.Checks) == 0 {
			return nil, domain.Errorf(domain.Invalid, "%s has no check to waive", t.ID).Next("sinaris task show %s", t.ID)
		}
		return request.Record(ctx, tx, t.ID, checks)
	})
}

// Record is [Service.Waive] inside another use case, for a task that the caller holds.
func (r WaiveRequest) Record(ctx context.Context, tx *store.Tx, id domain.TaskID, checks proof.Checks) ([]proof.Proof, error) {
	proofs, err := proof.Waive(ctx, tx, id, checks, domain.Distinct(r.Checks), r.Reason)
	if err != nil {
		return nil, err
	}
	return proofs, feed.Record(ctx, tx, feed.Fact{Type: feed.TaskWaived, Task: id, Summary: "waived " + domain.Counted(len(proofs), "check") + " of", Data: r})
}

func (s *Service) withChecks(ctx context.Context, actor domain.Actor, reference string,
	record func(*store.Tx, task.Task, proof.Checks) ([]proof.Proof, error),
) (ProofResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return ProofResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (result ProofResult, err error) {
		t, err := task.Lock(ctx, tx, reference)
		if err != nil {
			return result, err
		}
		checks, err := task.ChecksOf(ctx, tx, t)
		if err != nil {
			return result, err
		}
		if result.Proofs, err = record(tx, t, checks); err != nil {
			return result, err
		}
		result.Task, err = task.Load(ctx, tx, t.ID)
		return result, err
	})
}

// Trust puts on record that a person lets their machine run some checks. The client keeps its own list of them.
func (s *Service) Trust(ctx context.Context, actor domain.Actor, request TrustRequest) (TrustRequest, error) {
	if err := actor.Require(domain.TrustChecks); err != nil {
		return TrustRequest{}, err
	}
	for _, command := range request.Checks {
		if err := domain.RequireText("check", command, domain.MaxLineLength); err != nil {
			return TrustRequest{}, err
		}
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (TrustRequest, error) {
		summary := "trusted " + domain.Counted(len(request.Checks), "check") + " on their machine"
		return request, feed.Record(ctx, tx, feed.Fact{Type: feed.ChecksTrusted, Summary: summary, Data: request})
	})
}
