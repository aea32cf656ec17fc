package work

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/landing"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

// turnPoll is how often a landing asks for its turn.
const turnPoll = 250 * time.Millisecond

// LandRequest says how a task is landed.
type LandRequest struct {
	// Into replaces the branch that its worktree was made from.
	Into   string
	Checks CheckOptions
}

// LandResult is how a landing went.
type LandResult struct {
	Task   task.Task     `json:"task"`
	Landed *task.Landed  `json:"landed"`
	Proofs []proof.Proof `json:"proofs"`
	// AlreadyLanded says that there was nothing left to merge or to check.
	AlreadyLanded bool `json:"already_landed,omitempty"`
	worktree.Removal
}

// Land merges a task's branch with its target, runs the task's checks on the result, and only then moves the target.
// A workspace lands one task at a time, so it waits for its turn. A conflict or a failed check leaves both branches as they were;
// the second is a [Failed] with the proofs. The worktree of a done task is then removed. Landing a task that has landed succeeds.
func Land(ctx context.Context, env Env, taskRef string, request LandRequest) (LandResult, error) {
	list, err := ops.TaskChecks.Call(ctx, env.Hub, taskRef)
	if err != nil {
		return LandResult{}, err
	}
	trees, err := treesOf(ctx, env)
	if err != nil {
		return LandResult{}, err
	}
	l := &lander{env: env, trees: trees, request: request, list: list, turn: landing.TurnRequest{Turn: domain.NewID()}}
	result, err := l.land(ctx)
	if err != nil || l.worktree.Path == "" {
		return result, err
	}
	if result.Task.Status == task.Done {
		if result.Removal, err = trees.Retire(ctx, l.worktree); err != nil {
			result.Stays = err.Error()
		}
	}
	if !result.Removed && !result.AlreadyLanded {
		env.WarnOf("its worktree is behind "+l.worktree.Target, trees.CatchUp(ctx, l.worktree, l.moved))
	}
	return result, nil
}

// lander is one call of [Land].
type lander struct {
	env      Env
	trees    trees
	request  LandRequest
	list     verification.Checklist
	turn     landing.TurnRequest
	worktree worktree.Worktree
	// tip is the commit that is landed, and moved where that has left the target.
	tip   string
	moved worktree.Landing
	// change is what tip brings to the target.
	change task.ChangeReport
}

func (l *lander) land(ctx context.Context) (result LandResult, err error) {
	if result, isSettled, err := l.findWork(ctx); isSettled || err != nil {
		return result, err
	}
	if l.request.Into != "" {
		if l.worktree, err = l.trees.Retarget(ctx, l.worktree, l.request.Into); err != nil {
			return result, err
		}
	}
	if l.tip, err = l.trees.Committed(ctx, l.worktree); err != nil {
		return result, err
	}
	if l.change, err = landingChange(ctx, l.worktree, l.tip); err != nil {
		return result, err
	}
	l.turn.Content = l.change.Content
	return l.inTurn(ctx)
}

// findWork opens the task's worktree. It settles the landing of a task that has landed already.
func (l *lander) findWork(ctx context.Context) (result LandResult, isSettled bool, err error) {
	t := l.list.Task
	w, hasBranch, err := l.trees.open(ctx, t)
	if err != nil {
		return result, false, err
	}
	l.worktree = w
	if hasBranch && (l.request.Into != "" || !l.trees.IsLanded(ctx, w)) {
		return result, false, nil
	}
	last, err := ops.TaskDiff.Call(ctx, l.env.Hub, t.ID.String())
	switch {
	case err != nil && domain.CodeOf(err) != domain.NotFound:
		return result, false, err
	case last.Change.Landed != nil && (!hasBranch || t.Status == task.Done):
		return LandResult{Task: t, Landed: last.Change.Landed, Proofs: []proof.Proof{}, AlreadyLanded: true}, true, nil
	case hasBranch:
		return result, false, nil
	}
	return result, false, domain.Errorf(domain.NotFound, "this repository has no branch for %s", t.ID).
		Next("only a task that was claimed here with --worktree is landed")
}

// takeTurn also renews the turn, and the session's lease.
func (l *lander) takeTurn(ctx context.Context) error {
	_, err := ops.TaskTakeTurn.Call(ctx, l.env.Hub, l.list.Task.ID.String(), l.turn)
	return err
}

func (l *lander) awaitTurn(ctx context.Context) error {
	err := l.takeTurn(ctx)
	if domain.CodeOf(err) == domain.AlreadyClaimed {
		l.env.Warn(err.Error() + "; waiting")
	}
	for domain.CodeOf(err) == domain.AlreadyClaimed && Pause(ctx, turnPoll) == nil {
		err = l.takeTurn(ctx)
	}
	return err
}

