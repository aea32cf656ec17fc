package proof

import (
	"cmp"
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Load returns the checks of some tasks, given the commands of each.
func Load(ctx context.Context, tx *store.Tx, commands map[domain.TaskID][]string) (map[domain.TaskID]Checks, error) {
	type key struct {
		task    domain.TaskID
		command string
	}
	var ids []int64
	for task, own := range commands {
		if len(own) > 0 {
			ids = append(ids, int64(task))
		}
	}
	current := map[key]*Proof{}
	if len(ids) > 0 {
		rows, err := tx.ProofListCurrent(ctx, tx.Actor.Workspace.ID, ids)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			current[key{domain.TaskID(row.TaskID), row.Command}] = new(proofOf(row))
		}
	}
	checks := map[domain.TaskID]Checks{}
	for task, own := range commands {
		checks[task] = domain.Map(own, func(command string) Check { return Check{Command: command, Proof: current[key{task, command}]} })
	}
	return checks, nil
}

// Record stores a report on a task, whose row the caller holds. A waiver outlasts later runs.
func Record(ctx context.Context, tx *store.Tx, task Subject, report Report) (proofs []Proof, err error) {
	if err := report.check(task.Checks); err != nil {
		return nil, err
	}
	var past history
	if !report.isVerdict(task) {
		if past, err = loadHistory(ctx, tx, task, report.Fingerprint); err != nil {
			return nil, err
		}
	}
	return add(ctx, tx, task.ID, domain.Map(report.Runs, func(run Run) query.ProofAddParams {
		return query.ProofAddParams{
			Command: run.Command, Purpose: string(cmp.Or(report.Purpose, Verify)), Commit: report.Commit, Fingerprint: report.Fingerprint,
			ExitStatus: run.ExitStatus, TimedOut: run.TimedOut, DurationMS: max(run.DurationMS, 0),
			Output: domain.Tail(domain.Storable(run.Output), domain.MaxOutputBytes), IsCurrent: !task.Checks.Of(run.Command).IsWaived(),
			Doubts: report.doubtsOf(run, task, past).column(), Content: report.Content,
		}
	}))
}

// Waive lets some of a task's checks go, until the task is done and then reopened. Only a person may.
func Waive(ctx context.Context, tx *store.Tx, task domain.TaskID, checks Checks, commands []string, reason string) ([]Proof, error) {
	problems := []error{
		tx.Actor.Require(domain.Waive), domain.RequireText("reason", reason, domain.MaxLineLength),
		domain.CheckCount("checks", len(commands), domain.MaxListLength),
	}
	if err := domain.FirstProblem(append(problems, domain.Map(commands, checks.mustHave)...)...); err != nil {
		return nil, err
	}
	return add(ctx, tx, task, domain.Map(commands, func(command string) query.ProofAddParams {
		return query.ProofAddParams{Command: command, Purpose: string(Waiver), Waiver: domain.Prose(reason), IsCurrent: true, Doubts: Doubts{}.column()}
	}))
}

func add(ctx context.Context, tx *store.Tx, task domain.TaskID, proofs []query.ProofAddParams) ([]Proof, error) {
	added := make([]Proof, len(proofs))
	for i, params := range proofs {
		params.WorkspaceID, params.TaskID, params.Author, params.Now = tx.Actor.Workspace.ID, int64(task), tx.Actor.Name(), tx.Now
		if params.IsCurrent {
			if err := tx.ProofRetire(ctx, params.WorkspaceID, params.TaskID, &params.Command); err != nil {
				return nil, err
			}
		}
		row, err := tx.ProofAdd(ctx, params)
		if err != nil {
			return nil, err
		}
		added[i] = proofOf(row)
	}
	return added, nil
}

// Retire makes all of a task's proofs and waivers stop counting.
func Retire(ctx context.Context, tx *store.Tx, task domain.TaskID) error {
	return tx.ProofRetire(ctx, tx.Actor.Workspace.ID, int64(task), nil)
}

func proofOf(row query.Proof) Proof {
	run := Run{Command: row.Command, ExitStatus: row.ExitStatus, TimedOut: row.TimedOut, DurationMS: row.DurationMS, Output: row.Output}
	return Proof{
		Run: run, Passed: run.HasPassed() && row.Waiver == "", Waiver: row.Waiver, Purpose: Purpose(row.Purpose),
		Commit: row.Commit, Fingerprint: row.Fingerprint, Content: row.Content, Doubts: StoredDoubts(row.Doubts),
		Author: row.Author, CreatedAt: row.CreatedAt,
	}
}
