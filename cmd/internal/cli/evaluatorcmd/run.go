package evaluatorcmd

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/journeys"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
)

// ranJourneys has the run of a journey that was named, or with --all a list.
type ranJourneys struct {
	Run   *evaluator.Run  `json:"run,omitempty"`
	Items []evaluator.Run `json:"items,omitempty"`
}

func (r ranJourneys) all() []evaluator.Run {
	if r.Run != nil {
		return []evaluator.Run{*r.Run}
	}
	return r.Items
}

func evaluatorRun(a *app.App) *cobra.Command {
	cmd := app.Command("run [JOURNEY]", `Run a journey's checks on this checkout

It exits with 1 if one fails. A checkpoint with no check then waits for a person, unless it has passed on the same content.`,
		"sinaris evaluator run J-1\nsinaris evaluator run --all --open-tasks")
	var request journeys.RunRequest
	app.CheckFlags(cmd, &request.Checks)
	all := cmd.Flags().Bool("all", false, "run every journey that is not disabled")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "run those that count for this `MILESTONE`")
	cmd.Flags().BoolVar(&request.OpenTasks, "open-tasks", false, "open a task for each failed checkpoint, unless it has one")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (ranJourneys, error) {
		if len(args) > 0 {
			request.Journey = args[0]
		}
		// An empty name is a script's unset variable, and must not stand for every journey.
		isSeveral := *all || request.Milestone != ""
		if isSeveral == (len(args) > 0) || (!isSeveral && request.Journey == "") {
			return ranJourneys{}, app.Usage(cmd, "name one journey, or give --all or --milestone")
		}
		runs, err := journeys.Run(ctx, a.Env, request)
		if err != nil {
			return ranJourneys{}, err
		}
		result := ranJourneys{Items: runs}
		if !isSeveral {
			result = ranJourneys{Run: &runs[0]}
		}
		if refusal := refusalOf(runs); refusal != nil {
			return result, work.Fail(refusal, result)
		}
		return result, nil
	}, func(p *terminal.Printer, result ranJourneys) {
		for _, run := range result.all() {
			showEnded(p, run)
		}
	})
}

// refusalOf names the journeys of the runs that failed, or returns nil if none did.
func refusalOf(all []evaluator.Run) *domain.Error {
	failed := slices.DeleteFunc(slices.Clone(all), func(run evaluator.Run) bool { return run.Status != evaluator.Failed })
	if len(failed) == 0 {
		return nil
	}
	ids := domain.Map(failed, func(run evaluator.Run) domain.JourneyID { return run.Journey })
	next := cmp.Or(cmp.Or(domain.Map(failed, stepAfter)...), "sinaris task claim")
	return domain.Errorf(domain.ProofRequired, "%s failed", domain.JoinIDs(ids, ", ")).Next("%s", next)
}

// showEnded leaves the next step of a failed run to its refusal.
func showEnded(p *terminal.Printer, run evaluator.Run) {
	if run.Status == evaluator.Failed {
		showRun(p, run)
	} else {
		showRunResult(p, evaluator.RunResult{Run: run})
	}
}