func (l *lander) inTurn(ctx context.Context) (LandResult, error) {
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
	if l.moved.After != l.moved.Before {
		request.Change = &l.change
	}
	ended, err := ops.TaskEndTurn.Call(context.WithoutCancel(ctx), l.env.Hub, l.list.Task.ID.String(), request)
	result.Task = ended.Task
	if mergeErr != nil {
		return result, mergeErr
	}
	return result, err
}

func (l *lander) merge(ctx context.Context) (LandResult, error) {
	t := l.list.Task
	result := LandResult{Task: t, Proofs: []proof.Proof{}}
	setup, err := setupOf(ctx, l.env, l.worktree)
	if err != nil {
		return result, err
	}
	var report proof.Report
	request := worktree.LandRequest{Tip: l.tip, Title: t.Title, Setup: setup, Confirm: func() error { return l.takeTurn(ctx) }}
	if len(l.list.Checks.Unwaived()) > 0 {
		request.Check = func(merged worktree.Tree) (err error) {
			report, err = l.checkMerged(ctx, merged)
			return err
		}
	}
	if l.moved, err = l.trees.Land(ctx, l.worktree, request); err != nil {
		return result, err
	}
	result.Landed = &task.Landed{Branch: l.worktree.Target, Commit: l.moved.After}
	if len(report.Runs) == 0 {
		return result, nil
	}
	report.Purpose = proof.Land
	recorded, err := ops.TaskVerify.Call(ctx, l.env.Hub, t.ID.String(), report)
	result.Proofs = recorded.Proofs
	return result, err
}

// runChecks also judges the work, unless that is just what was handed in and judged then.
func (l *lander) runChecks(ctx context.Context, merged worktree.Tree) (proof.Report, error) {
	tree := taskTree{Repo: merged.Repo, own: &merged, worktree: &l.worktree}
	if l.list.Task.Status == task.Done {
		last, err := ops.TaskDiff.Call(ctx, l.env.Hub, l.list.Task.ID.String())
		if err != nil && domain.CodeOf(err) != domain.NotFound {
			return proof.Report{}, err
		}
		if last.Change.Content == l.change.Content {
			return rerunTaskChecks(ctx, l.env, tree, l.list, l.request.Checks)
		}
	}
	base := l.worktree.Base(ctx)
	if !l.trees.IsLanded(ctx, l.worktree) {
		base, _ = merged.ForkPoint(ctx, l.worktree.Target)
	}
	return judgeFrom(ctx, l.env, tree, base, l.list, l.request.Checks)
}

// requireUnheld keeps an agent from landing what only a person may finish.
func (l *lander) requireUnheld(doubts proof.Doubts) error {
	if !doubts.AreHolding() || !l.env.Hub.IsAgent {
		return nil
	}
	t, gravest := l.list.Task, doubts[0]
	refusal := domain.Errorf(domain.ApprovalRequired, "%s is not landed, because its proof is in doubt: %s", t.ID, gravest.Message)
	if t.Status == task.Done {
		return refusal.Next("%s; or a person lands it as it is", gravest.Hint)
	}
	return refusal.Next("%s; or complete it with `sinaris task complete %s --verify`, and land it once a person has approved", gravest.Hint, t.ID)
}

// checkMerged runs the task's checks in the tree that holds the merge. Runs that fail are shown, and not recorded.
func (l *lander) checkMerged(ctx context.Context, merged worktree.Tree) (proof.Report, error) {
	w := l.worktree
	report, err := l.runChecks(ctx, merged)
	if err != nil {
		return report, err
	}
	failure := failureOf(l.list.Task.ID, report.Runs)
	if failure == nil {
		return report, l.requireUnheld(report.Doubts)
	}
	failure.Message += " once it was merged with " + w.Target + ", and neither branch has changed"
	failure = failure.Next("run `git merge %s` in %s, mend it, commit, and land again", w.Target, w.Path)
	if leftOut, _ := w.LeftOut(ctx, merged); len(leftOut) > 0 { // Without the list, the failure stands as it is.
		failure.Message += ". Its worktree has files that git ignores, and that do not land: " + worktree.Listed(leftOut)
		failure.Hint = "if the checks need one, commit it with `git add --force`, or have setup_command or .worktreeinclude provide it; otherwise " + failure.Hint
		failure.Details.Files = leftOut[:min(len(leftOut), domain.MaxChangedFiles)]
	}
	proofs := domain.Map(report.Runs, func(run proof.Run) proof.Proof {
		return proof.Proof{Run: run, Passed: run.HasPassed(), Purpose: proof.Land}
	})
	return report, Fail(failure, LandResult{Task: l.list.Task, Proofs: proofs})
}
