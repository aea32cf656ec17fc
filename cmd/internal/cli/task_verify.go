package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/verification"
)

func (a *app) taskVerify() *cobra.Command {
	cmd := command("verify [TASK]", `Run a task's checks, and record what they prove

A proof holds for the content of the task's paths, or with none for all that git does not ignore. An edit
afterwards needs a new run, and a commit does not. It exits with 1 if a check fails.`,
		"sinaris task verify\nsinaris task verify T-12 --timeout 30m")
	runner := a.checkRunner(cmd)
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, path string) (verification.ProofResult, error) {
		list, _, err := a.checklist(ctx, path)
		if err != nil {
			return verification.ProofResult{}, err
		}
		return a.verify(ctx, runner, list)
	}, showProofs)
}

// checklist returns a task's checks, and its path by id, which stays true even if "current" moves on.
func (a *app) checklist(ctx context.Context, path string) (verification.Checklist, string, error) {
	list, err := call[verification.Checklist](ctx, a, client.Get(path+"/checks", nil))
	return list, "/tasks/" + list.Task.ID.String(), err
}

// verify returns a proof for each check, with a [partial] failure if one did not pass.
func (a *app) verify(ctx context.Context, runner *checkRunner, list verification.Checklist) (verification.ProofResult, error) {
	result := verification.ProofResult{Task: list.Task, Proofs: []proof.Proof{}}
	if commands := list.Checks.Unwaived(); len(commands) > 0 {
		place, err := a.workplaceOf(list.Task)
		if err != nil {
			return result, err
		}
		ctx, stop := a.keepLease(ctx, list)
		defer stop()
		report, err := runner.report(ctx, place.Repo, list.Task, commands)
		if err != nil {
			return result, err
		}
		if result, err = call[verification.ProofResult](ctx, a, client.Post("/tasks/"+list.Task.ID.String()+"/proofs", report)); err != nil {
			return result, err
		}
	}
	failure := failureOf(list.Task.ID, domain.Map(result.Proofs, func(p proof.Proof) proof.Run { return p.Run }))
	for _, check := range list.Checks {
		if check.IsWaived() {
			result.Proofs = append(result.Proofs, *check.Proof)
		}
	}
	if failure != nil {
		failure = failure.Next("mend the work, and run `sinaris task verify %s` again", list.Task.ID)
		return result, partial{failure, result, func(p *terminal.Printer) { showProofs(p, result) }}
	}
	return result, nil
}

// failureOf returns the refusal for the runs that failed, or nil if none did.
func failureOf(id domain.TaskID, runs []proof.Run) *domain.Error {
	failed := slices.DeleteFunc(slices.Clone(runs), proof.Run.HasPassed)
	if len(failed) == 0 {
		return nil
	}
	commands := domain.Map(failed, func(run proof.Run) string { return run.Command })
	return domain.Errorf(domain.ProofRequired, "%s of %s failed", domain.Counted(len(failed), "check"), id).With(domain.Details{Checks: commands})
}

// keepLease renews the session's lease until stop is called. The returned context ends on an interrupt.
func (a *app) keepLease(ctx context.Context, list verification.Checklist) (_ context.Context, stop func()) {
	return keepUp(ctx, time.Duration(list.LeaseMS)*time.Millisecond/4, func(ctx context.Context) {
		// Any call renews it. One that fails is made up for by the next, and a lost claim shows when the proof is sent.
		_, _ = call[struct{}](ctx, a, client.Get("", nil))
	})
}

func (a *app) fingerprint(ctx context.Context, list verification.Checklist) (string, error) {
	place, err := a.workplaceOf(list.Task)
	if err != nil {
		return "", err
	}
	return place.Fingerprint(ctx, list.Task.Paths)
}

func (a *app) taskWaive() *cobra.Command {
	var input struct {
		TaskRef
		verification.WaiveRequest
	}
	cmd := command("waive [TASK]", "Let a task be completed without its checks\n\nOnly a maintainer may. The reason shows wherever the proof would.",
		`sinaris task waive T-12 --reason "The test needs a GPU; checked by hand"`)
	cmd.Flags().StringVar(&input.Reason, "reason", "", "why the check need not pass")
	cmd.Flags().StringArrayVar(&input.Checks, "check", nil, "waive only this `COMMAND`; repeatable")
	requires(cmd, "reason")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (verification.ProofResult, error) {
		return call[verification.ProofResult](ctx, a, client.Post(path+"/waive", input.WaiveRequest))
	}, showProofs)
}

func showProofs(p *terminal.Printer, result verification.ProofResult) {
	if len(result.Proofs) == 0 {
		p.Line("%s has no check, so it will show as done, unproved.", p.In(terminal.Strong, result.Task.ID))
	}
	for _, each := range result.Proofs {
		showProof(p, "", each)
	}
}

// showProof prints one line, and the output of a run that failed.
func showProof(p *terminal.Printer, indent string, each proof.Proof) {
	took := (time.Duration(each.DurationMS) * time.Millisecond).String()
	switch {
	case each.Waiver != "":
		p.Line("%s%s  %s  %s", indent, p.In(terminal.Working, "waived"), each.Command, p.In(terminal.Faint, fmt.Sprintf("by %s: %s", each.Author, each.Waiver)))
	case each.HasPassed():
		p.Line("%s%s  %s  %s", indent, p.In(terminal.Good, "passed"), each.Command, p.In(terminal.Faint, took))
	default:
		p.Line("%s%s  %s  %s", indent, p.In(terminal.Bad, "failed"), each.Command, p.In(terminal.Faint, each.Outcome()+" after "+took))
		if output := strings.TrimRight(each.Output, "\n"); output != "" {
			p.Block(indent+"  | ", output)
		}
	}
}
