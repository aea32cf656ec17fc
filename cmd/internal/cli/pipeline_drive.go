package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/specialist"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// heartbeat is how soon a run learns that it has been cancelled. It also renews the lease.
const heartbeat = 2 * time.Second

// driver takes one run to its end, and tells the Hub and the terminal how it goes.
type driver struct {
	// user is the command as it was typed, and session is the same acting as the run.
	user, session *app
	run           record.Run
	worker        pipeline.Worker
	outside       *pipeline.Outside
	// unsaved are steps that the last try could not tell the Hub of.
	unsaved []record.Step

	searching, printing sync.Mutex
}

// runResult is a run, with what the command has made of it.
type runResult struct {
	record.Result
	Design *draftResult `json:"design,omitempty"`
}

func (a *app) newDriver(ctx context.Context, setup pipeline.Setup) (*driver, error) {
	settings, err := llm.Load(a.home, os.Getenv)
	if err != nil {
		return nil, err
	}
	route, err := settings.Route(ctx, setup.Wish)
	if err != nil {
		return nil, err
	}
	place, noRepo := repo.Open(a.checkout.Root)
	servers, err := a.servers()
	_, noWorkspace := a.workspaceUUID(ctx)
	d := &driver{user: a}
	d.outside = &pipeline.Outside{Servers: servers, Checkout: a.checkout.Root, OnFailure: func(err error) { d.warn(err.Error()) }}
	router := llm.Router{Route: route, OnFailure: func(provider, reason string) { d.warn(provider + " failed: " + reason) }}
	d.worker = pipeline.Worker{
		Setup: setup, Place: place, Library: a.library(), Search: d.search, OutsideTools: d.outside.ToolsFor,
		Meter: &pipeline.Meter{Router: router, Prices: settings.Prices, Limits: setup.Limits},
	}
	return d, cmp.Or(noWorkspace, noRepo, err, a.checkNoPatchIsCutOff(), d.worker.Meter.Check())
}

func (d *driver) say(show func(*terminal.Printer)) {
	d.printing.Lock()
	defer d.printing.Unlock()
	show(terminal.New(d.user.Err))
}

func (d *driver) warn(warning string) {
	d.say(func(p *terminal.Printer) { showWarnings(p, warning) })
}

// search has nothing embedded off this machine, since a model chooses the words.
func (d *driver) search(ctx context.Context, query string) (string, error) {
	d.searching.Lock()
	defer d.searching.Unlock()
	f, err := d.user.find(ctx, query, explainedFiles, localEmbedder)
	if err != nil {
		return "", err
	}
	defer f.Close()
	items, err := f.items(f.found.Hits)
	lines := domain.Map(items, func(item searchItem) string { return fmt.Sprintf("%s:%d: %s", item.Path, item.Line, item.Text) })
	for _, note := range d.user.recall(ctx, f).notes() {
		lines = append(lines, note.Label+": "+domain.Head(domain.OneLine(note.Text), domain.MaxLineLength))
	}
	return strings.Join(lines, "\n"), err
}

func (d *driver) drive(ctx context.Context) error {
	d.worker.Goal, d.worker.Meter.Spent = d.run.Goal, d.run.Usage
	failure := d.worker.Folder.SaveSetup(d.worker.Setup)
	if failure == nil {
		d.say(func(p *terminal.Printer) { showRunStart(p, d.run) })
		failure = d.schedule(ctx)
	}
	request := record.FinishRequest{Turn: d.run.Turn}
	if failure == nil {
		failure = d.propose(&request)
	}
	if failure != nil {
		return d.stopShort(ctx, failure)
	}
	result, err := call[runResult](ctx, d.session, client.Post(runPath(d.run.ID)+"/finish", request))
	if err != nil {
		return d.stopShort(ctx, err)
	}
	if result.Run.Patch == nil && len(record.LastRound(d.run.Steps)) > 0 {
		d.warn("no file was edited, so there is no patch; the summary of the step that edits may say why")
	}
	if result.Run.Patch == nil {
		d.session.giveBack(ctx, taskOf(d.run), d.run.ID.String()+" ended with no patch.")
	}
	if result.Design, err = d.saveDesign(); err != nil {
		return partial{domain.Errorf(domain.Invalid, "the design was not written: %s", err), result, func(p *terminal.Printer) { showPipelineRun(p, result) }}
	}
	if err := answer(d.user, result, showPipelineRun); err != nil {
		return err
	}
	return d.user.offerToApply(ctx, result.Run, d.worker.Setup.Limits.CheckTime)
}

