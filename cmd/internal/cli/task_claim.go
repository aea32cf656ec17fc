package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

type claimResult struct {
	lifecycle.ClaimResult
	Worktree *repo.Worktree `json:"worktree,omitempty"`
	// Packet is the file that the work packet was written to.
	Packet string `json:"packet,omitempty"`
}

func (a *app) taskClaim() *cobra.Command {
	var request lifecycle.ClaimRequest
	cmd := command("claim [TASK]", `Take the next ready task, or the one named

The next is the first of: a task that has come back to you, a review, and the ready task with the highest priority,
oldest first, whose paths no one is working on. A session holds one task at a time: claiming again returns that task.`,
		"sinaris task claim\nsinaris task claim T-12 --session builder\nsinaris task claim --worktree")
	cmd.Flags().StringVar(&request.Task, "task", "", "the `TASK`, in place of the argument")
	withWorktree := cmd.Flags().Bool("worktree", false, "give the task a git worktree and branch of its own, which task land brings back")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (claimResult, error) {
		if err := takeArgument(cmd, &request.Task, args); err != nil {
			return claimResult{}, err
		}
		if *withWorktree {
			return a.claimIntoWorktree(ctx, request)
		}
		return a.claimHere(ctx, request)
	}, showClaim)
}

func (a *app) claimHere(ctx context.Context, request lifecycle.ClaimRequest) (result claimResult, err error) {
	here, noRepo := repo.Open(a.checkout.Root)
	var base repo.State
	noted := make(chan bool, 1)
	// Git and the Hub take about as long as each other. With no base, a change is measured from the last commit before the claim.
	go func() {
		failure := noRepo
		if failure == nil {
			base, _, failure = here.State(ctx, repo.Covering(nil))
		}
		noted <- failure == nil
	}()
	result.ClaimResult, err = call[lifecycle.ClaimResult](ctx, a, client.Post("/tasks/claim", request))
	hasBase := <-noted
	if err != nil || a.checkout.ConfigFile == "" {
		return result, err
	}

	// An earlier attempt's note stays: its work, committed or not, is part of the task's change.
	switch note := readClaim(a.checkout.Root, result.Task); {
	case result.Review || !hasBase:
	case note.hasWorktree():
		return a.enterWorktree(ctx, result, here, note.Target)
	case note.Task.IsZero():
		result.warnOf(claimNote{Base: base}.write(a.checkout.Root, result.Task))
	}
	a.brief(ctx, &result, a.checkout.Root)
	return result, nil
}

func (a *app) claimIntoWorktree(ctx context.Context, request lifecycle.ClaimRequest) (result claimResult, err error) {
	here, err := repo.Open(a.checkout.Root)
	if err != nil {
		return result, err
	}
	target, err := here.Target(ctx)
	if err != nil {
		return result, err
	}
	if result.ClaimResult, err = call[lifecycle.ClaimResult](ctx, a, client.Post("/tasks/claim", request)); err != nil || result.Review {
		return result, err
	}
	if note := readClaim(a.checkout.Root, result.Task); !note.Task.IsZero() && note.Worktree == "" {
		result.Warnings = append(result.Warnings, "it was begun in this checkout, and what is not committed here stays here")
	}
	return a.enterWorktree(ctx, result, here, target)
}

func (a *app) enterWorktree(ctx context.Context, result claimResult, here repo.Repo, target string) (claimResult, error) {
	t := result.Task
	worktree, err := here.OpenWorktree(ctx, t.ID, target)
	if err != nil {
		return result, domain.Errorf(domain.Invalid, "you hold %s, but it has no worktree: %s", t.ID, err).Next("mend that, and claim it again with --worktree")
	}
	note := readClaim(worktree.Path, t)
	if note.Task.IsZero() {
		note = claimNote{Worktree: worktree.Path, Target: worktree.Target}
		note.Base, _ = worktree.Repo().ForkPoint(ctx, worktree.Target)
	}
	result.Worktree = &worktree
	result.warnOf(cmp.Or(note.write(worktree.Path, t), note.write(a.checkout.Root, t)))
	a.brief(ctx, &result, worktree.Path)
	return result, nil
}

// warnOf reports a failure that comes after the claim, and must not hide that it was made.
func (r *claimResult) warnOf(err error) {
	if err != nil {
		r.Warnings = append(r.Warnings, err.Error())
	}
}

// brief writes the packet of a task that has more to it than its own text, and warns of work that the checkout lacks.
func (a *app) brief(ctx context.Context, result *claimResult, root string) {
	if t := result.Task; t.Phase == nil && len(t.DependsOn) == 0 && t.Attempt == 1 && !result.Review {
		return
	}
	written, err := a.fetchPacket(ctx, "/tasks/"+result.Task.ID.String(), root)
	result.warnOf(err)
	result.Packet = written.Path
	if here, err := repo.Open(root); err == nil {
		result.Warnings = append(result.Warnings, missingWork(ctx, here, written.Context.Dependencies)...)
	}
}

func missingWork(ctx context.Context, here repo.Repo, dependencies []packet.Dependency) (warnings []string) {
	for _, dependency := range dependencies {
		switch branch, commit := domain.ValueOr(dependency.Change, task.Change{}).Whereabouts(); {
		case branch+commit == "" || !here.Lacks(ctx, branch, commit):
		case commit != "":
			warnings = append(warnings, fmt.Sprintf("this checkout lacks the commit %s, in which %s was done on %s: merge, pull or land that first",
				commit, dependency.ID, cmp.Or(branch, "no branch")))
		default:
			warnings = append(warnings, fmt.Sprintf("%s was done on %s, which this checkout lacks: merge or land that first", dependency.ID, branch))
		}
	}
	return warnings
}

func showClaim(p *terminal.Printer, result claimResult) {
	showTask(p, task.Result{Task: result.Task})
	var rows []terminal.Row
	if result.Worktree != nil {
		rows = append(rows, terminal.Row{"Worktree", result.Worktree.Path})
	}
	if result.Packet != "" {
		rows = append(rows, terminal.Row{"Packet", result.Packet})
	}
	if result.Review {
		rows = append(rows, terminal.Row{"Review", "read `sinaris task diff`, then run `sinaris task approve` or `sinaris task request-changes`"})
	}
	if len(rows)+len(result.Warnings) > 0 {
		p.Line("")
	}
	p.Table(nil, rows)
	showWarnings(p, result.Warnings...)
}
