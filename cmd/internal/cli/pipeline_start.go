package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/packet"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// runOrder is what a user asks of a new run.
type runOrder struct {
	pipeline, goal, task string
	design               *plan.PhaseDraftRequest
}

// as returns the same command, acting as another session.
func (a *app) as(session uuid.UUID) *app {
	other := *a
	other.settings.Session, other.withoutSession = session.String(), false
	return &other
}

func runPath(id domain.PipelineRunID) string {
	return "/pipeline-runs/" + id.String()
}

func taskPath(id domain.TaskID) string {
	return "/tasks/" + id.String()
}

// startPipeline refuses all that it can before it claims anything or calls a model.
func (a *app) startPipeline(ctx context.Context, order runOrder, flags *runFlags) error {
	definition, err := a.library().Pipeline(order.pipeline)
	if err != nil {
		return err
	}
	request := record.StartRequest{Pipeline: definition.Name, Steps: definition.Graph()}
	if err := domain.CheckText("goal", order.goal, domain.MaxNoteLength-domain.MaxTitleLength); err != nil {
		return err
	}
	if request.Goal, err = secrets.Redact(strings.TrimSpace(order.goal), os.Environ()); err != nil {
		return err
	}
	d, err := a.newDriver(ctx, flags.over(pipeline.Setup{Root: a.checkout.Root}))
	if err == nil {
		err = d.takeOrder(ctx, order, &request)
	}
	if err == nil && definition.Edits() {
		err = d.chooseChecks(ctx, request.Task, flags)
	}
	if err == nil {
		err = d.begin(ctx, request)
	}
	if err != nil {
		return err
	}
	unlock, err := d.worker.Folder.Lock()
	if err != nil {
		return err
	}
	defer unlock() //nolint:errcheck // The end of the process would let go too.
	return d.drive(ctx)
}

// takeOrder gathers what the steps will be told, and completes the request.
func (d *driver) takeOrder(ctx context.Context, order runOrder, request *record.StartRequest) error {
	setup, topic := &d.worker.Setup, request.Goal
	if order.task != "" {
		result, err := call[packet.Result](ctx, d.user, client.Get("/tasks"+client.Segment(order.task)+"/context", nil))
		if err != nil {
			return err
		}
		t := result.Context.Task
		request.Task, request.Goal = t.ID.String(), strings.TrimSpace(t.Title+"\n\n"+request.Goal)
		setup.Background, topic = result.Context.Markdown()+"\n", result.Context.Topic()
	}
	if order.design != nil {
		order.design.Title = domain.Head(domain.OneLine(request.Goal), domain.MaxNameLength)
		draft, err := call[plan.Draft](ctx, d.user, client.Post("/phases/new", order.design))
		if setup.Design = &draft; err != nil {
			return err
		}
	}
	found, err := d.search(ctx, domain.Head(topic, domain.MaxLineLength))
	if found != "" {
		setup.Background += "A search for the goal finds:\n" + found
	}
	return err
}

// begin makes the run's session, and has it claim the task.
func (d *driver) begin(ctx context.Context, request record.StartRequest) error {
	anyone := *d.user
	anyone.withoutSession = true
	registration := agent.RegisterRequest{Alias: "pipeline-" + strings.ToLower(rand.Text()[:6]), From: d.user.shell.Session()}
	registered, err := call[agent.Result](ctx, &anyone, client.Post("/sessions", registration))
	if err != nil {
		return err
	}
	d.worker.Setup.Session = registered.Session.ID
	d.session = d.user.as(registered.Session.ID)
	if request.Task != "" {
		if err := d.user.claimFor(ctx, d.session, request.Task); err != nil {
			return err
		}
	}
	started, err := call[record.Result](ctx, d.session, client.Post("/pipeline-runs", request))
	if d.run = started.Run; err != nil {
		d.session.giveBack(ctx, request.Task, "The pipeline could not start.")
		return err
	}
	d.worker.Folder, err = d.user.folderOf(ctx, d.run.ID)
	return err
}

