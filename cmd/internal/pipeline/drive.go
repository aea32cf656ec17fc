package pipeline

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/search"
	"github.com/sinaris/sinaris/cmd/internal/specialist"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/handlers/ops"
)

// heartbeat is how soon a run learns that it has been cancelled. It also renews the lease.
const heartbeat = 2 * time.Second

// errCancelled is why a run stops that someone has cancelled.
var errCancelled = errors.New("it was cancelled")

// Result is a run that has ended, with what the checkout has made of it.
// A run that stops short is a [work.Failed] with a [record.Result], as is one whose design cannot be written with a Result.
type Result struct {
	record.Result
	Design *documents.Draft `json:"design,omitempty"`
	// CheckTime is how long the run let each check take.
	CheckTime time.Duration `json:"-"`
}

// driver takes one run to its end, and tells the Hub how it goes.
type driver struct {
	// env acts as whoever asked for the run.
	env       Env
	workspace uuid.UUID
	run       record.Run
	worker    Worker
	outside   *Outside
	// unsaved are steps that the last try could not tell the Hub of.
	unsaved []record.Step
	// searching keeps steps from opening the index together.
	searching sync.Mutex
}

func newDriver(ctx context.Context, env Env, setup Setup) (*driver, error) {
	settings, err := llm.Load(env.Home, os.Getenv)
	if err != nil {
		return nil, err
	}
	route, err := settings.Route(ctx, setup.Preference)
	if err != nil {
		return nil, err
	}
	workspace, err := env.Hub.WorkspaceID(ctx)
	if err != nil {
		return nil, err
	}
	here, err := env.Repo()
	if err != nil {
		return nil, err
	}
	servers, err := env.LoadServers()
	if err != nil {
		return nil, err
	}
	if err := CheckNotCutOff(env.Env); err != nil {
		return nil, err
	}
	router := llm.Router{Route: route, OnFailure: func(provider, reason string) { env.Warn(provider + " failed: " + reason) }}
	meter := &Meter{Router: router, Prices: settings.Prices, Limits: setup.Limits}
	if err := meter.Check(); err != nil {
		return nil, err
	}

	d := &driver{env: env, workspace: workspace}
	d.outside = &Outside{Servers: servers, Checkout: env.Checkout.Root, OnFailure: func(err error) { env.Warn(err.Error()) }}
	d.worker = Worker{Setup: setup, Place: here, Library: env.Library, Meter: meter, Search: d.search, OutsideTools: d.outside.ToolsFor}
	return d, nil
}

// hub acts as the run's session.
func (d *driver) hub() client.Connection {
	return d.env.Hub.As(d.worker.Setup.Session)
}

func (d *driver) search(ctx context.Context, query string) (string, error) {
	d.searching.Lock()
	defer d.searching.Unlock()
	return search.ForModel(ctx, d.env.Env, query)
}

func (d *driver) drive(ctx context.Context) (Result, error) {
	finished, err := d.runToEnd(ctx)
	if err != nil {
		return Result{}, d.stopShort(ctx, err)
	}
	if finished.Run.Patch == nil {
		if len(record.LastRound(d.run.Steps)) > 0 {
			d.env.Warn("no file was edited, so there is no patch; the summary of the step that edits may say why")
		}
		giveBack(ctx, d.hub(), taskOf(d.run), d.run.ID.String()+" ended with no patch.")
	}

	result := Result{Result: finished, CheckTime: d.worker.Setup.Limits.CheckTime}
	if template := d.worker.Setup.Design; template != nil {
		if result.Design, err = d.writeDesign(*template); err != nil {
			return result, work.Fail(domain.Errorf(domain.Invalid, "the design was not written: %s", err), result)
		}
	}
	return result, nil
}

// runToEnd does the steps, and gives the Hub the patch that they leave.
func (d *driver) runToEnd(ctx context.Context) (record.Result, error) {
	d.worker.Goal, d.worker.Meter.Spent = d.run.Goal, d.run.Usage
	if err := d.worker.Folder.SaveSetup(d.worker.Setup); err != nil {
		return record.Result{}, err
	}
	d.env.OnStart(d.run)
	if err := d.runSteps(ctx); err != nil {
		return record.Result{}, err
	}

	request := record.FinishRequest{Turn: d.run.Turn}
	made, err := d.worker.Folder.Patch(d.run.Steps)
	if err != nil {
		return record.Result{}, err
	}
	if len(made) > 0 {
		report, diff, err := made.Report(os.Environ())
		if err != nil {
			return record.Result{}, err
		}
		request.Patch, request.Diff = &report, diff
	}
	return ops.PipelineFinish.Call(ctx, d.hub(), d.run.ID.String(), request)
}

