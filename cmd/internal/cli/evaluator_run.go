package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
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

func (a *app) evaluatorRun() *cobra.Command {
	cmd := command("run [JOURNEY]", `Run a journey's checks on this checkout

It exits with 1 if one fails. A checkpoint with no check then waits for a person, unless it has passed on the same content.`,
		"sinaris evaluator run J-1\nsinaris evaluator run --all --open-tasks")
	runner := a.checkRunner(cmd)
	all := cmd.Flags().Bool("all", false, "run every journey that is not disabled")
	milestone := cmd.Flags().String("milestone", "", "run those that count for this `MILESTONE`")
	opensTasks := cmd.Flags().Bool("open-tasks", false, "open a task for each failed checkpoint, unless it has one")
	return runs(a, cmd, func(ctx context.Context, args []string) (result ranJourneys, err error) {
		if isSeveral := *all || *milestone != ""; isSeveral == (len(args) > 0) {
			return result, usage(cmd, "name one journey, or give --all or --milestone")
		}
		journeys, err := a.journeysToRun(ctx, args, *milestone)
		if err != nil {
			return result, err
		}
		if result.Items, err = a.runJourneys(ctx, runner, journeys, *opensTasks); err != nil {
			return result, err
		}
		if len(args) > 0 {
			result = ranJourneys{Run: &result.Items[0]}
		}
		return result, failedRuns(result.all(), result, func(p *terminal.Printer) { showRan(p, result) })
	}, showRan)
}

func (a *app) journeysToRun(ctx context.Context, args []string, milestone string) ([]evaluator.Journey, error) {
	a.warnOfUnsavedJourneys(ctx)
	if len(args) > 0 {
		detail, err := call[evaluator.JourneyDetail](ctx, a, client.Get(under("/journeys")(args), nil))
		return []evaluator.Journey{detail.Journey}, err
	}
	request := evaluator.JourneysRequest{Page: domain.Page{Limit: domain.MaxJourneys}, Milestone: milestone}
	list, err := call[domain.List[evaluator.Journey]](ctx, a, client.Get("/journeys", request))
	journeys := slices.DeleteFunc(list.Items, func(j evaluator.Journey) bool { return j.Disabled })
	if err == nil && len(journeys) == 0 {
		err = domain.Errorf(domain.NotFound, "there is no journey to run").Next("sinaris evaluator journey new")
	}
	return journeys, err
}

func (a *app) runJourneys(ctx context.Context, runner *checkRunner, journeys []evaluator.Journey, opensTasks bool) ([]evaluator.Run, error) {
	if err := runner.mayWalk(ctx, journeys); err != nil {
		return nil, err
	}
	ended := make([]evaluator.Run, len(journeys))
	for i, journey := range journeys {
		result, err := a.startRun(ctx, runner, journey)
		if err == nil {
			result, err = callRun(ctx, a, result.Run.ID.String(), "finish", nil)
		}
		if err != nil {
			return nil, err
		}
		if ended[i] = result.Run; opensTasks && result.Run.Status == evaluator.Failed {
			ended[i] = a.withRepairs(ctx, result.Run)
		}
	}
	return ended, nil
}

// mayWalk is asked before any run starts, so that a refusal leaves none behind.
func (r *checkRunner) mayWalk(ctx context.Context, journeys []evaluator.Journey) error {
	var commands []string
	for _, journey := range journeys {
		commands = append(commands, evaluator.Commands(journey.Checkpoints)...)
	}
	trusting := "evaluator run --all"
	if len(journeys) == 1 {
		trusting = "evaluator run " + journeys[0].ID.String()
	}
	return r.mayRun(ctx, slices.Compact(slices.Sorted(slices.Values(commands))), trusting)
}

// startRun starts a run, and records its checks. If they cannot be run, it is cancelled.
func (a *app) startRun(ctx context.Context, runner *checkRunner, journey evaluator.Journey) (started evaluator.RunResult, err error) {
	before, err := a.content(ctx)
	if err != nil {
		return started, err
	}
	if started, err = call[evaluator.RunResult](ctx, a, client.Post("/journeys/"+journey.ID.String()+"/runs", before)); err != nil {
		return started, err
	}
	id := started.Run.ID.String()
	report, err := a.runChecksOf(ctx, runner, started)
	if err != nil {
		_, _ = callRun(ctx, a, id, "cancel", nil) // Otherwise it comes to read as abandoned.
		return started, err
	}
	return callRun(ctx, a, id, "checks", report)
}

// runChecksOf vouches only for content that held still while the checks ran. They get a second try, since the first may have built something.
func (a *app) runChecksOf(ctx context.Context, runner *checkRunner, started evaluator.RunResult) (report evaluator.ChecksReport, err error) {
	here, err := repo.Open(a.checkout.Root)
	if err != nil {
		return report, err
	}
	ctx, stop := keepUp(ctx, time.Duration(started.LeaseMS)*time.Millisecond/4, func(ctx context.Context) {
		_, _ = callRun(ctx, a, started.Run.ID.String(), "touch", nil) // One that fails is made up for by the next.
	})
	defer stop()
	report.Content = started.Run.Content
	for range 2 {
		before := report.Fingerprint
		if report.Runs, err = runner.run(ctx, here, started.Run.Commands(), "evaluator run "+started.Run.Journey.String()); err != nil {
			return report, err
		}
		if report.Content, err = a.content(ctx); err != nil || report.Fingerprint == before {
			return report, err
		}
		showWarnings(terminal.New(a.Err), "the checkout changed while the checks of "+started.Run.ID.String()+" ran")
	}
	return report, domain.Errorf(
		domain.ProofRequired, "the checkout changed each time that the checks of %s ran, so they prove no one content", started.Run.Journey,
	).
		Next("see `git status`: have git ignore what checks write, or run them where no one is editing")
}

// withRepairs warns of tasks that cannot be opened, as under require_design, and goes on.
func (a *app) withRepairs(ctx context.Context, run evaluator.Run) evaluator.Run {
	repairs, err := call[evaluator.Repairs](ctx, a, client.Post("/evaluator/runs/"+run.ID.String()+"/tasks", nil))
	if err != nil {
		showWarnings(terminal.New(a.Err), "no task was opened for "+run.ID.String()+": "+err.Error())
		return run
	}
	return repairs.Run
}

// failedRuns returns a [partial] failure that carries data, or nil if no run has failed.
func failedRuns(all []evaluator.Run, data any, show func(*terminal.Printer)) error {
	failed := slices.DeleteFunc(slices.Clone(all), func(run evaluator.Run) bool { return run.Status != evaluator.Failed })
	if len(failed) == 0 {
		return nil
	}
	ids := domain.Map(failed, func(run evaluator.Run) domain.JourneyID { return run.Journey })
	refusal := domain.Errorf(domain.ProofRequired, "%s failed", domain.JoinIDs(ids, ", ")).Next("sinaris task claim")
	for _, run := range slices.Backward(failed) {
		if next := stepAfter(run); next != "" {
			refusal.Hint = next
		}
	}
	return partial{refusal, data, show}
}

func showRan(p *terminal.Printer, result ranJourneys) {
	for _, run := range result.all() {
		if run.Status == evaluator.Failed {
			showRun(p, run)
		} else {
			showRunResult(p, evaluator.RunResult{Run: run})
		}
	}
}
