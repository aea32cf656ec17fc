package doctor

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/handlers/ops"
)

// checkHub stops at a failure that the later checks would only repeat.
func checkHub(ctx context.Context, env setup.Env) []Check {
	server, _, err := env.Dialer.ReadyServer(ctx)
	checks := []Check{outcome("hub", server, err)}
	if err != nil {
		return checks
	}
	running, err := ops.HubVersion.Call(ctx, env.Hub)
	checks = append(checks, outcome("token", "the Hub accepts it", err))
	if err != nil {
		return checks
	}

	versions := passed("versions", version.Public)
	if running.Version != version.Public {
		versions.Status, versions.Message = Warning, fmt.Sprintf("this is %s, and the Hub is %s", version.Public, running.Version)
		versions.Fix = "upgrade the older one; for a local Hub, `sinaris hub stop` and `sinaris hub --detach`"
	}
	shown, err := setup.ShowWorkspace(ctx, env.Env)
	return append(checks, versions, outcome("workspace", shown.Workspace.Name, err))
}

func checkRunner(ctx context.Context, env setup.Env) Check {
	const name = "runner"
	settings, err := runner.LoadSettings(env.Home)
	if err != nil {
		return outcome(name, "", err)
	}
	if err := settings.CheckPrograms(); err != nil {
		return outcome(name, "", err)
	}
	if _, err := setup.EnrolledFolder(ctx, env); err != nil {
		return Check{name, Warning, "it wakes no session in this checkout", "run `sinaris init`"}
	}
	return passed(name, "may wake sessions here, as "+runner.SettingsPath(env.Home)+" says")
}
