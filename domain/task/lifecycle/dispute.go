package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// DisputeRequest says that a check is wrong.
type DisputeRequest struct {
	Reason  string `json:"reason" doc:"Why the check is wrong, as Markdown."`
	Check   string `json:"check,omitempty" doc:"Its command. By default, the task's only check, or the only one that fails."`
	Instead string `json:"instead,omitempty" doc:"A command to propose in its place."`
}

// Dispute is [Service.Ask] for a check that is wrong. A maintainer then keeps it, waives it or takes the replacement.
func (s *Service) Dispute(ctx context.Context, actor domain.Actor, reference string, request DisputeRequest) (DecisionResult, error) {
	if err := domain.FirstProblem(
		actor.Require(domain.Work),
		domain.RequireText("reason", request.Reason, domain.MaxLineLength),
		domain.CheckText("check", request.Check, domain.MaxLineLength),
		domain.CheckText("instead", request.Instead, domain.MaxLineLength),
	); err != nil {
		return DecisionResult{}, err
	}
	return s.wait(ctx, actor, reference, "disputed a check of", func(tx *store.Tx, t task.Task) (decision.Ask, error) {
		checks, err := task.ChecksOf(ctx, tx, t)
		if err != nil {
			return decision.Ask{}, err
		}
		check, err := disputedCheck(t.ID, checks, domain.Prose(request.Check))
		if err != nil {
			return decision.Ask{}, err
		}
		dispute := decision.Dispute{Check: check.Command, Instead: domain.Prose(request.Instead)}
		if dispute.Instead == dispute.Check {
			return decision.Ask{}, domain.Errorf(domain.Invalid, "the command that is proposed is the check itself").
				Next("propose another, or leave --instead out").With(domain.Details{Field: "instead"})
		}
		if check.Proof != nil {
			dispute.LastRun = &check.Proof.Run
		}
		return decision.Ask{Kind: decision.Disputed, Question: request.Reason, Dispute: &dispute}, nil
	})
}

// disputedCheck returns the check that is named; or, with no name, the only one that is not waived or else the only one that fails.
func disputedCheck(id domain.TaskID, checks proof.Checks, named string) (proof.Check, error) {
	open := checks.Unwaived()
	failing := slices.DeleteFunc(slices.Clone(open), func(command string) bool {
		last := checks.Of(command).Proof
		return last == nil || last.Passed
	})
	var fault string
	switch {
	case len(open) == 0:
		return proof.Check{}, domain.Errorf(domain.Invalid, "%s has no check that has to pass", id).Next("sinaris task show %s", id)
	case slices.Contains(open, named):
		return checks.Of(named), nil
	case named != "":
		fault = fmt.Sprintf("%s has no check %.200q that has to pass", id, named)
	case len(open) == 1:
		return checks.Of(open[0]), nil
	case len(failing) == 1:
		return checks.Of(failing[0]), nil
	default:
		fault = fmt.Sprintf("it is not clear which check of %s is meant", id)
	}
	return proof.Check{}, domain.Errorf(domain.Invalid, "%s; it has:\n$ %.2000s", fault, strings.Join(open, "\n$ ")).
		Next("name one with --check, exactly as it is written").With(domain.Details{Field: "check", Checks: open})
}

// carryOut does to a task's check what a person has just ruled in a dispute. The caller holds the task's row.
func carryOut(ctx context.Context, tx *store.Tx, t task.Task, answered decision.Decision) error {
	dispute := answered.Dispute
	if dispute.Verdict == decision.Keep {
		return nil
	}
	checks, err := task.ChecksOf(ctx, tx, t)
	if err != nil {
		return err
	}
	if checks.Of(dispute.Check).Command == "" {
		return domain.Errorf(domain.RevisionConflict, "%s no longer has the check that %s is about", t.ID, answered.ID).
			Next("give the task back with its checks as they are: `sinaris decision settle %s --verdict keep`", answered.ID)
	}
	if dispute.Verdict == decision.Waive {
		reason := fmt.Sprintf("%s disputed it in %s: %s", answered.AskedBy, answered.ID, answered.Headline())
		_, err := verification.WaiveRequest{Reason: reason, Checks: []string{dispute.Check}}.Record(ctx, tx, t.ID, checks)
		return err
	}
	criteria := domain.Map(t.Criteria, func(criterion task.Criterion) task.Criterion {
		if criterion.Check == dispute.Check {
			criterion.Check = dispute.Instead
		}
		return criterion
	})
	_, err = task.UpdateRequest{Criteria: &criteria}.Apply(ctx, tx, t.ID.String())
	return err
}
