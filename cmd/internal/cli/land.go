package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/landing"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// turnLook is how often a landing asks for its turn.
const turnLook = 250 * time.Millisecond

type landResult struct {
	Task   task.Task     `json:"task"`
	Landed *task.Landed  `json:"landed"`
	Proofs []proof.Proof `json:"proofs"`
	// Removed says that the worktree and its branch are gone.
	Removed bool `json:"removed"`
}

func (a *app) taskLand() *cobra.Command {
	cmd := command("land [TASK]", `Bring a task's branch into the one that it was made from

It merges the two, reruns the task's checks on the result, and only then fast-forwards. A conflict or a failed
check leaves both branches as they were. A workspace lands one task at a time, so this waits for its turn.
Once a done task has landed its worktree is removed, unless you are in it.`, "sinaris task land T-12")
	runner := a.checkRunner(cmd)
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, path string) (landResult, error) {
		list, path, err := a.checklist(ctx, path)
		if err != nil {
			return landResult{}, err
		}
		here, err := repo.Open(a.checkout.Root)
		if err != nil {
			return landResult{}, err
		}
		l := lander{app: a, runner: runner, list: list, path: path, turn: landing.TurnRequest{Turn: domain.NewID()}}
		if l.worktree, err = here.OpenWorktree(ctx, list.Task.ID, ""); err != nil {
			return landResult{}, err
		}
		if l.turn.Content, err = l.worktree.Repo().Fingerprint(ctx, nil); err != nil {
			return landResult{}, err
		}
		result, err := l.inTurn(ctx)
		if err == nil && result.Task.Status == task.Done {
			if result.Removed, err = here.Remove(ctx, l.worktree); err != nil {
				showWarnings(terminal.New(a.Err), "its worktree stays: "+err.Error())
			}
			return result, nil
		}
		return result, err
	}, showLanding)
}

// lander is one run of task land.
type lander struct {
	*app
	runner   *checkRunner
	list     verification.Checklist
	path     string
	turn     landing.TurnRequest
	worktree repo.Worktree
}

func (l lander) takeTurn(ctx context.Context) error {
	_, err := call[struct{}](ctx, l.app, client.Post(l.path+"/landing", l.turn))
	return err
}

func (l lander) inTurn(ctx context.Context) (result landResult, err error) {
	err = l.takeTurn(ctx)
	if domain.CodeOf(err) == domain.AlreadyClaimed {
		showWarnings(terminal.New(l.Err), err.Error()+"; waiting")
	}
	for domain.CodeOf(err) == domain.AlreadyClaimed && pause(ctx, turnLook) == nil {
		err = l.takeTurn(ctx)
	}
	if err != nil {
		return result, err
	}

	// The same call keeps the session's lease. A turn that is lost is found out before the target moves.
	interval := min(landing.TurnLength, time.Duration(l.list.LeaseMS)*time.Millisecond) / 4
	kept, stop := keepUp(ctx, interval, func(ctx context.Context) { _ = l.takeTurn(ctx) })
	result, err = l.merge(kept)
	stop()
	ended, ending := call[task.Result](ctx, l.app, client.Post(l.path+"/landing/end", landing.EndTurnRequest{TurnRequest: l.turn, Landed: result.Landed}))
	result.Task = ended.Task
	return result, cmp.Or(err, ending)
}

func (l lander) merge(ctx context.Context) (result landResult, err error) {
	t, commands := l.list.Task, l.list.Checks.Unwaived()
	result.Task, result.Proofs = t, []proof.Proof{}
	var report proof.Report
	moved, err := l.worktree.Land(ctx, fmt.Sprintf("Land %s: %s", t.ID, t.Title), func() (err error) {
		if report, err = l.runner.report(ctx, l.worktree.Repo(), t, commands); err != nil {
			return err
		}
		if failure := failureOf(t.ID, report.Runs); failure != nil {
			result.Proofs = domain.Map(report.Runs, func(run proof.Run) proof.Proof {
				return proof.Proof{Run: run, Passed: run.HasPassed(), Purpose: proof.Land}
			})
			failure.Message += " once it was merged with " + l.worktree.Target + ", and neither branch has changed"
			failure = failure.Next("run `git merge %s` in %s, mend it, commit, and land again", l.worktree.Target, l.worktree.Path)
			return partial{failure, result, func(p *terminal.Printer) { showLanding(p, result) }}
		}
		return l.takeTurn(ctx)
	})
	if err != nil {
		return result, err
	}
	result.Landed = &task.Landed{Branch: l.worktree.Target, Commit: moved.After}
	if note := readClaim(l.worktree.Path, t); moved.After != moved.Before {
		note.Base = repo.State{Commit: moved.Before} // What the merge brought in is no part of this task's change.
		err = note.write(l.worktree.Path, t)
	}
	if report.Purpose = proof.Land; len(commands) > 0 && err == nil {
		var recorded verification.ProofResult
		recorded, err = call[verification.ProofResult](ctx, l.app, client.Post(l.path+"/proofs", report))
		result.Proofs = recorded.Proofs
	}
	return result, err
}

func showLanding(p *terminal.Printer, result landResult) {
	for _, each := range result.Proofs {
		showProof(p, "", each)
	}
	if result.Landed != nil {
		p.Line("Landed %s on %s as %s", p.In(terminal.Strong, result.Task.ID), result.Landed.Branch, fmt.Sprintf("%.12s", result.Landed.Commit))
	}
	if result.Removed {
		p.Line("Its worktree and branch are removed.")
	}
}
