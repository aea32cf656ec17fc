package proof

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Subject is the task that a report is about.
type Subject struct {
	ID     domain.TaskID
	Checks Checks
	// IsInReview says that its work has been handed in. No later run then lifts a doubt that holds it.
	IsInReview bool
	IsDone     bool
}

// history is what earlier proofs of a task found.
type history struct {
	// lastPassed holds the doubts of each check's last passing run, for the checks that have one.
	lastPassed map[string]Doubts
	// holding is the doubts that hold the task, and those that held it when it last had the report's fingerprint.
	holding Doubts
}

func loadHistory(ctx context.Context, tx *store.Tx, task Subject, fingerprint string) (history, error) {
	rows, err := tx.ProofListLastPassed(ctx, tx.Actor.Workspace.ID, int64(task.ID), fingerprint)
	if err != nil {
		return history{}, err
	}
	past := history{lastPassed: map[string]Doubts{}}
	for _, row := range rows {
		doubts, check := StoredDoubts(row.Doubts), task.Checks.Of(row.Command)
		switch {
		case check.IsWaived():
		case row.IsOfFingerprint:
			past.holding = append(past.holding, doubts.Holding()...)
		case check.Proof != nil: // Otherwise the task has been reopened since, or has lost the check.
			past.lastPassed[row.Command] = doubts
			past.holding = append(past.holding, doubts.Holding()...)
		}
	}
	return past, nil
}

func reportedOnly(task domain.TaskID) Doubt {
	return Doubt{
		Code:    ReportedOnly,
		Message: "the checks were only reported as passing: Sinaris did not run them with and without the work",
		Hint:    "run `sinaris task verify " + task.String() + "` in a checkout that has the work",
	}
}

// isVerdict reports whether the report says all that there is to say of the work, so that no earlier doubt outlasts it.
func (r Report) isVerdict(task Subject) bool {
	hasFailure := slices.ContainsFunc(r.Runs, func(run Run) bool { return !run.HasPassed() })
	return r.Judged && !hasFailure && !task.IsInReview
}

// doubtsOf is the rule for what is stored with one run of a report. Running a check again shows nothing new about the work,
// so a report that is not judged never makes a proof stronger. A fingerprint is any text, so a new one lifts no hold either.
func (r Report) doubtsOf(run Run, task Subject, past history) Doubts {
	doubts := Doubts(domain.Map(r.Doubts, Doubt.tidied))
	if !run.HasPassed() && !task.IsInReview {
		return doubts
	}
	doubts = append(doubts, past.holding...)
	if r.Judged || !run.HasPassed() {
		return doubts
	}
	earlier, hasPassedBefore := past.lastPassed[run.Command]
	isRerun := r.Purpose == Recheck || r.Purpose == Land || task.IsInReview || task.IsDone
	if isRerun {
		doubts = append(doubts, earlier...)
	}
	if !isRerun || !hasPassedBefore {
		doubts = append(doubts, reportedOnly(task.ID))
	}
	return doubts
}
