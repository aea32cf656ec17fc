package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/wire"
)

const doctorPatience = 10 * time.Second

type health string

const (
	healthy   health = "ok"
	doubtful  health = "warning"
	unhealthy health = "failed"
)

// diagnosis is the outcome of one of doctor's checks.
type diagnosis struct {
	Name    string `json:"name"`
	Status  health `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

type doctorResult struct {
	Checks []diagnosis `json:"checks"`
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := command("doctor", `Check the Hub, token, versions, workspace, git, assets, hosts, trust, runner, providers and pipelines, and say how to mend each

It exits with 1 if a check fails. A warning is no failure.`, "sinaris doctor")
	return runs(a, cmd, func(ctx context.Context, _ []string) (doctorResult, error) {
		ctx, cancel := context.WithTimeout(ctx, doctorPatience)
		defer cancel()
		a.withoutSession = true
		result := doctorResult{slices.Concat(a.diagnoseHub(ctx), a.diagnoseCheckout(ctx), a.diagnoseRunner(ctx), []diagnosis{a.diagnoseProviders(ctx)})}
		result.Checks = append(result.Checks, a.diagnosePipelines())
		i := slices.IndexFunc(result.Checks, func(d diagnosis) bool { return d.Status == unhealthy })
		if i < 0 {
			return result, nil
		}
		refusal := domain.Errorf(domain.GateFailed, "the check of %s failed: %s", result.Checks[i].Name, result.Checks[i].Message).Next("%s", result.Checks[i].Fix)
		return result, partial{refusal, result, func(p *terminal.Printer) { showDoctor(p, result) }}
	}, showDoctor)
}

func diagnose(name, whenWell string, err error) diagnosis {
	if err == nil {
		return diagnosis{Name: name, Status: healthy, Message: whenWell}
	}
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal {
		return diagnosis{name, unhealthy, refusal.Message, refusal.Hint}
	}
	return diagnosis{name, unhealthy, err.Error(), "mend what the message names"}
}

// diagnoseHub stops at a failure that the later checks would only repeat.
func (a *app) diagnoseHub(ctx context.Context) []diagnosis {
	server, _, err := a.server(ctx)
	if err == nil {
		_, err = client.Call[struct{}](ctx, client.Client{Server: server}, client.Get("/readyz", nil))
	}
	found := []diagnosis{diagnose("hub", server, err)}
	if err != nil {
		return found
	}
	running, err := callHub[wire.HubVersion](ctx, a, client.Get("/api/version", nil))
	if found = append(found, diagnose("token", "the Hub accepts it", err)); err != nil {
		return found
	}
	versions := diagnose("versions", version.Public, nil)
	if running.Version != version.Public {
		versions.Status, versions.Message = doubtful, fmt.Sprintf("this is %s, and the Hub is %s", version.Public, running.Version)
		versions.Fix = "upgrade the older one; for a local Hub, `sinaris hub stop` and `sinaris hub --detach`"
	}
	shown, err := a.thisWorkspace(ctx)
	return append(found, versions, diagnose("workspace", shown.Workspace.Name, err))
}

func (a *app) diagnoseCheckout(ctx context.Context) []diagnosis {
	git := diagnose("git", a.checkout.Root, nil)
	if _, err := exec.LookPath("git"); err != nil {
		git = diagnosis{"git", unhealthy, "there is no git on the PATH, and proof needs it", "install git"}
	} else if exec.CommandContext(ctx, "git", "-C", a.checkout.Root, "rev-parse", "--git-dir").Run() != nil {
		git = diagnosis{"git", unhealthy, a.checkout.Root + " is not in a repository that git can open, and proof needs one", "run `git init`"}
	}
	assets := install.Inspect(a.checkout.Root, version.Public)
	found := append([]diagnosis{git}, a.diagnoseAssets(assets)...)
	if len(assets.Hosts) == 0 {
		return found
	}
	onPath, err := exec.LookPath("sinaris")
	if err != nil {
		err = domain.Errorf(domain.NotFound, "there is no sinaris on the PATH, so hooks do nothing").Next("add its folder to the PATH")
	}
	found = append(found, diagnose("path", onPath, err))
	return append(found, domain.Map(assets.Hosts, a.diagnoseHost)...)
}

func (a *app) diagnoseAssets(assets workspace.Assets) (found []diagnosis) {
	all := diagnosis{"assets", unhealthy, string(assets.Status), assets.Status.Advice()}
	switch {
	case assets.Status == workspace.Current:
		all.Status = healthy
	case assets.Status == workspace.Modified, assets.Status == workspace.UpgradeAvailable:
		all.Status = doubtful
	case assets.Status == workspace.Missing && len(assets.Hosts) == 0:
		all.Status, all.Message = doubtful, "missing: no host is set up"
	}
	// What stops the preview has made the status unsupported.
	preview, _ := a.changeAssets(assetOptions{dryRun: true}, func(installed []agent.Host) []agent.Host { return installed })
	for _, file := range preview.Files {
		switch file.Action {
		case install.Created, install.Updated:
			if assets.Status == workspace.Missing && !strings.HasPrefix(file.Path, ".sinaris/") {
				all.Message = "missing, as in " + file.Path
			}
		case install.Removed:
		case install.Skipped:
			found = append(found, diagnosis{"assets", unhealthy, file.Path + ": " + file.Reason, "mend it, and run `sinaris init`"})
		case install.Kept:
			found = append(found, diagnosis{Name: "assets", Status: doubtful, Message: file.Path + ": " + file.Reason})
		}
	}
	return append(found, all)
}

func (a *app) diagnoseRunner(ctx context.Context) []diagnosis {
	settings, err := runner.LoadSettings(a.home)
	if err := cmp.Or(err, settings.CheckPrograms()); err != nil {
		return []diagnosis{diagnose("runner", "", err)}
	}
	if _, err := runner.Holding(runner.Enrolled(a.home, a.recordedServer(ctx)), a.checkout.Root); err != nil {
		return []diagnosis{{"runner", doubtful, "it wakes no session in this checkout", "run `sinaris init`"}}
	}
	return []diagnosis{diagnose("runner", "may wake sessions here, as "+runner.SettingsPath(a.home)+" says", nil)}
}

// diagnoseHost only warns: a teammate may use the host that this machine lacks, and a headless run may bring its own trust.
func (a *app) diagnoseHost(host agent.Host) diagnosis {
	profile := hosts.ProfileOf(host)
	isTrusted, isKnown := hosts.Trusts(host, a.checkout.Root)
	switch name := string(host); {
	case !profile.IsOnPath():
		return diagnosis{name, doubtful, profile.Name + " is not on the PATH", "install it; or if no one uses it, `sinaris uninstall --host " + name + "`"}
	case isTrusted:
		return diagnose(name, "installed, and trusts this folder", nil)
	case isKnown:
		return diagnosis{name, doubtful, "it does not trust this folder's hooks yet", profile.Steps}
	default:
		return diagnosis{name, doubtful, "its settings do not say whether it trusts this folder", profile.Steps}
	}
}

func showDoctor(p *terminal.Printer, result doctorResult) {
	tones := map[health]terminal.Tone{healthy: terminal.Ready, doubtful: terminal.Working, unhealthy: terminal.Bad}
	var rows []terminal.Row
	for _, check := range result.Checks {
		rows = append(rows, terminal.Row{p.In(tones[check.Status], check.Status), check.Name, cmp.Or(check.Message, "-")})
		if check.Fix != "" {
			rows = append(rows, terminal.Row{"", p.In(terminal.Faint, "  fix"), check.Fix})
		}
	}
	p.Table(nil, rows)
}
