package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
)

type explainer func(context.Context, *store.Tx, string) (diagnosis.Explanation, error)

// Why says what a task, phase, milestone or proposal waits for. A key is tried as each of the last three first.
func (s *Service) Why(ctx context.Context, actor domain.Actor, reference string) (diagnosis.Explanation, error) {
	if _, isTask := domain.ParseTaskID(reference); isTask || reference == task.Current {
		return s.lifecycle.Why(ctx, actor, reference)
	}
	why, err := read(ctx, s, actor, func(tx *store.Tx) (diagnosis.Explanation, error) {
		for _, explain := range []explainer{explainPhase, explainMilestone, explainProposal} {
			if why, err := explain(ctx, tx, reference); domain.CodeOf(err) != domain.NotFound {
				return why, err
			}
		}
		return diagnosis.Explanation{}, domain.Errorf(domain.NotFound, "this workspace has no task, phase, milestone, proposal or session %.100s", reference).
			Next("sinaris status")
	})
	if domain.CodeOf(err) == domain.NotFound {
		if why, err := s.lifecycle.Why(ctx, actor, reference); domain.CodeOf(err) != domain.NotFound {
			return why, err
		}
	}
	return why, err
}

func explanation(id fmt.Stringer, status any, progress Progress) diagnosis.Explanation {
	summary := fmt.Sprintf("%s is %s", id, status)
	switch status {
	case PhaseEnded, MilestoneEnded:
		summary = fmt.Sprintf("%s has ended", id)
	case Drafted:
		summary = fmt.Sprintf("%s is a draft", id)
	}
	if progress.Total > 0 {
		summary += fmt.Sprintf(", with %d of %s done", progress.Done, domain.Counted(progress.Total, "task"))
	}
	return diagnosis.Explanation{ID: id.String(), Ready: progress.Ready > 0, Summary: summary}
}

func explainPhase(ctx context.Context, tx *store.Tx, reference string) (diagnosis.Explanation, error) {
	phase, err := findPhase(ctx, tx, reference)
	if err != nil {
		return diagnosis.Explanation{}, err
	}
	reasons, err := phase.reasons(ctx, tx, task.Status.HoldsPhase)
	return explanation(phase.ID, phase.Status, phase.Progress).Because(reasons), err
}

// reasons gives the earlier phase that this one waits for, or else its tasks of the statuses that count.
func (p Phase) reasons(ctx context.Context, tx *store.Tx, counts func(task.Status) bool) ([]diagnosis.Reason, error) {
	if p.WaitsFor != nil {
		return []diagnosis.Reason{{
			Code: "earlier_phase", Message: fmt.Sprintf("%s starts when the phases before it have ended, and %s has not", p.ID, p.WaitsFor),
			Hint: "sinaris why " + p.WaitsFor.String(), Phase: *p.WaitsFor, Root: true,
		}}, nil
	}
	tasks, err := task.OfPhase(ctx, tx, p.ID)
	return domain.Map(slices.DeleteFunc(tasks, func(t task.Summary) bool { return !counts(t.Status) }), diagnosis.Remaining), err
}

func reasonsOf(ctx context.Context, tx *store.Tx, phases []Phase, counts func(task.Status) bool) (reasons []diagnosis.Reason, err error) {
	for _, phase := range phases {
		if phase.Progress.Done == phase.Progress.Total {
			continue
		}
		own, err := phase.reasons(ctx, tx, counts)
		if err != nil {
			return nil, err
		}
		reasons = append(reasons, own...)
	}
	return reasons, nil
}

func explainMilestone(ctx context.Context, tx *store.Tx, reference string) (diagnosis.Explanation, error) {
	found, err := findMilestone(ctx, tx, reference)
	if err != nil {
		return diagnosis.Explanation{}, err
	}
	milestone := found.Milestone
	reasons, err := reasonsOf(ctx, tx, milestone.Phases, task.Status.HoldsPhase)
	if milestone.Status == MilestonePlanned {
		reasons = append(reasons, diagnosis.Reason{
			Code: "no_design", Message: milestone.ID.String() + " has no phase yet", Hint: milestone.designCommand(), Root: true,
		})
	}
	return explanation(milestone.ID, milestone.Status, milestone.Progress).Because(reasons), err
}

func explainProposal(ctx context.Context, tx *store.Tx, reference string) (diagnosis.Explanation, error) {
	proposal, err := findProposal(ctx, tx, reference)
	if err != nil {
		return diagnosis.Explanation{}, err
	}
	phases, err := proposal.phases(ctx, tx)
	if err != nil {
		return diagnosis.Explanation{}, err
	}
	var progress Progress
	for _, phase := range phases {
		progress = progress.plus(phase.Progress)
	}
	remaining, err := reasonsOf(ctx, tx, phases, func(status task.Status) bool { return !status.IsFinished() })
	return explanation(proposal.ID, proposal.Status, progress).Because(append(proposal.reasons(progress), remaining...)), err
}

// reasons gives what keeps a proposal from being applied, its tasks aside.
func (p Proposal) reasons(progress Progress) []diagnosis.Reason {
	reasons := domain.Map(p.Owed, func(owed Owed) diagnosis.Reason {
		return diagnosis.Reason{Code: "action_owed", Message: owed.Message, Hint: owed.Command, Root: true}
	})
	switch {
	case p.Status == Rejected:
		message := strings.TrimSuffix(fmt.Sprintf("%s was rejected: %s", p.ID, domain.OneLine(p.Rejection)), ": ")
		return append(reasons, diagnosis.Reason{Code: "rejected", Message: message, Hint: "sinaris proposal new", Root: true})
	case p.Status == Drafted:
		return append(reasons, diagnosis.Reason{
			Code: "no_design", Message: "no design for " + p.ID.String() + " has been saved", Hint: p.designCommand(), Root: true,
		})
	case progress.Total == 0:
		hint := fmt.Sprintf("save a design with other tasks, or run `sinaris proposal reject %s`", p.ID)
		return append(reasons, diagnosis.Reason{Code: "all_cancelled", Message: "every task of " + p.ID.String() + " was cancelled", Hint: hint, Root: true})
	}
	return reasons
}

func (p Proposal) designCommand() string {
	return "sinaris phase new --proposal " + p.ID.String()
}

func (m Milestone) designCommand() string {
	return "sinaris phase new --milestone " + m.Key
}
