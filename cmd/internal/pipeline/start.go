package pipeline

import (
	"context"
	"crypto/rand"
	"os"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/packet"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/handlers/ops"
)

// StartRequest is what a user asks of a new run.
type StartRequest struct {
	Pipeline, Goal string
	// Task, if set, is claimed by the run, and its packet is given to every step.
	Task string
	// Design, if set, has the run's plan written as a draft design.
	Design *plan.PhaseDraftRequest
}

// Start runs a pipeline to its end, as an agent session of its own. It refuses all that it can before it claims anything or calls a model,
// and gives the task back if it fails after that.
func Start(ctx context.Context, env Env, request StartRequest, options Options) (Result, error) {
	definition, err := env.Library.Pipeline(request.Pipeline)
	if err != nil {
		return Result{}, err
	}
	if err := domain.CheckText("goal", request.Goal, domain.MaxNoteLength-domain.MaxTitleLength); err != nil {
		return Result{}, err
	}
	goal, err := secrets.Redact(strings.TrimSpace(request.Goal), os.Environ())
	if err != nil {
		return Result{}, err
	}
	d, err := newDriver(ctx, env, options.over(Setup{Root: env.Checkout.Root}))
	if err != nil {
		return Result{}, err
	}
	start := record.StartRequest{Pipeline: definition.Name, Steps: definition.Graph(), Goal: goal}
	if err := d.gatherBackground(ctx, request, &start); err != nil {
		return Result{}, err
	}
	if definition.Edits() {
		if err := d.chooseChecks(ctx, start.Task, options); err != nil {
			return Result{}, err
		}
	}
	if err := d.begin(ctx, start); err != nil {
		return Result{}, err
	}

	d.worker.Folder = FolderOf(env.Home.Data, d.workspace, d.run.ID)
	unlock, err := d.worker.Folder.Lock()
	if err != nil {
		return Result{}, d.stopShort(ctx, err)
	}
	defer unlock() //nolint:errcheck // The end of the process would let go too.
	return d.drive(ctx)
}

// gatherBackground collects what the steps will be told, and completes the request to the Hub.
func (d *driver) gatherBackground(ctx context.Context, request StartRequest, start *record.StartRequest) error {
	setup, topic := &d.worker.Setup, start.Goal
	if request.Task != "" {
		result, err := ops.TaskContext.Call(ctx, d.env.Hub, request.Task, packet.Request{})
		if err != nil {
			return err
		}
		t := result.Context.Task
		start.Task, start.Goal = t.ID.String(), strings.TrimSpace(t.Title+"\n\n"+start.Goal)
		setup.Background, topic = result.Context.Markdown()+"\n", result.Context.Topic()
	}
	if request.Design != nil {
		design := *request.Design
		design.Title = domain.Head(domain.OneLine(start.Goal), domain.MaxNameLength)
		draft, err := ops.PhaseNew.Call(ctx, d.env.Hub, design)
		if err != nil {
			return err
		}
		setup.Design = &draft
	}
	found, err := d.search(ctx, domain.Head(topic, domain.MaxLineLength))
	if found != "" {
		setup.Background += "A search for the goal finds:\n" + found
	}
	return err
}

// begin makes the run's session, has it claim the task, and records the run.
func (d *driver) begin(ctx context.Context, start record.StartRequest) error {
	registration := agent.RegisterRequest{Alias: "pipeline-" + strings.ToLower(rand.Text()[:6]), From: d.env.Conversation}
	registered, err := ops.AgentRegister.Call(ctx, d.env.Hub.WithoutSession(), registration)
	if err != nil {
		return err
	}
	d.worker.Setup.Session = registered.Session.ID
	if err := claimFor(ctx, d.env.Env, registered.Session.ID, start.Task); err != nil {
		return err
	}
	started, err := ops.PipelineStart.Call(ctx, d.hub(), start)
	if err != nil {
		giveBack(ctx, d.hub(), start.Task, "The pipeline could not start.")
		return err
	}
	d.run = started.Run
	return nil
}

// Resume carries on a run that was started in this checkout, and repeats no step that is done. It fails as [Start] does.
func Resume(ctx context.Context, env Env, id string, options Options) (Result, error) {
	run, err := Fetch(ctx, env.Hub, id)
	if err != nil {
		return Result{}, err
	}
	if err := run.MayResume(); err != nil {
		return Result{}, err
	}
	local, err := localRunOf(ctx, env.Env, run)
	if err != nil {
		return Result{}, err
	}
	unlock, err := local.folder.Lock()
	if err != nil {
		return Result{}, err
	}
	defer unlock() //nolint:errcheck // The end of the process would let go too.

	d, err := newDriver(ctx, env, options.over(local.setup))
	if err != nil {
		return Result{}, err
	}
	d.worker.Folder, d.unsaved = local.folder, local.folder.Unsaved(run.Turn)
	if len(record.LastRound(run.Steps)) > 0 {
		if err := d.chooseChecks(ctx, taskOf(run), options); err != nil {
			return Result{}, err
		}
	}
	if err := claimFor(ctx, env.Env, run.Session, taskOf(run)); err != nil {
		return Result{}, err
	}
	resumed, err := ops.PipelineResume.Call(ctx, d.hub(), run.ID.String())
	if err != nil {
		giveBack(ctx, d.hub(), taskOf(run), "The pipeline could not resume.")
		return Result{}, err
	}
	d.run = resumed.Run
	return d.drive(ctx)
}