func (d *driver) runSteps(ctx context.Context) error {
	defer d.outside.Close()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	report := func(ctx context.Context, steps []record.Step) error {
		result, err := ops.PipelineReport.Call(ctx, d.hub(), d.run.ID.String(), record.ReportRequest{Turn: d.run.Turn, Steps: steps})
		switch code := domain.CodeOf(err); {
		case result.Cancelled:
			abort(errCancelled)
		case code == domain.ClaimLost, code == domain.Unauthenticated, code == domain.Forbidden:
			abort(err)
		}
		return err
	}
	// A beat that is lost is made up for by the next.
	running, stop := work.KeepAlive(ctx, d.env, heartbeat, func(ctx context.Context) { _ = report(ctx, nil) })
	defer stop()

	limits := d.worker.Setup.Limits
	s := Schedule{Steps: d.run.Steps, Concurrency: limits.Concurrency, Rounds: limits.Rounds, Do: d.worker.Do}
	s.Save = func(ctx context.Context, changed []record.Step) error {
		d.env.OnSteps(changed)
		err := report(ctx, changed)
		if code := domain.CodeOf(err); code == domain.HubUnreachable || code == domain.Timeout {
			if err := d.worker.Folder.KeepUnsaved(d.run.Turn, changed); err != nil {
				return err
			}
		}
		return err
	}
	for _, step := range d.unsaved {
		s.Restore(step)
	}
	err := s.Run(running)
	d.run.Steps = s.Steps
	if isInterrupted := running.Err() != nil && ctx.Err() == nil; err != nil && isInterrupted {
		return errCancelled
	}
	return err
}

// stopShort records a failure, frees the task and says how to carry on. It does so even once ctx has ended.
func (d *driver) stopShort(ctx context.Context, failure error) error {
	code, id := domain.CodeOf(failure), d.run.ID.String()
	if code == domain.ClaimLost {
		return failure
	}
	ctx = context.WithoutCancel(ctx)
	// It may have been cancelled already. And with no Hub, it reads as interrupted and its lease lapses.
	if errors.Is(failure, errCancelled) {
		code = domain.InvalidTransition
		_, _ = ops.PipelineCancel.Call(ctx, d.hub(), id)
	} else {
		_, _ = ops.PipelineFinish.Call(ctx, d.hub(), id, record.FinishRequest{Turn: d.run.Turn, Failure: domain.Head(failure.Error(), domain.MaxLineLength)})
	}
	refusal := domain.Errorf(code, "%s stopped: %s", id, failure)
	switch _, noSetup := d.worker.Folder.Setup(d.run); {
	case noSetup != nil:
		refusal = refusal.Next("mend what the message names, and start another run")
	case code == domain.BudgetExhausted:
		refusal = refusal.Next("give a higher one to `sinaris pipeline resume %s`, which repeats no step that is done", id)
	default:
		refusal = refusal.Next("`sinaris pipeline resume %s` carries on, and repeats no step that is done", id)
	}
	giveBack(ctx, d.hub(), taskOf(d.run), refusal.Message)

	run, err := Fetch(ctx, d.hub(), id)
	if err != nil {
		return refusal
	}
	return work.Fail(refusal, record.Result{Run: run})
}

// writeDesign fills a template with the plan of the last step that has one.
func (d *driver) writeDesign(template plan.Draft) (*documents.Draft, error) {
	for _, step := range slices.Backward(d.run.Steps) {
		if step.Output != nil && step.Output.Design != nil {
			file := document.File{Path: template.Path, Content: specialist.Design(template.Content, step.Output.Plan)}
			return new(documents.DraftOf(document.PhaseKind, template)), d.env.PlanFiles().Create(file)
		}
	}
	return nil, errors.New("the pipeline has no specialist that returns a plan")
}
