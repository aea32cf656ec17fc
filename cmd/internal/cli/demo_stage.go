package cli

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/demo"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
)

// demoStage is the demo's place on one Hub: a folder of the user's data, and the workspace that it names.
// No other workspace is ever touched, whatever it is called and wherever the command runs.
type demoStage struct {
	app          *app
	server, root string
	isLocal      bool
	lock         *flock.Flock
	// workspace is nil until there is one.
	workspace *workspace.Workspace
}

func (a *app) openStage(ctx context.Context, isToRemove bool) (stage *demoStage, err error) {
	a.withoutSession = true
	stage = &demoStage{app: a, root: filepath.Join(a.home.Data, "demo", "local")}
	stage.server, stage.isLocal, err = a.server(ctx)
	switch _, absent := os.Stat(stage.root); {
	case err == nil && !stage.isLocal:
		stage.root = filepath.Join(a.home.Data, "demo", url.QueryEscape(stage.server))
	case domain.CodeOf(err) != domain.HubUnreachable:
	case isToRemove && absent != nil:
		err = nil
	default:
		terminal.New(a.Err).Line("Starting the Hub; `sinaris hub stop` stops it.")
		var report hub.Report
		report, err = hub.Detach(a.home, a.settings, true)
		stage.server = report.URL
	}
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(a.home.MakeData(), os.MkdirAll(filepath.Dir(stage.root), 0o700)); err != nil {
		return nil, err
	}
	stage.lock = flock.New(stage.root + ".lock")
	if isFree, err := stage.lock.TryLock(); !isFree {
		return nil, cmp.Or[error](err, domain.Errorf(domain.AlreadyClaimed, "the demo is running in another terminal").Next("stop that one with Ctrl-C"))
	}
	return stage, stage.find(ctx)
}

func (s *demoStage) find(ctx context.Context) error {
	here := checkout.Find(s.root)
	if here.Root != s.root || here.ConfigFile == "" {
		return nil
	}
	named, err := config.Load(s.app.home, here.ConfigFile, func(string) string { return "" })
	if err != nil {
		return err
	}
	s.app.settings.Workspace = named.CheckoutsWorkspace
	found, err := call[workspace.Result](ctx, s.app, client.Get("", nil))
	if err == nil {
		s.workspace = &found.Workspace
	} else if domain.CodeOf(err) != domain.NotFound { // Otherwise it was deleted in the Hub.
		return err
	}
	return nil
}

// set makes whatever is missing: the folder, the workspace and its sessions.
func (s *demoStage) set(ctx context.Context) (demoResult, error) {
	if s.workspace == nil {
		if err := s.create(ctx); err != nil {
			return demoResult{}, err
		}
	}
	for _, alias := range append(demo.Builders(), demo.Planner) {
		if _, err := call[agent.Result](ctx, s.app, client.Post("/sessions", agent.RegisterRequest{Alias: alias})); err != nil {
			return demoResult{}, err
		}
	}
	return demoResult{Workspace: s.workspace, Root: s.root, Board: s.server + boardPath(s.workspace.ID)}, nil
}

func (s *demoStage) create(ctx context.Context) error {
	if err := os.RemoveAll(s.root); err != nil {
		return err
	}
	if err := demo.Unpack(ctx, s.root); err != nil {
		return err
	}
	created, err := callHub[workspace.Result](ctx, s.app, client.Post("/api/workspaces", workspace.CreateRequest{Name: demo.Name}))
	if err != nil {
		return err
	}
	s.workspace, s.app.settings.Workspace = &created.Workspace, created.Workspace.ID.String()
	if _, err := (checkout.Checkout{Root: s.root}).Bind(s.workspace.ID, ""); err != nil {
		return err
	}
	// Only a person may turn reviews on, and the demo does without them otherwise.
	reviews := client.Request{Method: http.MethodPatch, Body: workspace.SetRequest{Review: new(domain.AgentReview)}}
	reviewed, err := call[workspace.Result](ctx, s.app, reviews)
	if err == nil {
		s.workspace = &reviewed.Workspace
	} else if domain.CodeOf(err) != domain.Forbidden {
		return err
	}
	return nil
}

func (s *demoStage) remove(ctx context.Context) (demoResult, error) {
	if s.workspace == nil {
		return demoResult{}, os.RemoveAll(s.root)
	}
	for _, request := range []client.Request{client.Post("/archive", nil), client.Post("/delete", workspace.DeleteRequest{Name: s.workspace.Name})} {
		if _, err := call[struct{}](ctx, s.app, request); err != nil {
			return demoResult{}, err
		}
	}
	return demoResult{Workspace: s.workspace, Removed: true}, os.RemoveAll(s.root)
}
