package demo

import (
	"context"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Result is where the demo stands.
type Result struct {
	Workspace *workspace.Workspace `json:"workspace,omitempty"`
	Board     string               `json:"board_url,omitempty"`
	Root      string               `json:"root,omitempty"`
	// Decision is the question that still waits for the viewer.
	Decision *decision.Decision `json:"decision,omitempty"`
	Removed  bool               `json:"removed"`
}

// Site is the demo's place on one Hub: a folder of the user's data, and the workspace that it names.
// No other workspace is ever touched, whatever it is called and wherever the command runs.
type Site struct {
	// Hub is a connection to the demo's workspace, once there is one.
	Hub     client.Connection
	IsLocal bool

	server, root string
	lock         *flock.Flock
	// workspace is nil until there is one.
	workspace *workspace.Workspace
}

// OpenOptions say how to reach the demo's Hub.
type OpenOptions struct {
	// ToRemove spares a Hub its start if there is no demo on it.
	ToRemove bool
	// OnStartingHub is called before a local Hub that is not running is started.
	OnStartingHub func()
}

// Open finds the demo's place, and holds it against other processes until it is closed.
func Open(ctx context.Context, env setup.Env, options OpenOptions) (*Site, error) {
	site := &Site{Hub: env.Hub.WithoutSession(), root: filepath.Join(env.Home.Data, "demo", "local")}
	if err := site.findHub(ctx, env, options); err != nil {
		return nil, err
	}
	if err := env.Home.MakeData(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(site.root), 0o700); err != nil {
		return nil, err
	}
	site.lock = flock.New(site.root + ".lock")
	isFree, err := site.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !isFree {
		return nil, domain.Errorf(domain.AlreadyClaimed, "the demo is running in another terminal").Next("stop that one with Ctrl-C")
	}
	if err := site.findWorkspace(ctx, env.Home); err != nil {
		_ = site.Close() // The first failure is the one to report.
		return nil, err
	}
	return site, nil
}

// Close lets another process have the demo.
func (s *Site) Close() error {
	return s.lock.Close()
}

func (s *Site) findHub(ctx context.Context, env setup.Env, options OpenOptions) (err error) {
	s.server, s.IsLocal, err = env.Dialer.Server(ctx)
	if err == nil && !s.IsLocal {
		s.root = filepath.Join(env.Home.Data, "demo", url.QueryEscape(s.server))
	}
	if domain.CodeOf(err) != domain.HubUnreachable {
		return err
	}
	if _, absent := os.Stat(s.root); options.ToRemove && absent != nil {
		return nil //nolint:nilerr // There is no demo to remove.
	}
	options.OnStartingHub()
	report, err := hub.Detach(env.Home, env.Dialer.Settings, true)
	s.server = report.URL
	return err
}

func (s *Site) findWorkspace(ctx context.Context, home config.Home) error {
	here := checkout.Find(s.root)
	if here.Root != s.root || here.ConfigFile == "" {
		return nil
	}
	named, err := config.Load(home, here.ConfigFile, func(string) string { return "" })
	if err != nil {
		return err
	}
	s.Hub = s.Hub.In(named.CheckoutsWorkspace)
	found, err := ops.WorkspaceShow.Call(ctx, s.Hub)
	if domain.CodeOf(err) == domain.NotFound {
		return nil // It was deleted in the Hub.
	}
	if err != nil {
		return err
	}
	s.workspace = &found.Workspace
	return nil
}

// Prepare makes whatever is missing: the folder, the workspace and its sessions.
func (s *Site) Prepare(ctx context.Context) (Result, error) {
	if s.workspace == nil {
		if err := s.create(ctx); err != nil {
			return Result{}, err
		}
	}
	for _, alias := range append(builders(), planner) {
		if _, err := ops.AgentRegister.Call(ctx, s.Hub, agent.RegisterRequest{Alias: alias}); err != nil {
			return Result{}, err
		}
	}
	return Result{Workspace: s.workspace, Root: s.root, Board: s.server + setup.BoardPath(s.workspace.ID)}, nil
}

func (s *Site) create(ctx context.Context) error {
	if err := os.RemoveAll(s.root); err != nil {
		return err
	}
	if err := unpack(ctx, s.root); err != nil {
		return err
	}
	created, err := ops.WorkspaceCreate.Call(ctx, s.Hub, workspace.CreateRequest{Name: Name})
	if err != nil {
		return err
	}
	s.workspace, s.Hub = &created.Workspace, s.Hub.In(created.Workspace.ID.String())
	if _, err := (checkout.Checkout{Root: s.root}).Bind(s.workspace.ID, ""); err != nil {
		return err
	}

	reviewed, err := ops.WorkspaceSet.Call(ctx, s.Hub, workspace.SetRequest{Review: new(domain.AgentReview)})
	if domain.CodeOf(err) == domain.Forbidden {
		return nil // Only a person may turn reviews on, and the demo does without them.
	}
	if err != nil {
		return err
	}
	s.workspace = &reviewed.Workspace
	return nil
}

// Remove deletes the demo's workspace and its folder.
func (s *Site) Remove(ctx context.Context) (Result, error) {
	if s.workspace == nil {
		return Result{}, os.RemoveAll(s.root)
	}
	if _, err := ops.WorkspaceArchive.Call(ctx, s.Hub); err != nil {
		return Result{}, err
	}
	if _, err := ops.WorkspaceDelete.Call(ctx, s.Hub, workspace.DeleteRequest{Name: s.workspace.Name}); err != nil {
		return Result{}, err
	}
	return Result{Workspace: s.workspace, Removed: true}, os.RemoveAll(s.root)
}
