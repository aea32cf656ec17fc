package cli

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/workspace"
)

func (a *app) workspaceCommand() *cobra.Command {
	return group("workspace", "See workspaces and change their settings", "sinaris workspace show\nsinaris workspace set lease=10m",
		a.workspaceShow(), a.workspaceList(), a.workspaceSet(), a.workspaceArchive(), a.workspaceUnarchive(), a.workspaceDelete())
}

func (a *app) workspaceShow() *cobra.Command {
	cmd := command("show", "Show this workspace and its settings", "sinaris workspace show")
	return runs(a, cmd, func(ctx context.Context, _ []string) (workspace.Result, error) {
		return a.thisWorkspace(ctx)
	}, showWorkspace)
}

// thisWorkspace gives the status of the assets that are here, and not of those that were reported last.
func (a *app) thisWorkspace(ctx context.Context) (workspace.Result, error) {
	here := a.reportAssets(ctx)
	result, err := call[workspace.Result](ctx, a, client.Get("", nil))
	if a.isInOwnCheckout() {
		result.Workspace.Assets = here.Status
	}
	return result, err
}

func (a *app) workspaceList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List the workspaces that you may enter", "sinaris workspace list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[workspace.Workspace], error) {
		a.reportAssets(ctx)
		return callHub[domain.List[workspace.Workspace]](ctx, a, client.Get("/api/workspaces", page))
	}, showList("There are no workspaces. Run `sinaris init` in a repository.", []string{"ID", "NAME", "ASSETS"},
		func(_ *terminal.Printer, w workspace.Workspace) terminal.Row {
			return terminal.Row{w.ID, w.Title(), w.Assets}
		}))
}

var settingKeys = []string{
	"lease", "context_snapshots", "require_design", "review", "review_limit", "attempt_limit", "name", "wakes", "wake_depth",
	"session_wakes", "workspace_wakes", "session_tokens", "workspace_tokens", "session_cost", "workspace_cost",
}

func (a *app) workspaceSet() *cobra.Command {
	var request workspace.SetRequest
	cmd := command("set [KEY=VALUE...]", `Change this workspace's settings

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
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (workspace.Result, error) {
		for _, assignment := range args {
			if err := assign(cmd, &request, assignment); err != nil {
				return workspace.Result{}, err
			}
		}
		if request == (workspace.SetRequest{}) {
			return workspace.Result{}, usage(cmd, "KEY=VALUE is missing")
		}
		return call[workspace.Result](ctx, a, client.Request{Method: http.MethodPatch, Body: request})
	}, showWorkspace)
}

func assign(cmd *cobra.Command, request *workspace.SetRequest, assignment string) (err error) {
	key, value, isAssignment := strings.Cut(assignment, "=")
	if !isAssignment {
		return usage(cmd, "%q is not of the form KEY=VALUE", assignment)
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
		field(p, "id", w.ID),
		field(p, "assets", assetsText(p, w.Assets)),
		field(p, "lease", w.Settings.Lease),
		field(p, "context_snapshots", w.Settings.ContextSnapshots),
		field(p, "require_design", w.Settings.RequireDesign),
		field(p, "review", w.Settings.Review),
		field(p, "review_limit", w.Settings.ReviewLimit),
		field(p, "attempt_limit", w.Settings.AttemptLimit),
		field(p, "wakes", w.Settings.Wakes),
		field(p, "wake_depth", w.Settings.WakeDepth),
		field(p, "session_wakes", w.Settings.SessionWakes),
		field(p, "workspace_wakes", w.Settings.WorkspaceWakes),
		field(p, "session_tokens", w.Settings.SessionTokens),
		field(p, "workspace_tokens", w.Settings.WorkspaceTokens),
		field(p, "session_cost", w.Settings.SessionCost),
		field(p, "workspace_cost", w.Settings.WorkspaceCost),
	})
	showSection(p, "Checkouts", w.Checkouts, func(_ *terminal.Printer, c workspace.Checkout) terminal.Row {
		return terminal.Row{c.Machine + ":" + c.Root, c.Status, c.Version, hostNames(c.Hosts)}
	})
}
