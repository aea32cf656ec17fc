// Package setup ties a checkout to a workspace and to the user's coding hosts, and unties it again.
package setup

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/connect"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/importer"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Env is all that setting a checkout up depends on.
type Env struct {
	work.Env
	Dialer connect.Dialer
	// Shell is the host that the user is in, if any.
	Shell hosts.Shell
}

// InitRequest says how to set a checkout up.
type InitRequest struct {
	AssetOptions
	// Name is that of a new workspace; by default, the checkout's folder.
	Name string
	// New creates a workspace even if the checkout names one.
	New bool
	// Yes consents to replacing the checkout's workspace from one of its subfolders.
	Yes bool
	// Commands replace those of the checkout's file.
	Commands config.Commands
}

// InitResult is what [Init] has done, and what is left for the user.
type InitResult struct {
	// Workspace is absent from a dry run, which asks no Hub.
	Workspace *workspace.Workspace `json:"workspace,omitempty"`
	Created   bool                 `json:"created"`
	Root      string               `json:"root"`
	Board     string               `json:"board_url,omitempty"`
	// Replaced is the workspace that the checkout named before, if that was another.
	Replaced string           `json:"replaced_workspace,omitempty"`
	Commands []ProjectCommand `json:"commands,omitempty"`
	// Wrote is the file that names the workspace, if that was written.
	Wrote string `json:"wrote,omitempty"`
	// RunnerSettings is the user's own file of them, if that was written.
	RunnerSettings string `json:"runner_settings,omitempty"`
	AssetChanges
	Steps []HostStep `json:"steps"`
	// Imports are the commands that would bring in the backlogs of other tools.
	Imports []string `json:"imports,omitempty"`
}

// HostStep is what a host still needs from its user.
type HostStep struct {
	Host agent.Host `json:"host"`
	Step string     `json:"step"`
}

// Lock makes a user's calls of [Init] take turns. Agents that start together may each run it, and the later ones must find the first one's files.
// So the checkout's settings are read after this.
func Lock(home config.Home) (unlock func() error, err error) {
	if err := home.MakeData(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(home.Data, "init.lock"))
	return lock.Close, lock.Lock()
}

// Init creates or joins the checkout's workspace, gives its hosts their assets, and lets the user's runner work there.
func Init(ctx context.Context, env Env, request InitRequest) (InitResult, error) {
	var result InitResult
	if request.DryRun {
		if err := result.setUpHosts(ctx, env, request.AssetOptions); err != nil {
			return result, err
		}
		err := result.settleCommands(ctx, env, request)
		return result, err
	}
	if err := result.join(ctx, env, request); err != nil {
		return result, err
	}
	if err := result.setUpHosts(ctx, env, request.AssetOptions); err != nil {
		return result, err
	}
	if err := result.allowRunner(ctx, env); err != nil {
		return result, err
	}
	env.Hub, env.IsOwnCheckout = env.Hub.In(result.Workspace.ID.String()), true
	if err := result.settleCommands(ctx, env, request); err != nil {
		return result, err
	}
	shown, err := ShowWorkspace(ctx, env.Env)
	result.Workspace = &shown.Workspace
	return result, err
}

// BoardPath returns the path of a workspace's Board on its Hub.
func BoardPath(workspace uuid.UUID) string {
	return "/workspaces/" + workspace.String() + "/board"
}

// join finds or creates the workspace, and binds the checkout to it.
func (r *InitResult) join(ctx context.Context, env Env, request InitRequest) error {
	c, err := env.Hub.Open(ctx)
	if err != nil {
		return err
	}
	var joined workspace.Result
	r.Created = request.New || env.Hub.Workspace == ""
	if r.Created {
		if err := confirmReplacing(env, request); err != nil {
			return err
		}
		joined, err = ops.WorkspaceCreate.Call(ctx, c, workspace.CreateRequest{Name: cmp.Or(request.Name, filepath.Base(env.Checkout.Root))})
	} else {
		joined, err = ops.WorkspaceShow.Call(ctx, env.Hub)
	}
	if err != nil {
		return err
	}

	id := joined.Workspace.ID
	r.Workspace, r.Board = &joined.Workspace, c.Server+BoardPath(id)
	if id.String() == env.Dialer.Settings.CheckoutsWorkspace {
		return nil
	}
	if !r.Created {
		if err := confirmReplacing(env, request); err != nil {
			return err
		}
	}
	r.Replaced = env.Dialer.Settings.CheckoutsWorkspace
	hosted := c.Server
	if config.IsLoopback(hosted) {
		hosted = ""
	}
	r.Wrote, err = env.Checkout.Bind(id, hosted)
	return err
}

// confirmReplacing asks someone in a subfolder, who may well have meant a workspace for that folder alone.
func confirmReplacing(env Env, request InitRequest) error {
	c, named := env.Checkout, env.Dialer.Settings.CheckoutsWorkspace
	if named == "" || c.Dir == c.Root || request.Yes {
		return nil
	}
	effect := fmt.Sprintf("this would unlink all of %s, not only this folder, from its workspace %s", c.Root, named)
	if env.Confirm("Replace that workspace?", effect) {
		return nil
	}
	return domain.Errorf(domain.ApprovalRequired, "nothing was changed: %s", effect).
		Next("to do that, add --yes; for a workspace of this folder's own, run `mkdir .sinaris && touch .sinaris/config.toml && sinaris init`")
}

func (r *InitResult) setUpHosts(ctx context.Context, env Env, options AssetOptions) (err error) {
	root := env.Checkout.Root
	r.Root, r.Steps = root, []HostStep{}
	pathToRoot, _ := filepath.Rel(env.Checkout.Dir, root) // The one holds the other.
	for _, format := range importer.InUse(root) {
		r.Imports = append(r.Imports, "sinaris import "+format+" "+pathToRoot)
	}
	r.AssetChanges, err = changeAssets(root, options, func(installed []agent.Host) []agent.Host {
		if named := slices.Concat(installed, options.Hosts); len(named) > 0 {
			return named
		}
		return hosts.InUse(root, env.Shell)
	})
	if err != nil {
		return err
	}
	isChanged := slices.ContainsFunc(r.Files, install.Outcome.IsChange)
	for _, host := range r.Hosts {
		isTrusted, _ := hosts.Trusts(host, root)
		if step := hosts.ProfileOf(host).Steps; step != "" && (isChanged || !isTrusted) {
			r.Steps = append(r.Steps, HostStep{Host: host, Step: step})
		}
	}
	r.Access, err = AllowWorktrees(ctx, env.Env, r.Hosts, options.DryRun)
	return err
}

func (r *InitResult) allowRunner(ctx context.Context, env Env) error {
	isWritten, err := runner.WriteFirstSettings(env.Home)
	if err != nil {
		return err
	}
	if isWritten {
		r.RunnerSettings = runner.SettingsPath(env.Home)
	}
	return runner.Enrol(env.Home, runner.Checkout{Root: env.Checkout.Root, Workspace: r.Workspace.ID, Server: env.Dialer.RemoteServer(ctx)})
}

// EnrolledFolder returns the checkout, of those in which the user's runner may wake sessions, that holds this one.
func EnrolledFolder(ctx context.Context, env Env) (string, error) {
	return runner.Holding(runner.Enrolled(env.Home, env.Dialer.RemoteServer(ctx)), env.Checkout.Root)
}
