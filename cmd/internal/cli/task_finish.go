package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
)

type finishInput struct {
	TaskRef
	lifecycle.FinishRequest
}

func (a *app) finishFlags(cmd *cobra.Command) *finishInput {
	input := new(finishInput)
	messageFlag(cmd, &input.Message, "what happened")
	optionalNumber(cmd, &input.Attempt, "attempt", attemptAbout)
	requires(cmd, "message")
	a.takesStdin(cmd, input)
	return input
}

func (a *app) taskComplete() *cobra.Command {
	cmd := command("complete [TASK]", `Mark your task as done, or put it in review

Each of its checks must last have passed on the content as it is now. What has changed since the claim goes with it.
While context_snapshots is on, the message needs a line that starts with "Criteria:" and one with "Risk:".`,
		`sinaris task complete --verify -m "Criteria: go test ./... passes" -m "Risk: none known"`)
	cmd.SuggestFor = []string{"done", "finish", "close"}
	input, runner := a.finishFlags(cmd), a.checkRunner(cmd)
	withVerify := cmd.Flags().Bool("verify", false, "run its checks first")
	cmd.Flags().StringVar(&input.Waive, "waive", "", "waive the checks that are not proved, for this `REASON`; only a maintainer may")
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (lifecycle.FinishResult, error) {
		list, path, err := a.checklist(ctx, path)
		if err == nil && *withVerify && list.Task.Status == task.InProgress {
			_, err = a.verify(ctx, runner, list)
		}
		if _, hasFailed := errors.AsType[partial](err); err != nil && (!hasFailed || input.Waive == "") {
			return lifecycle.FinishResult{}, err
		}
		return a.complete(ctx, path, list, input.FinishRequest)
	}, func(p *terminal.Printer, result lifecycle.FinishResult) {
		showFinished("Completed")(p, result)
		if result.Task.Status == task.Done && readClaim(a.checkout.Root, result.Task).hasWorktree() {
			showNext(p, "commit in its worktree, then run `sinaris task land "+result.Task.ID.String()+"`")
		}
	})
}

func (a *app) complete(ctx context.Context, path string, list verification.Checklist, request lifecycle.FinishRequest) (lifecycle.FinishResult, error) {
	var noFingerprint error
	if len(list.Checks.Unwaived()) > 0 && request.Fingerprint == "" {
		request.Fingerprint, noFingerprint = a.fingerprint(ctx, list)
	}
	if request.Change == nil {
		request.Change = a.changeOf(ctx, list)
	}
	result, err := call[lifecycle.FinishResult](ctx, a, client.Post(path+"/complete", request))
	if cause, isKnown := errors.AsType[*domain.Error](noFingerprint); isKnown && domain.CodeOf(err) == domain.ProofRequired {
		err = domain.Errorf(domain.ProofRequired, "%s cannot be proved: %s", list.Task.ID, cause.Message).Next("%s", cause.Hint)
	}
	if result.Task.Status == task.Done {
		a.forgetClaim(result.Task)
	}
	return result, err
}

func (a *app) taskFail() *cobra.Command {
	cmd := command("fail [TASK]", `Mark your task as failed

It stays so, and holds up what depends on it, until someone reopens it. The message is as for complete.`,
		`sinaris task fail T-12 -m "Criteria: the upload test still fails" -m "Risk: the API may have changed"`)
	input := a.finishFlags(cmd)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (lifecycle.FinishResult, error) {
		list, path, err := a.checklist(ctx, path)
		if err != nil {
			return lifecycle.FinishResult{}, err
		}
		if input.Change == nil {
			input.Change = a.changeOf(ctx, list)
		}
		return call[lifecycle.FinishResult](ctx, a, client.Post(path+"/fail", input.FinishRequest))
	}, showFinished("Failed"))
}

func showFinished(verb string) func(*terminal.Printer, lifecycle.FinishResult) {
	return func(p *terminal.Printer, result lifecycle.FinishResult) {
		showChanged(verb)(p, task.Result{Task: result.Task})
		if result.Approval != nil {
			p.Line("It is not done yet: it %s.", result.Approval.Words())
		}
		if len(result.Outside) > 0 {
			showWarnings(p, "it changed files outside its paths: "+strings.Join(result.Outside, ", "))
		}
		if result.Decision != 0 {
			p.Line("It has failed too often, so %s asks a person whether to try again.", result.Decision)
		}
		if len(result.Unblocked) > 0 {
			p.Line("Now ready: %s", p.In(terminal.Ready, domain.JoinIDs(result.Unblocked, ", ")))
		}
	}
}
