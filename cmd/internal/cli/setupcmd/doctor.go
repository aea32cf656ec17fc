package setupcmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/doctor"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
)

// Doctor returns `sinaris doctor`.
func Doctor(a *app.App) *cobra.Command {
	cmd := app.Command("doctor", `Check all that Sinaris needs here, and say how to mend each fault

It looks at the Hub, token, versions, workspace, git, assets, hosts, trust, worktrees, runner, providers and pipelines.
It exits with 1 if a check fails. A warning is no failure.`, "sinaris doctor")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (doctor.Result, error) {
		return doctor.Run(ctx, a.SetupEnv())
	}, showDoctor)
}

func showDoctor(p *terminal.Printer, result doctor.Result) {
	tones := map[doctor.Status]terminal.Tone{doctor.OK: terminal.Ready, doctor.Warning: terminal.Working, doctor.Failed: terminal.Bad}
	var rows []terminal.Row
	for _, check := range result.Checks {
		rows = append(rows, terminal.Row{p.In(tones[check.Status], check.Status), check.Name, cmp.Or(check.Message, "-")})
		if check.Fix != "" {
			rows = append(rows, terminal.Row{"", p.In(terminal.Faint, "  fix"), check.Fix})
		}
	}
	p.Table(nil, rows)
}
