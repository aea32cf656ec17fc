package work

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Verify runs a task's checks where its files are, judges what they show, and records a proof of each.
// If one does not pass, it returns a [Failed] with the proofs.
func Verify(ctx context.Context, env Env, taskRef string, options CheckOptions) (verification.ProofResult, error) {
	list, err := ops.TaskChecks.Call(ctx, env.Hub, taskRef)
	if err != nil {
		return verification.ProofResult{}, err
	}
	return verify(ctx, env, list, options)
}

func verify(ctx context.Context, env Env, list verification.Checklist, options CheckOptions) (verification.ProofResult, error) {
	result, err := recordProofs(ctx, env, list, options)
	if err != nil {
		return result, err
	}
	id := list.Task.ID
	failure := failureOf(id, domain.Map(result.Proofs, func(p proof.Proof) proof.Run { return p.Run }))
	for _, check := range list.Checks {
		if check.IsWaived() {
			result.Proofs = append(result.Proofs, *check.Proof)
		}
	}
	if failure != nil {
		return result, Fail(failure.Next("mend the work, and run `sinaris task verify %s` again; %s", id, proof.HowToDispute(id)), result)
	}
	return result, nil
}

func recordProofs(ctx context.Context, env Env, list verification.Checklist, options CheckOptions) (verification.ProofResult, error) {
	none := verification.ProofResult{Task: list.Task, Proofs: []proof.Proof{}}
	if len(list.Checks.Unwaived()) == 0 {
		return none, nil
	}
	ctx, stop := holdLease(ctx, env, list.LeaseMS)
	defer stop()
	tree, err := treeOf(ctx, env, list.Task)
	if err != nil {
		return none, err
	}
	if tree.worktree != nil && !tree.worktree.IsSetUp() {
		if err := setUpAgain(ctx, env, *tree.worktree); err != nil {
			return none, err
		}
	}
	run := judgeTask
	if !tree.hasBaseOf(list.Task) {
		run = rerunTaskChecks
	}
	report, err := run(ctx, env, tree, list, options)
	if err != nil {
		return none, err
	}
	return ops.TaskVerify.Call(ctx, env.Hub, list.Task.ID.String(), report)
}
