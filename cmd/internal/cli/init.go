package cli

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/workspace"
)

type initResult struct {
	workspace.Result
	Created bool   `json:"created"`
	Root    string `json:"root"`
	Board   string `json:"board_url"`
	// Wrote is the file that was written, if any was.
	Wrote string `json:"wrote,omitempty"`
}

func (a *app) initCommand() *cobra.Command {
	cmd := command("init", `Create a workspace for this repository, or join the one that it names

It writes .sinaris/config.toml. Commit that file, and every clone finds the same workspace.`,
		`sinaris init
sinaris init --name "Billing service"
sinaris init --workspace billing`)
	name := cmd.Flags().String("name", "", "the new workspace's `NAME` (default: the repository's folder)")
	startAnew := cmd.Flags().Bool("new", false, "create a workspace even if the repository names one")

	return runs(a, cmd, func(ctx context.Context, _ []string) (initResult, error) {
		if err := a.home.MakeData(); err != nil {
			return initResult{}, err
		}
		// Agents that start together may each run init. The later ones must find the first one's file.
		turn := flock.New(filepath.Join(a.home.Data, "init.lock"))
		if err := turn.Lock(); err != nil {
			return initResult{}, err
		}
		defer turn.Close()
		if err := a.prepare(givenIn(cmd.Flags())); err != nil {
			return initResult{}, err
		}
		return a.initialise(ctx, *name, *startAnew)
	}, showInit)
}

func (a *app) initialise(ctx context.Context, name string, startAnew bool) (result initResult, err error) {
	c, err := a.connect(ctx)
	if err != nil {
		return result, err
	}
	result.Root, result.Created = a.checkout.Root, startAnew || a.settings.Workspace == ""
	if result.Created {
		request := workspace.CreateRequest{Name: cmp.Or(name, filepath.Base(a.checkout.Root))}
		result.Result, err = client.Call[workspace.Result](ctx, c, client.Post("/api/workspaces", request))
	} else {
		result.Result, err = call[workspace.Result](ctx, a, client.Get("", nil))
	}
	if err != nil {
		return result, err
	}

	id := result.Workspace.ID
	result.Board = c.Server + "/workspaces/" + id.String() + "/board"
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

func showInit(p *terminal.Printer, result initResult) {
	verb := "Joined"
	if result.Created {
		verb = "Created"
	}
	p.Line("%s the workspace %s", verb, p.In(terminal.Strong, result.Workspace.Name))
	p.Line("")
	rows := []terminal.Row{{"  Board", p.In(terminal.Ready, result.Board)}}
	if result.Wrote != "" {
		rows = append(rows, terminal.Row{"  Commit", result.Wrote})
	}
	next := "`sinaris guide new` to plan, `sinaris task create --title ...` for a quick fix, or `sinaris import beads .`"
	p.Table(nil, append(rows, terminal.Row{"  Next", next}))
}
