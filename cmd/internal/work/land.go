package work

import (
	"context"
	"fmt"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/landing"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

// turnPoll is how often a landing asks for its turn.
const turnPoll = 250 * time.Millisecond

// LandResult is how a landing went.
type LandResult struct {
	Task   task.Task     `json:"task"`
	Landed *task.Landed  `json:"landed"`
	Proofs []proof.Proof `json:"proofs"`
	// Removed says that the worktree and its branch are gone.
	Removed bool `json:"removed"`
}

// Land merges a task's branch with its target, runs the task's checks on the result, and only then moves the target.
// A workspace lands one task at a time, so it waits for its turn. A conflict or a failed check leaves both branches as they were;
// the second is a [Failed] with the proofs. The worktree of a done task is then removed.
func Land(ctx context.Context, env Env, taskRef string, options CheckOptions) (LandResult, error) {
	list, err := ops.TaskChecks.Call(ctx, env.Hub, taskRef)
	if err != nil {
		return LandResult{}, err
	}
	here, err := env.Repo()
	if err != nil {
		return LandResult{}, err
	}
	worktree, err := here.OpenWorktree(ctx, list.Task.ID, "")
	if err != nil {
		return LandResult{}, err
	}
	content, err := worktree.Repo().Fingerprint(ctx, nil)
	if err != nil {
		return LandResult{}, err
	}

	l := lander{env: env, options: options, list: list, worktree: worktree, turn: landing.TurnRequest{Turn: domain.NewID(), Content: content}}
	result, err := l.inTurn(ctx)
	if err != nil || result.Task.Status != task.Done {
		return result, err
	}
	if result.Removed, err = here.Remove(ctx, worktree); err != nil {
		env.Warn("its worktree stays: " + err.Error())
	}
	return result, nil
}

// lander is one call of [Land].
type lander struct {
	env      Env
	options  CheckOptions
	list     verification.Checklist
	worktree repo.Worktree
	turn     landing.TurnRequest
}

// takeTurn also renews the turn, and the session's lease.
func (l lander) takeTurn(ctx context.Context) error {
	_, err := ops.TaskTakeTurn.Call(ctx, l.env.Hub, l.list.Task.ID.String(), l.turn)
	return err
}

func (l lander) awaitTurn(ctx context.Context) error {
	err := l.takeTurn(ctx)
	if domain.CodeOf(err) == domain.AlreadyClaimed {
		l.env.Warn(err.Error() + "; waiting")
	}
	for domain.CodeOf(err) == domain.AlreadyClaimed && Pause(ctx, turnPoll) == nil {
		err = l.takeTurn(ctx)
	}
	return err
}

func (l lander) inTurn(ctx context.Context) (LandResult, error) {
	if err := l.awaitTurn(ctx); err != nil {
		return LandResult{}, err
	}
	// A turn that is lost is found out before the target moves.
	interval := RenewalInterval(min(landing.TurnLength.Milliseconds(), l.list.LeaseMS))
	merging, stop := KeepAlive(ctx, l.env, interval, func(ctx context.Context) { _ = l.takeTurn(ctx) })
	result, mergeErr := l.merge(merging)
	stop()

	// The turn ends however the merge went, even if the caller has given up, so that the next landing need not wait for it to lapse.
	request := landing.EndTurnRequest{TurnRequest: l.turn, Landed: result.Landed}
	ended, err := ops.TaskEndTurn.Call(context.WithoutCancel(ctx), l.env.Hub, l.list.Task.ID.String(), request)
	result.Task = ended.Task
	if mergeErr != nil {
		return result, mergeErr
	}
	return result, err
}

func (l lander) merge(ctx context.Context) (LandResult, error) {
	t := l.list.Task
	result := LandResult{Task: t, Proofs: []proof.Proof{}}
	var report proof.Report
	moved, err := l.worktree.Land(ctx, fmt.Sprintf("Land %s: %s", t.ID, t.Title), func() (err error) {
		if report, err = l.checkMerged(ctx); err != nil {
			return err
		}
		return l.takeTurn(ctx)
	})
	if err != nil {
		return result, err
	}
	result.Landed = &task.Landed{Branch: l.worktree.Target, Commit: moved.After}

	if moved.After != moved.Before {
		note := readClaim(l.worktree.Path, t)
		note.Base = repo.State{Commit: moved.Before} // What the merge brought in is no part of this task's change.
		if err := note.write(l.worktree.Path, t); err != nil {
			return result, err
		}
	}
	if len(report.Runs) == 0 {
		return result, nil
	}
	report.Purpose = proof.Land
	recorded, err := ops.TaskVerify.Call(ctx, l.env.Hub, t.ID.String(), report)
	result.Proofs = recorded.Proofs
	return result, err
}

// checkMerged runs the task's checks while its worktree holds the merge. Runs that fail are shown, and not recorded.
func (l lander) checkMerged(ctx context.Context) (proof.Report, error) {
	report, err := runTaskChecks(ctx, l.env, l.worktree.Repo(), l.list, l.options)
	if err != nil {
		return report, err
	}
	failure := failureOf(l.list.Task.ID, report.Runs)
	if failure == nil {
		return report, nil
	}
	failure.Message += " once it was merged with " + l.worktree.Target + ", and neither branch has changed"
	failure = failure.Next("run `git merge %s` in %s, mend it, commit, and land again", l.worktree.Target, l.worktree.Path)
	proofs := domain.Map(report.Runs, func(run proof.Run) proof.Proof {
		return proof.Proof{Run: run, Passed: run.HasPassed(), Purpose: proof.Land}
	})
	return report, Fail(failure, LandResult{Task: l.list.Task, Proofs: proofs})
}
