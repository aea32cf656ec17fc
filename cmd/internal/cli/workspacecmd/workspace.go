// Package workspacecmd is the commands on workspaces and their settings.
package workspacecmd

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Workspace returns `sinaris workspace`.
func Workspace(a *app.App) *cobra.Command {
	return app.Group("workspace", "See workspaces and change their settings", "sinaris workspace show\nsinaris workspace set lease=10m",
		workspaceShow(a), workspaceList(a), workspaceSet(a), workspaceArchive(a), workspaceUnarchive(a), workspaceDelete(a))
}

func workspaceShow(a *app.App) *cobra.Command {
	cmd := app.Command("show", "Show this workspace and its settings", "sinaris workspace show")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (workspace.Result, error) {
		return setup.ShowWorkspace(ctx, a.Env)
	}, showWorkspace)
}

func workspaceList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List the workspaces that you may enter", "sinaris workspace list")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[workspace.Workspace], error) {
		setup.ReportAssets(ctx, a.Env)
		return ops.WorkspaceList.Call(ctx, a.Hub, page)
	}, render.List("There are no workspaces. Run `sinaris init` in a repository.", []string{"ID", "NAME", "ASSETS"},
		func(_ *terminal.Printer, w workspace.Workspace) terminal.Row {
			return terminal.Row{w.ID, w.Title(), w.Assets}
		}))
}

var settingKeys = []string{
	"lease", "context_snapshots", "require_design", "review", "review_limit", "attempt_limit", "name", "wakes", "wake_depth",
	"session_wakes", "workspace_wakes", "session_tokens", "workspace_tokens", "session_cost", "workspace_cost",
}

func workspaceSet(a *app.App) *cobra.Command {
	var request workspace.SetRequest
	cmd := app.Command("set [KEY=VALUE...]", `Change this workspace's settings

Only an admin may. The keys are:

  lease              how long a silent session keeps its task: a duration from 1s (30m at first)
  context_snapshots  whether completing or failing needs Criteria: and Risk: lines (true at first)
  require_design     whether every task must come from a phase's design (false at first)
  review             who approves a completed task: none, agent or person (none at first)
  review_limit       with this many tasks in review, new claims are refused (0, for no limit, at first)
  attempt_limit      after this many failed attempts at a task, a person is asked (3 at first)
  name               what people call the project
  wakes              on, or paused so that no runner starts anything (on at first)

These bound wakes, and each is 0 for no limit:

  wake_depth                        how many agents in a row may wake the next (5 at first)
  session_wakes, workspace_wakes    wakes in an hour (12 and 60)
  session_tokens, workspace_tokens  input and output tokens in a day (5000000 and 20000000)
  session_cost, workspace_cost      US dollars in a day (50 and 200)`,
		"sinaris workspace set lease=10m\nsinaris workspace set context_snapshots=false name=billing")
	cmd.ValidArgsFunction = cobra.FixedCompletions(domain.Map(settingKeys, func(key string) string { return key + "=" }),
		cobra.ShellCompDirectiveNoSpace|cobra.ShellCompDirectiveNoFileComp)
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (workspace.Result, error) {
		for _, assignment := range args {
			if err := applySetting(cmd, &request, assignment); err != nil {
				return workspace.Result{}, err
			}
		}
		if request == (workspace.SetRequest{}) {
			return workspace.Result{}, app.Usage(cmd, "KEY=VALUE is missing")
		}
		return ops.WorkspaceSet.Call(ctx, a.Hub, request)
	}, showWorkspace)
}

func applySetting(cmd *cobra.Command, request *workspace.SetRequest, assignment string) (err error) {
	key, value, isAssignment := strings.Cut(assignment, "=")
	if !isAssignment {
		return app.Usage(cmd, "%q is not of the form KEY=VALUE", assignment)
	}
	switch key {
	case "name":
		request.Name = &value
	case "lease":
		request.Lease = &value
	case "context_snapshots":
		request.ContextSnapshots, err = parseSwitch(key, value)
	case "require_design":
		request.RequireDesign, err = parseSwitch(key, value)
	case "review":
		request.Review = new(domain.ReviewPolicy(value))
	case "review_limit":
		request.ReviewLimit, err = parseLimit[int32](key, value)
	case "attempt_limit":
		request.AttemptLimit, err = parseLimit[int32](key, value)
	case "wakes":
		request.Wakes = &value
	case "wake_depth":
		request.WakeDepth, err = parseLimit[int32](key, value)
	case "session_wakes":
		request.SessionWakes, err = parseLimit[int32](key, value)
	case "workspace_wakes":
		request.WorkspaceWakes, err = parseLimit[int32](key, value)
	case "session_tokens":
		request.SessionTokens, err = parseLimit[int64](key, value)
	case "workspace_tokens":
		request.WorkspaceTokens, err = parseLimit[int64](key, value)
	case "session_cost":
		request.SessionCost, err = parseLimit[float64](key, value)
	case "workspace_cost":
		request.WorkspaceCost, err = parseLimit[float64](key, value)
	default:
		return domain.Errorf(domain.Invalid, "there is no setting %q", key).Next("use one of %s", strings.Join(settingKeys, ", "))
	}
	return err
}

func parseLimit[N int32 | int64 | float64](key, value string) (limit *N, err error) {
	if json.Unmarshal([]byte(value), &limit) != nil || limit == nil {
		return nil, domain.Errorf(domain.Invalid, "%s cannot be %q", key, value).Next("use a plain number, whole unless it is a cost, or 0 for no limit")
	}
	return limit, nil
}

func parseSwitch(key, value string) (*bool, error) {
	isOn, err := strconv.ParseBool(value)
	if err != nil {
		return nil, domain.Errorf(domain.Invalid, "%s cannot be %q", key, value).Next("use true or false")
	}
	return &isOn, nil
}

func showWorkspace(p *terminal.Printer, result workspace.Result) {
	w := result.Workspace
	p.Line("%s", p.In(terminal.Strong, w.Title()))
	p.Table(nil, []terminal.Row{
		render.Field(p, "id", w.ID),
		render.Field(p, "assets", render.AssetStatus(p, w.Assets)),
		render.Field(p, "lease", w.Settings.Lease),
		render.Field(p, "context_snapshots", w.Settings.ContextSnapshots),
		render.Field(p, "require_design", w.Settings.RequireDesign),
		render.Field(p, "review", w.Settings.Review),
		render.Field(p, "review_limit", w.Settings.ReviewLimit),
		render.Field(p, "attempt_limit", w.Settings.AttemptLimit),
		render.Field(p, "wakes", w.Settings.Wakes),
		render.Field(p, "wake_depth", w.Settings.WakeDepth),
		render.Field(p, "session_wakes", w.Settings.SessionWakes),
		render.Field(p, "workspace_wakes", w.Settings.WorkspaceWakes),
		render.Field(p, "session_tokens", w.Settings.SessionTokens),
		render.Field(p, "workspace_tokens", w.Settings.WorkspaceTokens),
		render.Field(p, "session_cost", w.Settings.SessionCost),
		render.Field(p, "workspace_cost", w.Settings.WorkspaceCost),
	})
	render.Section(p, "Checkouts", w.Checkouts, func(_ *terminal.Printer, c workspace.Checkout) terminal.Row {
		return terminal.Row{c.Machine + ":" + c.Root, c.Status, c.Version, render.HostNames(c.Hosts)}
	})
}
