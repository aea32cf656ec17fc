package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/verification"
)

type recheckResult struct {
	// Unchanged counts the tasks whose proof still holds, and Unlanded names those that fail because this checkout lacks their work.
	Unchanged int             `json:"unchanged"`
	Unlanded  []domain.TaskID `json:"unlanded"`
	Rechecked []rechecked     `json:"rechecked"`
	Broken    []domain.TaskID `json:"broken"`
}

type rechecked struct {
	ID     domain.TaskID `json:"id"`
	Title  string        `json:"title"`
	Passed bool          `json:"passed"`
	Proofs []proof.Proof `json:"proofs"`
	// Mend is the task that is to make it pass again.
	Mend domain.TaskID `json:"mend,omitempty"`
}

func (a *app) recheckCommand() *cobra.Command {
	cmd := command("recheck", `Rerun the checks of done tasks whose paths have changed since their proof

It exits with 1 if one has broken, so it works as a step in CI. No task is reopened.`,
		"sinaris recheck\nsinaris recheck --open-tasks")
	runner := a.checkRunner(cmd)
	opensTasks := cmd.Flags().Bool("open-tasks", false, "open a task for each that has broken, unless it has one")
	all := cmd.Flags().Bool("all", false, "also rerun those whose paths have not changed")
	return runs(a, cmd, func(ctx context.Context, _ []string) (recheckResult, error) {
		ctx, stop := interruptible(ctx)
		defer stop()
		result, err := a.recheck(ctx, runner, *all)
		if err != nil || len(result.Broken) == 0 {
			return result, err
		}
		failure := domain.Errorf(domain.ProofRequired, "the checks of %s no longer pass", domain.JoinIDs(result.Broken, ", ")).
			Next("mend them; `sinaris recheck --open-tasks` opens a task for each")
		if *opensTasks {
			a.openRepairs(ctx, result.Rechecked)
			failure.Hint = "sinaris task claim"
		}
		return result, partial{failure, result, func(p *terminal.Printer) { showRecheck(p, result) }}
	}, showRecheck)
}

func (a *app) recheck(ctx context.Context, runner *checkRunner, all bool) (recheckResult, error) {
	result := recheckResult{Unlanded: []domain.TaskID{}, Rechecked: []rechecked{}, Broken: []domain.TaskID{}}
	here, err := repo.Open(a.checkout.Root)
	if err != nil {
		return result, err
	}
	aged, err := a.agedTasks(ctx, here, all, &result)
	if err != nil || len(aged) == 0 {
		return result, err
	}
	// Tasks often share a check, which then runs once.
	var commands []string
	for _, t := range aged {
		commands = append(commands, t.Checks.Unwaived()...)
	}
	commands = slices.Compact(slices.Sorted(slices.Values(commands)))
	runs, err := runner.run(ctx, here, commands, "recheck")
	if err != nil {
		return result, err
	}
	content, err := here.Content(ctx, everyFile)
	if err != nil {
		return result, err
	}

	for _, t := range aged {
		report := proof.Report{Purpose: proof.Recheck, Commit: content.Commit, Runs: domain.Map(t.Checks.Unwaived(), func(command string) proof.Run {
			i, _ := slices.BinarySearch(commands, command)
			return runs[i]
		})}
		if failureOf(t.ID, report.Runs) != nil && hasNotArrived(ctx, here, t) {
			result.Unlanded = append(result.Unlanded, t.ID)
			continue
		}
		report.Fingerprint, _ = content.Fingerprint(repo.Covering(t.Paths))
		recorded, err := call[verification.ProofResult](ctx, a, client.Post("/tasks/"+t.ID.String()+"/proofs", report))
		if err != nil {
			return result, err
		}
		outcome := rechecked{ID: t.ID, Title: t.Title, Passed: failureOf(t.ID, report.Runs) == nil, Proofs: recorded.Proofs}
		if result.Rechecked = append(result.Rechecked, outcome); !outcome.Passed {
			result.Broken = append(result.Broken, t.ID)
		}
	}
	return result, nil
}

// hasNotArrived tells work that is still on another branch from work that has broken.
// A squashed commit is lacking for good, so one pass on a recheck also counts as having arrived.
func hasNotArrived(ctx context.Context, here repo.Repo, t verification.Checked) bool {
	wasRechecked := slices.ContainsFunc(t.Checks, func(check proof.Check) bool { return check.Proof != nil && check.Proof.Purpose == proof.Recheck })
	return !wasRechecked && here.Lacks(ctx, t.Branch, t.Commit)
}

func everyFile(string) bool { return true }

// agedTasks returns the done tasks that the present content does not prove, and counts the rest in result.
func (a *app) agedTasks(ctx context.Context, here repo.Repo, all bool, result *recheckResult) (aged []verification.Checked, err error) {
	tasks, err := everyPage[verification.Checked](ctx, a, "/checked-tasks")
	if err != nil {
		return nil, err
	}
	content, err := here.Content(ctx, everyFile)
	if err != nil {
		return nil, err
	}
	for _, t := range tasks {
		fingerprint, _ := content.Fingerprint(repo.Covering(t.Paths))
		switch {
		case len(t.Checks.Unwaived()) == 0:
		case !all && t.Checks.Prove(t.ID, fingerprint) == nil:
			result.Unchanged++
		default:
			aged = append(aged, t)
		}
	}
	return aged, nil
}

// openRepairs warns of a task that cannot be opened, as under require_design, and goes on.
func (a *app) openRepairs(ctx context.Context, outcomes []rechecked) {
	for i, outcome := range outcomes {
		if outcome.Passed {
			continue
		}
		mend, err := call[verification.MendResult](ctx, a, client.Post("/tasks/"+outcome.ID.String()+"/mend", nil))
		if outcomes[i].Mend = mend.Task.ID; err != nil {
			showWarnings(terminal.New(a.Err), "no task was opened for "+outcome.ID.String()+": "+err.Error())
		}
	}
}

func showRecheck(p *terminal.Printer, result recheckResult) {
	for _, outcome := range result.Rechecked {
		p.Line("%s  %s", p.In(terminal.Strong, outcome.ID), outcome.Title)
		for _, each := range outcome.Proofs {
			showProof(p, "  ", each)
		}
		if outcome.Mend != 0 {
			p.Line("  %s is to mend it.", outcome.Mend)
		}
	}
	showTaskIDs(p, "Not in this checkout yet, so left out", result.Unlanded)
	p.Line("%s rechecked, %s broken, %s unchanged.", len(result.Rechecked), len(result.Broken), result.Unchanged)
}
