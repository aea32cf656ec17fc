package journeys

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/handlers/ops"
)

// RunRequest says which journeys to run.
type RunRequest struct {
	// Journey names one. Without it, all are run that are not disabled and that count for Milestone, if that is set.
	Journey, Milestone string
	// OpenTasks opens a task for each failed checkpoint, unless it has one.
	OpenTasks bool
	Checks    work.CheckOptions
}

// Run runs the checks of some journeys on this checkout, and ends each run. A run that fails is no error.
func Run(ctx context.Context, env work.Env, request RunRequest) ([]evaluator.Run, error) {
	journeys, err := choose(ctx, env, request)
	if err != nil {
		return nil, err
	}
	runs := make([]evaluator.Run, len(journeys))
	for i, journey := range journeys {
		started, err := start(ctx, env, journey, request.Checks)
		if err != nil {
			return nil, err
		}
		ended, err := Finish(ctx, env, started.Run.ID.String(), request.OpenTasks)
		if err != nil {
			return nil, err
		}
		runs[i] = ended.Run
	}
	return runs, nil
}

// Start starts a run of one journey and runs its checks. The caller judges the other checkpoints, and then calls [Finish].
func Start(ctx context.Context, env work.Env, journey string, options work.CheckOptions) (evaluator.RunResult, error) {
	journeys, err := choose(ctx, env, RunRequest{Journey: journey, Checks: options})
	if err != nil {
		return evaluator.RunResult{}, err
	}
	return start(ctx, env, journeys[0], options)
}

// Finish ends a run. A task that cannot be opened for it, as under require_design, is only a warning.
func Finish(ctx context.Context, env work.Env, run string, openTasks bool) (evaluator.RunResult, error) {
	result, err := ops.EvaluatorFinish.Call(ctx, env.Hub, run)
	if err != nil || !openTasks || result.Run.Status != evaluator.Failed {
		return result, err
	}
	id := result.Run.ID.String()
	if repairs, err := ops.EvaluatorOpenTasks.Call(ctx, env.Hub, id); err != nil {
		env.Warn("no task was opened for " + id + ": " + err.Error())
	} else {
		result.Run = repairs.Run
	}
	return result, nil
}

// choose returns the journeys of a request if all their checks are trusted, so that a refusal leaves no run behind.
func choose(ctx context.Context, env work.Env, request RunRequest) ([]evaluator.Journey, error) {
	warnOfUnsaved(ctx, env)
	journeys, err := fetch(ctx, env, request)
	if err != nil {
		return nil, err
	}
	var commands []string
	for _, journey := range journeys {
		commands = append(commands, evaluator.Commands(journey.Checkpoints)...)
	}
	slices.Sort(commands)
	retry := "evaluator run --all"
	if len(journeys) == 1 {
		retry = "evaluator run " + journeys[0].ID.String()
	}
	return journeys, work.RequireTrusted(ctx, env, slices.Compact(commands), request.Checks, retry)
}

func fetch(ctx context.Context, env work.Env, request RunRequest) ([]evaluator.Journey, error) {
	if request.Journey != "" {
		detail, err := ops.JourneyShow.Call(ctx, env.Hub, request.Journey, plan.ShowRequest{})
		return []evaluator.Journey{detail.Journey}, err
	}
	list, err := ops.JourneyList.Call(ctx, env.Hub, evaluator.JourneysRequest{Page: domain.Page{Limit: domain.MaxJourneys}, Milestone: request.Milestone})
	if err != nil {
		return nil, err
	}
	enabled := slices.DeleteFunc(list.Items, func(j evaluator.Journey) bool { return j.Disabled })
	if len(enabled) == 0 {
		return nil, domain.Errorf(domain.NotFound, "there is no journey to run").Next("sinaris evaluator journey new")
	}
	return enabled, nil
}

// start starts a run, and records its checks. If they cannot be run, it is cancelled.
func start(ctx context.Context, env work.Env, journey evaluator.Journey, options work.CheckOptions) (evaluator.RunResult, error) {
	before, err := Content(ctx, env)
	if err != nil {
		return evaluator.RunResult{}, err
	}
	started, err := ops.JourneyStart.Call(ctx, env.Hub, journey.ID.String(), before)
	if err != nil {
		return started, err
	}
	id := started.Run.ID.String()
	report, err := runChecks(ctx, env, started, options)
	if err != nil {
		_, _ = ops.EvaluatorCancel.Call(context.WithoutCancel(ctx), env.Hub, id) // If this fails too, the run comes to read as abandoned.
		return started, err
	}
	return ops.EvaluatorChecks.Call(ctx, env.Hub, id, report)
}

// runChecks vouches only for content that held still while the checks ran. They get a second try, since the first may have built something.
func runChecks(ctx context.Context, env work.Env, started evaluator.RunResult, options work.CheckOptions) (evaluator.ChecksReport, error) {
	run := started.Run
	ctx, stop := work.KeepAlive(ctx, env, work.RenewalInterval(started.LeaseMS), func(ctx context.Context) {
		_, _ = ops.EvaluatorTouch.Call(ctx, env.Hub, run.ID.String()) // One that fails is made up for by the next.
	})
	defer stop()

	before := run.Content
	for range 2 {
		runs, err := work.RunChecks(ctx, env, checks.Folder(env.Checkout.Root), run.Commands(), options, "evaluator run "+run.Journey.String())
		if err != nil {
			return evaluator.ChecksReport{}, err
		}
		after, err := Content(ctx, env)
		if err != nil {
			return evaluator.ChecksReport{}, err
		}
		if after.Fingerprint == before.Fingerprint {
			return evaluator.ChecksReport{Content: after, Runs: runs}, nil
		}
		env.Warn("the checkout changed while the checks of " + run.ID.String() + " ran")
		before = after
	}
	refusal := domain.Errorf(domain.ProofRequired, "the checkout changed each time that the checks of %s ran, so they prove no one content", run.Journey)
	return evaluator.ChecksReport{}, refusal.Next("see `git status`: have git ignore what checks write, or run them where no one is editing")
}
