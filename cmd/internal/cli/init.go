package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/importer"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
)

type initOptions struct {
	assetOptions
	name      string
	startAnew bool
}

type initResult struct {
	// Workspace is absent from a dry run, which asks no Hub.
	Workspace *workspace.Workspace `json:"workspace,omitempty"`
	Created   bool                 `json:"created"`
	Root      string               `json:"root"`
	Board     string               `json:"board_url,omitempty"`
	// Wrote is the file that names the workspace, if that was written.
	Wrote string `json:"wrote,omitempty"`
	// RunnerSettings is the user's own file of them, if that was written.
	RunnerSettings string `json:"runner_settings,omitempty"`
	assetChanges
	Steps []hostStep `json:"steps"`
	// Imports are the commands that would bring in the backlogs of other tools.
	Imports []string `json:"imports,omitempty"`
}

// hostStep is what a host still needs from its user.
type hostStep struct {
	Host agent.Host `json:"host"`
	Step string     `json:"step"`
}

func (a *app) initCommand() *cobra.Command {
	var options initOptions
	cmd := command("init", `Create or join this repository's workspace, and set its coding hosts up

It writes .sinaris/config.toml, and gives each host its skills, hooks and MCP entry. Commit them, and every clone has the same.
It also lets your runner wake sessions here. Run it again after an upgrade: it renews what you have not edited.`,
		`sinaris init
sinaris init --name "Billing service" --host claude --host codex
sinaris init --workspace billing
sinaris init --dry-run`)
	cmd.Flags().StringVar(&options.name, "name", "", "the new workspace's `NAME` (default: the repository's folder)")
	cmd.Flags().BoolVar(&options.startAnew, "new", false, "create a workspace even if the repository names one")
	options.addTo(cmd, "a `HOST` to set up (default: those set up before, or else those in use)", "overwrite skills and hooks that have been edited")

	return runs(a, cmd, func(ctx context.Context, _ []string) (initResult, error) {
		if options.dryRun {
			return a.setUpHosts(initResult{}, options)
		}
		if err := a.home.MakeData(); err != nil {
			return initResult{}, err
		}
		// Agents that start together may each run init. The later ones must find the first one's files.
		turn := flock.New(filepath.Join(a.home.Data, "init.lock"))
		if err := turn.Lock(); err != nil {
			return initResult{}, err
		}
		defer turn.Close()
		return a.initialise(ctx, options, givenIn(cmd.Flags()))
	}, showInit)
}

func (a *app) initialise(ctx context.Context, options initOptions, flag func(string) string) (result initResult, err error) {
	if err := a.prepare(flag); err != nil {
		return result, err
	}
	if result, err = a.join(ctx, options); err != nil {
		return result, err
	}
	if result, err = a.setUpHosts(result, options); err != nil {
		return result, err
	}
	if result.RunnerSettings, err = a.allowRunner(ctx, result.Workspace.ID); err != nil {
		return result, err
	}
	id := result.Workspace.ID.String()
	a.settings.Workspace, a.settings.CheckoutsWorkspace = id, id
	shown, err := a.thisWorkspace(ctx)
	result.Workspace = &shown.Workspace
	return result, err
}

// join finds or creates the workspace, and binds the checkout to it.
func (a *app) join(ctx context.Context, options initOptions) (result initResult, err error) {
	c, err := a.connect(ctx)
	if err != nil {
		return result, err
	}
	var joined workspace.Result
	if result.Created = options.startAnew || a.settings.Workspace == ""; result.Created {
		request := workspace.CreateRequest{Name: cmp.Or(options.name, filepath.Base(a.checkout.Root))}
		joined, err = client.Call[workspace.Result](ctx, c, client.Post("/api/workspaces", request))
	} else {
		joined, err = call[workspace.Result](ctx, a, client.Get("", nil))
	}
	if err != nil {
		return result, err
	}

	id := joined.Workspace.ID
	result.Workspace, result.Board = &joined.Workspace, c.Server+boardPath(id)
	if id.String() == a.settings.CheckoutsWorkspace {
		return result, nil
	}
	hosted := c.Server
	if config.IsLoopback(hosted) {
		hosted = ""
	}
	result.Wrote, err = a.checkout.Bind(id, hosted)
	return result, err
}

func boardPath(workspace uuid.UUID) string {
	return "/workspaces/" + workspace.String() + "/board"
}

func (a *app) setUpHosts(result initResult, options initOptions) (_ initResult, err error) {
	result.Root, result.Steps = a.checkout.Root, []hostStep{}
	for _, format := range importer.InUse(a.checkout.Root) {
		result.Imports = append(result.Imports, "sinaris import "+format+" "+a.pathToRoot())
	}
	result.assetChanges, err = a.changeAssets(options.assetOptions, func(installed []agent.Host) []agent.Host {
		if named := slices.Concat(installed, options.hosts); len(named) > 0 {
			return named
		}
		return hosts.InUse(a.checkout.Root, a.shell)
	})
	isChanged := slices.ContainsFunc(result.Files, install.Outcome.IsChange)
	for _, host := range result.Hosts {
		isTrusted, _ := hosts.Trusts(host, a.checkout.Root)
		if step := hosts.ProfileOf(host).Steps; step != "" && (isChanged || !isTrusted) {
			result.Steps = append(result.Steps, hostStep{host, step})
		}
	}
	return result, err
}

// pathToRoot leads from the working folder up to the checkout's root.
func (a *app) pathToRoot() string {
	here, _ := os.Getwd() // The command could not have got this far without one.
	path, _ := filepath.Rel(cmp.Or(a.dir, here), a.checkout.Root)
	return cmp.Or(path, ".")
}

func showInit(p *terminal.Printer, result initResult) {
	switch {
	case result.DryRun:
		p.Line("A dry run in %s", result.Root)
	case result.Created:
		p.Line("Created the workspace %s", p.In(terminal.Strong, result.Workspace.Name))
	default:
		p.Line("Joined the workspace %s", p.In(terminal.Strong, result.Workspace.Name))
	}
	showChanges(p, result.assetChanges, "init")
	showSection(p, "Once, in each host", result.Steps, func(_ *terminal.Printer, step hostStep) terminal.Row {
		return terminal.Row{hosts.ProfileOf(step.Host).Name, step.Step}
	})
	p.Line("")

	rows := []terminal.Row{{"  Hosts", cmp.Or(hostNames(result.Hosts), "none found: name yours with `sinaris init --host claude`")}}
	for _, command := range result.Imports {
		rows = append(rows, terminal.Row{"  Import", "another tool has a backlog here: " + command})
	}
	if result.DryRun {
		p.Table(nil, rows)
		return
	}
	rows = append(rows, terminal.Row{"  Board", p.In(terminal.Ready, result.Board)})
	if slices.ContainsFunc(result.Files, install.Outcome.IsChange) {
		rows = append(rows, terminal.Row{"  Commit", ".sinaris, and the files above"})
	} else if result.Wrote != "" {
		rows = append(rows, terminal.Row{"  Commit", result.Wrote})
	}
	if result.RunnerSettings != "" {
		rows = append(rows, terminal.Row{"  Wakes", "a woken agent may edit files and run sinaris; change that in " + result.RunnerSettings})
	}
	next := "`sinaris guide new` to plan, or `sinaris task create --title ...` for a quick fix"
	if len(result.Hosts) > 0 {
		next = "in your host, /sx-guide to plan or /sx-apply to work; in Codex, $sx-guide or $sx-apply"
	}
	p.Table(nil, append(rows, terminal.Row{"  Next", next}))
}