// errCancelled is why a run stops that someone has cancelled.
var errCancelled = errors.New("it was cancelled")

func (d *driver) schedule(ctx context.Context) error {
	defer d.outside.Close()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	report := func(ctx context.Context, steps []record.Step) error {
		request := record.ReportRequest{Turn: d.run.Turn, Steps: steps}
		result, err := call[record.ReportResult](ctx, d.session, client.Post(runPath(d.run.ID)+"/steps", request))
		if result.Cancelled {
			abort(errCancelled)
		} else if code := domain.CodeOf(err); slices.Contains([]domain.Code{domain.ClaimLost, domain.Unauthenticated, domain.Forbidden}, code) {
			abort(err)
		}
		return err
	}
	// A beat that is lost is made up for by the next.
	running, stop := keepUp(ctx, heartbeat, func(ctx context.Context) { _ = report(ctx, nil) })
	defer stop()
	limits := d.worker.Setup.Limits
	s := pipeline.Schedule{Steps: d.run.Steps, Concurrency: limits.Concurrency, Rounds: limits.Rounds, Do: d.worker.Do}
	s.Save = func(ctx context.Context, changed []record.Step) error {
		d.say(func(p *terminal.Printer) { showProgress(p, changed) })
		err := report(ctx, changed)
		if code := domain.CodeOf(err); code == domain.HubUnreachable || code == domain.Timeout {
			return cmp.Or(d.worker.Folder.KeepUnsaved(d.run.Turn, changed), err)
		}
		return err
	}
	for _, step := range d.unsaved {
		s.Restore(step)
	}
	err := s.Run(running)
	if d.run.Steps = s.Steps; err != nil && running.Err() != nil && ctx.Err() == nil {
		return errCancelled // By a signal.
	}
	return err
}

func (d *driver) propose(request *record.FinishRequest) error {
	p, err := d.worker.Folder.Patch(d.run.Steps)
	if err != nil || len(p) == 0 {
		return err
	}
	report, diff, err := p.Report(os.Environ())
	request.Patch, request.Diff = &report, diff
	return err
}

// stopShort records a failure, frees the task and says how to carry on.
func (d *driver) stopShort(ctx context.Context, failure error) error {
	code, id := domain.CodeOf(failure), d.run.ID
	if code == domain.ClaimLost {
		return failure
	}
	ending := client.Post(runPath(id)+"/finish", record.FinishRequest{Turn: d.run.Turn, Failure: domain.Head(failure.Error(), domain.MaxLineLength)})
	if errors.Is(failure, errCancelled) {
		code, ending = domain.InvalidTransition, client.Post(runPath(id)+"/cancel", nil)
	}
	refusal := domain.Errorf(code, "%s stopped: %s", id, failure).Next("`sinaris pipeline resume %s` carries on, and repeats no step that is done", id)
	if code == domain.BudgetExhausted {
		refusal = refusal.Next("give a higher one to `sinaris pipeline resume %s`, which repeats no step that is done", id)
	}
	// It may have been cancelled already. And with no Hub, it reads as interrupted and its lease lapses.
	_, _ = call[record.Result](ctx, d.session, ending)
	d.session.giveBack(ctx, taskOf(d.run), refusal.Message)
	run, err := d.session.fetchRun(ctx, id.String())
	if err != nil {
		return refusal
	}
	return partial{refusal, record.Result{Run: run}, nil}
}

func (d *driver) saveDesign() (saved *draftResult, err error) {
	draft := d.worker.Setup.Design
	if draft == nil {
		return saved, nil
	}
	for _, step := range slices.Backward(d.run.Steps) {
		if step.Output != nil && step.Output.Design != nil {
			saved = &draftResult{Key: draft.Key, Path: draft.Path, Next: document.PhaseKind.Command(draft.Path)}
			return saved, d.user.planFiles().Create(document.File{Path: draft.Path, Content: specialist.Design(draft.Content, step.Output.Plan)})
		}
	}
	return nil, errors.New("the pipeline has no specialist that returns a plan")
}
