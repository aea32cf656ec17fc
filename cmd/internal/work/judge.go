package work

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/judge"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// judgeTask runs the checks of a task that are not waived, and if they pass, finds out how much that shows.
func judgeTask(ctx context.Context, env Env, tree taskTree, list verification.Checklist, options CheckOptions) (proof.Report, error) {
	base, err := tree.base(ctx, list)
	if err != nil {
		return proof.Report{}, err
	}
	return judgeFrom(ctx, env, tree, base, list, options)
}

func judgeFrom(ctx context.Context, env Env, tree taskTree, base repo.State, list verification.Checklist, options CheckOptions) (proof.Report, error) {
	t := list.Task
	if err := RequireTrusted(ctx, env, list.Checks.Unwaived(), options, "task verify "+t.ID.String()); err != nil {
		return proof.Report{}, err
	}
	request, err := newJudgement(env, tree.Repo, list.Checks.Unwaived(), options.Limit)
	if err != nil {
		return proof.Report{}, err
	}
	request.Own, request.Base, request.Paths, request.Given = tree.place(), base, t.Paths, list.GivenPaths
	if tree.worktree != nil {
		// All that its set-up has not made was made since the claim.
		request.Target, request.IsNew = tree.worktree.Target, func(string) bool { return true }
		request.Setup, err = setupOf(ctx, env, *tree.worktree)
	} else {
		claimedAt := cmp.Or(tree.note.writtenAt, list.ClaimedAt, time.Now())
		request.OtherPaths = list.OtherPaths
		request.IsNew = func(file string) bool { return repo.ChangedAt(filepath.Join(tree.Top(), file)).After(claimedAt) }
		request.Setup, err = checkoutSetup(ctx, env, tree.Repo, base)
	}
	if err != nil {
		return proof.Report{}, err
	}

	verdict, err := judge.Judge(ctx, request)
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal && refusal.Code == domain.ProofRequired {
		refusal.Hint += "; " + proof.HowToDispute(t.ID)
	}
	if err != nil {
		return proof.Report{}, err
	}
	report := proofReport(env, t.Paths, verdict.Runs, verdict.Content)
	report.Judged, report.Doubts = true, verdict.Doubts
	return report, nil
}

// newJudgement returns what any request to judge the work in a tree has.
func newJudgement(env Env, own repo.Repo, commands []string, limit time.Duration) (judge.Request, error) {
	pool, err := worktree.Open(env.Home, own, env.Warn)
	show := func(stage judge.Stage, check string) {
		if stage != judge.Own {
			check += "  # " + stage.Words()
		}
		env.ShowCheck(check)
	}
	return judge.Request{
		Repo: own, Own: own, Checks: commands, Limit: cmp.Or(limit, checks.DefaultLimit), Pool: pool, Memory: judge.MemoryIn(env.Home.Data), Show: show,
	}, err
}