// claimFor has a run's session claim a task. If the caller holds it, the caller hands it over.
func (a *app) claimFor(ctx context.Context, session *app, id string) error {
	request := lifecycle.ClaimRequest{Task: id}
	claimed, err := session.claimHere(ctx, request)
	if domain.CodeOf(err) == domain.AlreadyClaimed && a.giveBack(ctx, id, "Handed to a pipeline.") {
		claimed, err = session.claimHere(ctx, request)
	}
	if worktree := claimed.Worktree; err == nil && worktree != nil && worktree.Path != a.checkout.Root {
		session.giveBack(ctx, id, "A pipeline was started outside its worktree.")
		return domain.Errorf(domain.InvalidTransition, "%s is being worked on in %s", id, worktree.Path).Next("run this there")
	}
	return err
}

// giveBack releases a task, if there is one and the command's session holds it.
func (a *app) giveBack(ctx context.Context, id, why string) (isReleased bool) {
	if id == "" {
		return false
	}
	_, err := call[task.Result](ctx, a, client.Post("/tasks/"+id+"/release", lifecycle.ReleaseRequest{Message: why}))
	return err == nil
}

func taskOf(run record.Run) string {
	if run.Task == nil {
		return ""
	}
	return run.Task.String()
}

func (a *app) folderOf(ctx context.Context, id domain.PipelineRunID) (pipeline.Folder, error) {
	workspace, err := a.workspaceUUID(ctx)
	return pipeline.FolderOf(a.home.Data, workspace, id), err
}

// localRun is a run that was started in this checkout.
type localRun struct {
	record.Run
	folder pipeline.Folder
	setup  pipeline.Setup
}

func (a *app) fetchRun(ctx context.Context, id string) (record.Run, error) {
	result, err := call[record.Result](ctx, a, client.Get("/pipeline-runs"+client.Segment(id), nil))
	return result.Run, err
}

func (a *app) localRunOf(ctx context.Context, run record.Run) (r localRun, err error) {
	r.Run = run
	if r.folder, err = a.folderOf(ctx, r.ID); err != nil {
		return r, err
	}
	if r.setup, err = r.folder.Setup(r.Run); err != nil {
		return r, err
	}
	// A checkout that has been moved is still the same one.
	here, _ := os.Stat(a.checkout.Root)
	if there, err := os.Stat(r.setup.Root); err == nil && !os.SameFile(here, there) {
		return r, domain.Errorf(domain.InvalidTransition, "%s was started in %s", r.ID, r.setup.Root).Next("run this there")
	}
	return r, nil
}

func (a *app) pipelineResume() *cobra.Command {
	cmd := command("resume RUN", `Carry on a run that failed, was cancelled or was cut off

No step that is done is repeated. It keeps the options that it was started with, but for those given now.`,
		"sinaris pipeline resume RUN-1\nsinaris pipeline resume RUN-1 --max-tokens 4000000")
	flags := a.runFlags(cmd).withPatchFlags(cmd)
	return a.acts(cmd, func(ctx context.Context, args []string) error {
		run, err := a.fetchRun(ctx, args[0])
		if err := cmp.Or(err, run.MayResume()); err != nil {
			return err
		}
		local, err := a.localRunOf(ctx, run)
		if err != nil {
			return err
		}
		unlock, err := local.folder.Lock()
		if err != nil {
			return err
		}
		defer unlock() //nolint:errcheck // The end of the process would let go too.
		return a.resume(ctx, local, flags)
	})
}

func (a *app) resume(ctx context.Context, local localRun, flags *runFlags) error {
	d, err := a.newDriver(ctx, flags.over(local.setup))
	if err != nil {
		return err
	}
	d.session, d.worker.Folder, d.unsaved = a.as(local.Session), local.folder, local.folder.Unsaved(local.Turn)
	if len(record.LastRound(local.Steps)) > 0 {
		err = d.chooseChecks(ctx, taskOf(local.Run), flags)
	}
	if err == nil && local.Task != nil {
		err = a.claimFor(ctx, d.session, taskOf(local.Run))
	}
	if err != nil {
		return err
	}
	resumed, err := call[record.Result](ctx, d.session, client.Post(runPath(local.ID)+"/resume", nil))
	if d.run = resumed.Run; err != nil {
		return err
	}
	return d.drive(ctx)
}
